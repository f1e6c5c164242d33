export type * from './asset.js';
export type { Change, DeclaredElement, Input, NodeReading, StoredElement } from './change.js';
export { ChannelBase, type Letter, MAX_BRIEF_LENGTH, MAX_PAGE_BYTES, type Page, type Reply } from './channel.js';
export type * from './context.js';
export type * from './driver.js';
export { InputError, messageOf, RefusedError, RetryAfterError } from './errors.js';
export { EVENT_TYPES, type EventType, eventsOf, GAP_COLUMNS, type GatewayEvent, type Refusal } from './event.js';
export { EventReactionBase, REFUSAL_POLICIES, type RefusalPolicy } from './event-reaction.js';
export type * from './gpio-chips.js';
export { SEVERITIES } from './incident.js';
export type * from './incident-desk.js';
export {
  type InputFault,
  InputLog,
  type InputReport,
  type InputTrace,
  type RawInput,
  type Untaken,
  untaken,
} from './input-log.js';
export type { BrokerConsumer, BrokerMessage, LocalBroker } from './local-broker.js';
export {
  type BootstrapContext,
  LevelReactionBase,
  ReactionBase,
  type ReactionContext,
  type ReactionParams,
  type RecoveryPolicy,
  type Resumption,
} from './reaction.js';
export type * from './reading-time.js';
export type { DeliveredResult, QueryResult, ResultDiff, Row, Snapshot, StandingRow } from './result.js';
export { type DispatchOptions, type PropertyReader, SourceBase, type SourceContext, type Tick } from './source.js';
