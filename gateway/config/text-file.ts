import { readFileSync, statSync } from 'node:fs';

const MAX_BYTES = 4 * 1024 * 1024;

/** Drops a byte-order mark. Throws an Error whose message says what to do. */
export function readTextFile(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new Error('there is no such file');
  if (!stats.isFile()) throw new Error('this is not a file');
  if (stats.size > MAX_BYTES) throw new Error(`the file is larger than the limit of ${MAX_BYTES / 1024 / 1024} MB`);
  const bytes = readFileSync(file);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    throw new Error('the file is not UTF-8 text: save it again with the encoding UTF-8', { cause: error });
  }
}
