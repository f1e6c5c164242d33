// `stillwatch/kit`: all that the built-in drivers share. Whatever is here must keep working in later releases.
export * as z from 'zod';
export { Backoff } from './backoff.js';
export { CRCS, crcOf } from './crc.js';
export { formatDuration } from './duration.js';
export { httpChannel } from './http-channel/driver.js';
export type { HttpChannelSettings } from './http-channel/settings.js';
export { parseTypedJson } from './json.js';
export { Field } from './mapping/field.js';
export {
  type Captures,
  checkMapping,
  Decoded,
  elementIdOf,
  Fault,
  Feed,
  type FieldSettings,
  MAX_PAYLOAD_BYTES,
  type MappingOptions,
  mappingOptions,
  type NodeAddress,
  NodeMapping,
  type NodeSettings,
  name,
  named,
  nodeKeys,
  type Payload,
  PayloadMapping,
  type PayloadSettings,
  parsePayload,
  payloadKeys,
  productionOf,
  Qualified,
  type Reading,
  valueKeys,
} from './mapping/index.js';
export { instantOfText } from './mapping/instant.js';
export { type Linear, times } from './mapping/linear.js';
export { withTime } from './mapping/measured-at.js';
export { fitsGlob } from './mapping/path.js';
export { withProfile } from './mapping/profile.js';
export { label, nodeId, properties } from './mapping/settings.js';
export { convertRounded, unitOf } from './mapping/units.js';
export { AckQueue } from './mqtt/ack-queue.js';
export { localOutlet, type Outlet, RemoteOutlet, type RemoteOutletOptions } from './mqtt/outlet.js';
export { type LinkOptions, type Message, RemoteLink } from './mqtt/remote-link.js';
export {
  checkRemote,
  credentialWarnings,
  type RemoteSettings,
  remoteKeys,
} from './mqtt/remote-settings.js';
export { encodeLevel, isValidTopic, type Levels, overlap, statePrefix, topicFilter } from './mqtt/topic.js';
export { DEFAULT_TOPIC, type TopicTemplate, topicTemplate } from './mqtt/topic-template.js';
export { type Address, addresses, cleartextWarnings, peerUrl, showAll } from './net/address.js';
export { diagnosePeer, diagnoseService, diagnoseUrls } from './net/diagnose.js';
export { attemptOptions, dial } from './net/dial.js';
export { attemptAt, Failover } from './net/failover.js';
export { FirstContact } from './net/first-contact.js';
export { failureOf, type HttpAnswer, isSuccess, jsonOf, TooLargeError } from './net/http-answer.js';
export { HttpClient, type HttpRequest } from './net/http-client.js';
export { checkPeer, DEFAULT_TIMEOUT_MS, loginOf, type PeerSettings, peerKeys } from './net/peer-settings.js';
export { LevelOutput, type Switch, type SwitchContext } from './output/level-output.js';
export { type LevelSettings, levelKeys, levelOf, refreshKey, remoteWarnings } from './output/settings.js';
export { deletesBeside, insertOf, type NodeState, updatesFor } from './own-nodes.js';
export {
  type LineSettings,
  type ModbusLink,
  type Register,
  type RegisterField,
  type RelayAddress,
  redirectUrl,
  type SimulatedDevices,
  simulated,
} from './rehearsal.js';
export { type ChecksumSettings, checksumSchema, unescaped } from './serial/checksum-settings.js';
export { diagnosePort } from './serial/diagnose.js';
export { Pattern } from './serial/pattern.js';
export { openPort, type Port } from './serial/port.js';
export { formatLineSettings, type PortSettings, portKeys, portWarnings } from './serial/port-settings.js';
export { SerialQueue } from './serial-queue.js';
export { duration, fileText, isLoopback, listOf, path, port, section, timezone } from './settings.js';
export { cutText, isoInstant, sharedIncident } from './shared-incident.js';
export { START_PROPERTIES, startNode } from './start-node.js';
export { didYouMean, fewSuggestions } from './suggest.js';
export { type Body, bodyTemplate, FORM_TYPE } from './template/body.js';
export { type Header, headerTemplate } from './template/header.js';
export { readsAt } from './template/reads.js';
export { bodyFor, checkHeaderNames, headersFor, headerWarnings } from './template/request.js';
export { literalWords, oneLine, quoted, shortened } from './text.js';
export { checkTls } from './tls.js';
export { firstWhere, Zone } from './zone.js';
