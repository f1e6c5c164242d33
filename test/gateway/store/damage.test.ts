import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Level } from 'level';
import { expect, test } from 'vitest';
import { scratch } from '../../support/scratch.js';
import { batch, element, elementsOf, filesOf, open } from './support.js';

const COUNT = 600;
const FILES = { table: /\.ldb$/, log: /\.log$/, manifest: /^MANIFEST/, current: /^CURRENT$/, format: /^FORMAT$/ };
const valueFor = (key) => `${key} ${'x'.repeat(100)}`;

/** The first half of the elements are in a table, and the second in the log. */
async function filledStore() {
  const directory = scratch();
  for (const first of [0, COUNT / 2]) {
    const { store } = await open(directory);
    for (let n = first; n < first + COUNT / 2; n++) {
      await store.commit(batch({ facts: [element(`e${n}`, valueFor(`e${n}`))], queued: [{ due: n, key: 't' }] }));
    }
    await store.close();
  }
  return directory;
}

function flipBit(file, offset) {
  const bytes = readFileSync(file);
  bytes[offset] ^= 1 << (offset % 8);
  writeFileSync(file, bytes);
}

/** Opens it, and holds it to the promise: no wrong value, and no loss without a word. */
async function reopen(directory) {
  const { store, contents, log } = await open(directory);
  const elements = Object.entries(elementsOf(contents));
  expect(elements.filter(([key, value]) => value !== valueFor(key))).toEqual([]);
  const isWhole = elements.length === COUNT && contents.timers.length === COUNT;
  if (!isWhole) expect(log.lines.join('\n')).toMatch(/error: the store was damaged/);
  await store.commit(batch({}));
  await store.close();

  const again = await open(directory);
  await again.store.close();
  expect(again.contents.damage).toEqual([]);
  expect(Object.keys(elementsOf(again.contents))).toHaveLength(elements.length);
  return { kept: elements.length, damage: contents.damage };
}

test.each(Object.keys(FILES))('a flipped bit anywhere in the %s file', async (kind) => {
  const original = await filledStore();
  const { size } = statSync(filesOf(original, FILES[kind])[0]);
  let reported = 0;
  for (const share of [0, 0.13, 0.31, 0.5, 0.77, 0.9]) {
    const directory = scratch();
    cpSync(original, directory, { recursive: true });
    flipBit(filesOf(directory, FILES[kind])[0], Math.floor(size * share));
    const { kept, damage } = await reopen(directory);
    expect(kept).toBeGreaterThanOrEqual(COUNT / 2);
    if (damage.length > 0) reported++;
  }
  expect(reported).toBeGreaterThan(0);
});

test.each(['table', 'manifest', 'current', 'format'])('a %s file that is cut short, or gone', async (kind) => {
  const original = await filledStore();
  for (const harm of [(file) => truncateSync(file, statSync(file).size >> 1), rmSync]) {
    const directory = scratch();
    cpSync(original, directory, { recursive: true });
    harm(filesOf(directory, FILES[kind])[0]);
    const { kept, damage } = await reopen(directory);
    expect(damage).not.toEqual([]);
    expect(kept).toBeGreaterThanOrEqual(kind === 'table' ? COUNT / 2 : COUNT);
  }
});

test('no flipped bit near the end of a table, where its index is, takes the process down or costs a record', async () => {
  const original = await filledStore();
  const { size } = statSync(filesOf(original, FILES.table)[0]);
  for (let back = 1; back < 600; back += 23) {
    const directory = scratch();
    cpSync(original, directory, { recursive: true });
    flipBit(filesOf(directory, FILES.table)[0], size - back);
    expect(await reopen(directory)).toEqual({ kept: COUNT, damage: [expect.any(String)] });
  }
});

test('a flipped bit in the middle of a table costs one block of it', async () => {
  const directory = await filledStore();
  const [table] = filesOf(directory, FILES.table);
  flipBit(table, statSync(table).size >> 1);
  const { kept, damage } = await reopen(directory);
  expect(damage[0]).toMatch(/the table \d+.ldb is corrupt/);
  expect(kept).toBeGreaterThan(COUNT - 40);
});

test('a table that a cut left half written is no damage', async () => {
  const directory = await filledStore();
  writeFileSync(
    join(directory, 'store/000099.ldb'),
    readFileSync(filesOf(directory, FILES.table)[0]).subarray(0, 5000),
  );
  expect(await reopen(directory)).toEqual({ kept: COUNT, damage: [] });
});

test('a write-ahead log that is gone is missed', async () => {
  const directory = await filledStore();
  rmSync(filesOf(directory, FILES.log)[0]);
  expect((await reopen(directory)).damage.join()).toMatch(/write-ahead log is missing/);
});

test('a record that vanishes without a trace is missed', async () => {
  const directory = await filledStore();
  const level = new Level(join(directory, 'store'));
  await level.del((await level.keys({ gt: 'timer/', limit: 1 }).all())[0]);
  await level.close();
  expect((await reopen(directory)).damage).toEqual(['records are missing or out of date']);
});

test('the copy that is kept has the damaged log as it was found, and only three copies are kept', async () => {
  const directory = await filledStore();
  const [log] = filesOf(directory, FILES.log);
  flipBit(log, 5000);
  const found = readFileSync(log);
  await reopen(directory);
  const copies = () => readdirSync(directory).filter((name) => name.startsWith('damaged-'));
  expect(readFileSync(log.replace('/store/', `/${copies()[0]}/`)).equals(found)).toBe(true);
  for (let round = 0; round < 4; round++) {
    rmSync(filesOf(directory, FILES.current)[0]);
    await reopen(directory);
  }
  expect(copies()).toHaveLength(3);
});
