// LevelDB, as its Node binding opens it, returns a damaged table's bytes without a word. So every value
// starts with a CRC-32 over its key and its text.
import { crc32 } from 'node:zlib';

const DIGITS = 8;

export function seal(key: string, text: string): string {
  return crc32(text, crc32(key)).toString(16).padStart(DIGITS, '0') + text;
}

/** Undefined if the record is damaged. */
export function unseal(key: string, sealed: string): string | undefined {
  const text = sealed.slice(DIGITS);
  return crc32(text, crc32(key)) === checksumOf(sealed) ? text : undefined;
}

/** Zero for a record that is not there, so that a digest can add and subtract without asking. */
export function checksumOf(sealed: string | undefined): number {
  return sealed === undefined ? 0 : Number(`0x${sealed.slice(0, DIGITS)}`) >>> 0;
}
