// What reactions tell their peers. Every field of an event comes from what is stored with its result or resumption,
// so an event that is sent again, even after a power cut, is the same to the letter.
import { type BootstrapContext, ReactionBase, type ReactionParams, type Resumption } from './reaction.js';
import type { DeliveredResult, Row } from './result.js';

export const EVENT_TYPES = ['ADD', 'UPDATE', 'DELETE', 'SNAPSHOT', 'GAP'] as const;
export type EventType = (typeof EVENT_TYPES)[number];

export interface GatewayEvent {
  /** Never reused, and the same on a redelivery. */
  eventId: string;
  gateway: string;
  queryId: string;
  sequence: number;
  timestamp: string;
  type: EventType;
  /** Null in a GAP. */
  rowId: string | null;
  /** The row. In a GAP: `lost` results, and whether a `snapshot` follows that replaces the query's rows. */
  data: Row;
  before?: Row;
  after?: Row;
}

/** One event for each diff. */
export function eventsOf(gateway: string, result: DeliveredResult): GatewayEvent[] {
  const { origin, queryId, sequence, timestamp } = result;
  return result.results.map((diff, index) => ({
    eventId: `${origin}:${queryId}:${sequence}:${index}`,
    gateway,
    queryId,
    sequence,
    timestamp,
    type: diff.type,
    rowId: diff.rowId,
    data: diff.data,
    ...(diff.type === 'UPDATE' && { before: diff.before, after: diff.after }),
  }));
}

/**
 * A reaction that sends events. An unattended box must not stop for good, so after a gap it goes on by default, and
 * tells its peer with a GAP event and then each standing row as a SNAPSHOT.
 */
export abstract class EventReactionBase extends ReactionBase {
  override defaultRecoveryPolicy = 'autoReset' as const;
  readonly #only: readonly EventType[];

  /** Events of types other than `only` are left out. */
  constructor(params: ReactionParams, only: readonly EventType[] = EVENT_TYPES) {
    super(params);
    this.needsSnapshotOnFreshStart = params.recoveryPolicy !== 'autoSkipGap';
    this.#only = only;
  }

  /** Resolves once the peer has them all, in order. There is at least one. */
  protected abstract send(events: GatewayEvent[]): Promise<void>;

  handle(result: DeliveredResult): Promise<void> {
    return this.handleBatch([result]);
  }

  override handleBatch(results: DeliveredResult[]): Promise<void> {
    return this.#offer(results.flatMap((result) => eventsOf(this.context.gatewayId, result)));
  }

  override async bootstrap(start: BootstrapContext): Promise<void> {
    const events = start.isReset ? [this.#notice(start, 'GAP', 0, null, { lost: start.lost, snapshot: true })] : [];
    for await (const { rowId, data } of start.fetchSnapshot()) {
      events.push(this.#notice(start, 'SNAPSHOT', events.length, rowId, data));
    }
    await this.#offer(events);
  }

  override handleGap(gap: Resumption): Promise<void> {
    return this.#offer([this.#notice(gap, 'GAP', 0, null, { lost: gap.lost, snapshot: false })]);
  }

  #notice(at: Resumption, type: EventType, index: number, rowId: string | null, data: Row): GatewayEvent {
    const { origin, queryId, sequence, timestamp } = at;
    const eventId = `${origin}:${queryId}:${sequence}:${type.toLowerCase()}-${index}`;
    return { eventId, gateway: this.context.gatewayId, queryId, sequence, timestamp, type, rowId, data };
  }

  async #offer(events: GatewayEvent[]): Promise<void> {
    const wanted = events.filter(({ type }) => this.#only.includes(type));
    if (wanted.length > 0) await this.send(wanted);
  }
}
