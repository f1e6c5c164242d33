// PUBLISH on the wire (section 3.3 of MQTT 3.1.1 and of MQTT 5).
import { isValidTopic } from '../../kit/mqtt/topic.js';
import type { Message, QoS } from './message.js';
import { propertiesHead, readProperties, variableInteger } from './properties.js';
import { MAX_UINT16, PacketType, Reason, Violation } from './protocol.js';

/** For each connection. At their longest they take as much memory as one packet may. */
export const MAX_ALIASES = 16;

const RETAIN = 1;
const DUPLICATE = 8;

export interface Publish extends Message {
  payload: Buffer;
  messageId: number;
  isDuplicate: boolean;
}

/** A message as one subscriber is to get it. */
export interface Delivery {
  message: Message;
  qos: QoS;
  retain: boolean;
  subscriptionIds: number[] | undefined;
}

/** A topic that was not UTF-8 grows when it is decoded, and may no longer fit a packet. */
export function isPublishable(topic: string): boolean {
  return isValidTopic(topic) && (topic.length * 3 <= MAX_UINT16 || Buffer.byteLength(topic) <= MAX_UINT16);
}

function resolve(topic: string, alias: number, aliases: string[]): string {
  if (alias < 1 || alias > MAX_ALIASES)
    throw new Violation(Reason.aliasInvalid, `it used topic alias ${alias}; they go from 1 to ${MAX_ALIASES}`);
  if (topic !== '') aliases[alias] = topic;
  const known = aliases[alias];
  if (known === undefined) throw new Violation(Reason.protocolError, `it used topic alias ${alias} before setting it`);
  return known;
}

/** Past the end it reads zeros, so that a packet which is too short is refused as that. */
const uint16At = (bytes: Buffer, at: number): number => ((bytes[at] ?? 0) << 8) | (bytes[at + 1] ?? 0);

/** The packet's body is `bytes` from `start` to `end`. Only MQTT 5 has `aliases`, which this updates. */
export function readPublish(flags: number, bytes: Buffer, start: number, end: number, aliases?: string[]): Publish {
  const qos = (flags >> 1) & 3;
  const topicEnd = start + 2 + uint16At(bytes, start);
  let at = qos === 0 ? topicEnd : topicEnd + 2;
  if (qos === 3 || at + (aliases ? 1 : 0) > end) throw new Violation(Reason.malformed, 'it sent a malformed PUBLISH');
  const properties = aliases && bytes[at] !== 0 ? readProperties(bytes.subarray(at, end)) : undefined;
  if (aliases) at += properties?.end ?? 1;
  let topic = bytes.toString('utf8', start + 2, topicEnd);
  if (aliases && properties?.alias !== undefined) topic = resolve(topic, properties.alias, aliases);
  if (!isPublishable(topic))
    throw new Violation(Reason.topicInvalid, 'it published to a topic that is empty, too long, too deep or a wildcard');
  return {
    topic,
    payload: bytes.subarray(at, end),
    qos: qos as QoS,
    retain: (flags & RETAIN) !== 0,
    properties: properties?.forwarded,
    expiresAtMs: properties?.expirySeconds ? performance.now() + properties.expirySeconds * 1000 : undefined,
    sender: undefined,
    isKept: false,
    messageId: qos === 0 ? 0 : uint16At(bytes, topicEnd),
    isDuplicate: (flags & DUPLICATE) !== 0,
  };
}

/** At least 1, for a message that is sent again after its time. */
function secondsLeft({ expiresAtMs }: Message): number | undefined {
  return expiresAtMs === undefined ? undefined : Math.max(1, Math.ceil((expiresAtMs - performance.now()) / 1000));
}

export function writePublish(delivery: Delivery, messageId: number, isDuplicate: boolean, version: number): Buffer {
  const { message, qos, retain, subscriptionIds } = delivery;
  const { topic, payload } = message;
  const forwarded = version === 5 ? message.properties : undefined;
  const head = version === 5 ? propertiesHead(forwarded?.length ?? 0, secondsLeft(message), subscriptionIds) : [];
  const topicBytes = Buffer.byteLength(topic);
  const length = 2 + topicBytes + (qos && 2) + head.length + (forwarded?.length ?? 0) + Buffer.byteLength(payload);
  const lengthBytes = variableInteger(length);
  const packet = Buffer.allocUnsafe(1 + lengthBytes.length + length);
  let at = 0;
  packet[at++] = (PacketType.publish << 4) | (isDuplicate ? DUPLICATE : 0) | (qos << 1) | (retain ? RETAIN : 0);
  for (const byte of lengthBytes) packet[at++] = byte;
  at = packet.writeUInt16BE(topicBytes, at);
  at += packet.write(topic, at);
  if (qos > 0) at = packet.writeUInt16BE(messageId, at);
  for (const byte of head) packet[at++] = byte;
  if (forwarded) at += forwarded.copy(packet, at);
  if (typeof payload === 'string') packet.write(payload, at);
  else packet.set(payload, at);
  return packet;
}
