// Finding a request's reply among the bytes of an RTU line. USB adapters and TCP blur the silences that mark frames,
// so a reply is known by its first bytes, its length and its CRC, wherever it stands between noise and other frames.
import type { Request } from './request.js';
import { TABLES } from './tables.js';

export const REQUEST_BYTES = 8;
const EXCEPTION_BYTES = 5;
const EXCEPTION_FLAG = 0x80;
const WRITE_COIL = 5;

/** Zero for a frame that ends in its own CRC. */
function crc16(bytes: Buffer): number {
  let crc = 0xffff;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xa001 : 0);
  }
  return crc;
}

/** All that is known of a good reply beforehand. That of a read does not say which address it is for. */
export function replyShape(request: Request): { start: Buffer; length: number } {
  if ('coil' in request) {
    const { unit, coil, isOn } = request;
    return { start: Buffer.of(unit, WRITE_COIL, coil >> 8, coil, isOn ? 0xff : 0, 0), length: REQUEST_BYTES };
  }
  const { isBits, readCode } = TABLES[request.span.table];
  const dataBytes = isBits ? Math.ceil(request.span.count / 8) : request.span.count * 2;
  return { start: Buffer.of(request.unit, readCode, dataBytes), length: dataBytes + 5 };
}

export function findReply(bytes: Buffer, request: Request): Buffer | undefined {
  const { start, length } = replyShape(request);
  for (let at = bytes.indexOf(request.unit); at >= 0; at = bytes.indexOf(request.unit, at + 1)) {
    const isException = bytes[at + 1] === (start.readUInt8(1) | EXCEPTION_FLAG);
    if (!isException && !start.equals(bytes.subarray(at, at + start.length))) continue;
    const end = at + (isException ? EXCEPTION_BYTES : length);
    // While a reply is still arriving, its data must not be searched: it may look like an exception.
    if (end > bytes.length) return undefined;
    if (crc16(bytes.subarray(at, end)) === 0) return bytes.subarray(at, end);
  }
  return undefined;
}
