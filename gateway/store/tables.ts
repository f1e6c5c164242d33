// The Node binding never has LevelDB verify a table's checksums, and is built with its assertions on. One flipped
// bit can then abort the process, in a read, a compaction or a repair, at every start. So tables are verified here
// before LevelDB sees them, and it is given only their sound blocks.
import { readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Block, blocksFromStart, blocksUpTo, sealBlock, TRAILER_BYTES } from './table-blocks.js';

const FOOTER_BYTES = 48;
const MAGIC = Buffer.from('57fb808b247547db', 'hex');
/** The last byte of a filter block. That of a data block is the top byte of a count, and so 0. */
const FILTER_BASE = 11;
/** A block's list of restart points, when it has just the one at its start. */
const ONE_RESTART = Buffer.of(0, 0, 0, 0, 1, 0, 0, 0);

/** Says which tables fail their checksums. One with no footer is safe: LevelDB refuses it, or it was never finished. */
export async function damagedTables(folder: string): Promise<string[]> {
  const damage: string[] = [];
  for await (const [name, table] of tablesIn(folder)) {
    if (table.subarray(-MAGIC.length).equals(MAGIC) && !isSound(table)) damage.push(`the table ${name} is corrupt`);
  }
  return damage;
}

/** Cuts each damaged table of a closed database down to its sound blocks. LevelDB's own repair must follow. */
export async function mendTables(folder: string): Promise<void> {
  for await (const [name, table] of tablesIn(folder)) {
    if (isSound(table)) continue;
    await writeFile(join(folder, 'mended'), withSoundBlocksOnly(table), { flush: true });
    await rename(join(folder, 'mended'), join(folder, name));
  }
}

async function* tablesIn(folder: string): AsyncIterable<[name: string, table: Buffer]> {
  for (const name of await readdir(folder)) if (name.endsWith('.ldb')) yield [name, await readFile(join(folder, name))];
}

function isSound(table: Buffer): boolean {
  const [metaIndex, index] = blocksFromStart(table).slice(-2);
  return metaIndex !== undefined && index !== undefined && table.subarray(index.end).equals(footer(metaIndex, index));
}

/**
 * The new index has the right places and made-up keys, which is enough for reading it through. Its last entry
 * points nowhere, so that LevelDB's repair meets an error and writes the table afresh, with a true index.
 */
function withSoundBlocksOnly(table: Buffer): Buffer {
  const indexEnd = table.length - FOOTER_BYTES;
  const before = blocksFromStart(table);
  const sound = [...before, ...blocksUpTo(table, indexEnd, before.at(-1)?.end ?? 0)];
  const data = sound
    .filter(({ end }) => end < indexEnd)
    .map(({ start, end }) => table.subarray(start, end))
    .filter(holdsData);

  const parts: Buffer[] = [];
  let length = 0;
  const append = (block: Buffer): Block => {
    parts.push(block);
    length += block.length;
    return { start: length - block.length, end: length };
  };
  const entries = [...data.map(append), { start: 2 ** 40, end: 2 ** 40 + 16 }].map(indexEntry);
  const metaIndex = append(sealBlock(ONE_RESTART));
  const index = append(sealBlock(Buffer.concat([...entries, ONE_RESTART])));
  return Buffer.concat([...parts, footer(metaIndex, index)]);
}

/** Between the data and the index come a filter block, and a small one that names it. Neither is compressed. */
function holdsData(block: Buffer): boolean {
  const isCompressed = block.at(-TRAILER_BYTES) !== 0;
  return (
    isCompressed || (block.at(-TRAILER_BYTES - 1) !== FILTER_BASE && block.toString('latin1', 3, 10) !== 'filter.')
  );
}

function indexEntry(block: Block): Buffer {
  const [key, place] = [Buffer.alloc(8), handle(block)];
  return Buffer.of(0, key.length, place.length, ...key, ...place);
}

function footer(metaIndex: Block, index: Block): Buffer {
  const handles = Buffer.concat(
    [Buffer.from(handle(metaIndex)), Buffer.from(handle(index))],
    FOOTER_BYTES - MAGIC.length,
  );
  return Buffer.concat([handles, MAGIC]);
}

function handle({ start, end }: Block): number[] {
  return [...varint(start), ...varint(end - start - TRAILER_BYTES)];
}

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}
