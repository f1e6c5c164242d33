import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { amend, textOf } from '../../../gateway/config/edits/document.js';
import { itemsOf, keyOf, nameOf } from '../../../gateway/config/edits/items.js';
import { Merger } from '../../../gateway/config/edits/merge.js';
import { loadEditable, reopen } from '../../../gateway/config/edits/origin.js';
import { unitByFile } from '../../../gateway/config/edits/overlay.js';
import { literal } from '../../../gateway/config/environment.js';
import { YamlFile } from '../../../gateway/config/yaml-file.js';
import { catalog } from '../../../gateway/service/catalog.js';

const load = (text) =>
  loadEditable(YamlFile.readSync(join(import.meta.dirname, 'site.yaml'), text), catalog, { WORD: 'hunter2' });
const inventory = (nodes, keys = '') =>
  `sources:\n  - { id: site, kind: inventory, preset: freezer, ${keys} nodes: [${nodes}] }\n`;
const node = (id, properties = '') => `{ label: Freezer, id: ${id}, properties: { ${properties} } }`;
const asset = (name) => ({ section: 'asset', name, inventory: 'site', label: 'Freezer' });
const valuesOf = async (config) =>
  Object.fromEntries([...(await itemsOf(config)).values()].map((it) => [it.name, it.inForce]));

/** `edits` are pairs of a name and its changed values, or undefined to remove it. */
async function overlayOf(file, edits) {
  const items = await itemsOf(file);
  return new Map(
    edits.map(([name, patch]) => {
      const own = items.get(keyOf(name))?.own;
      return [
        keyOf(name),
        { ...nameOf(name), file: own, staff: patch && { ...own, ...patch }, unit: unitByFile(name, items) },
      ];
    }),
  );
}

async function carried(before, edits, after) {
  const { config, dropped } = await (await Merger.of(await load(after), catalog)).fit(
    await overlayOf(await load(before), edits),
    0,
  );
  return { values: await valuesOf(config), dropped };
}

async function exported(file, overlay) {
  const yaml = await reopen(file);
  amend(yaml, await itemsOf(file), [...overlay.values()]);
  return textOf(yaml);
}

test('a limit that the file now crosses is dropped, and takes no name and no other edit with it', async () => {
  const edits = [
    [asset('a'), { high: -25, name: 'Walk-in' }],
    [asset('b'), { high: -25 }],
  ];
  const { values, dropped } = await carried(
    inventory([node('a'), node('b')]),
    edits,
    inventory([node('a', 'low: -20'), node('b')]),
  );
  expect(values).toMatchObject({ a: { low: -20, high: -15, name: 'Walk-in' }, b: { high: -25 } });
  expect(dropped).toEqual([
    expect.stringMatching(/^a: the staff's edit of high -25 .* low \(-20\) is above high \(-25\)/),
  ]);
});

test('a limit is not carried into another unit', async () => {
  const edits = [
    [asset('a'), { high: -19 }],
    [asset('new'), { high: -19 }],
  ];
  const { values, dropped } = await carried(inventory([node('a')]), edits, inventory([node('a')], 'unit: F,'));
  expect(values).toMatchObject({ a: { high: 5 }, new: { high: 5 } });
  expect(dropped).toHaveLength(2);
});

test('2,000 limits that no longer fit are dropped, and their assets stay', async () => {
  const edits = Array.from({ length: 2000 }, (_, index) => [asset(`n${index}`), { high: -19 }]);
  const { values, dropped } = await carried(inventory([]), edits, inventory([]).replace('freezer', 'vaccine-fridge'));
  expect(Object.values(values).filter(({ high }) => high === 8)).toHaveLength(2000);
  expect(dropped).toHaveLength(2000);
});

test('what a typo in the file drops comes back if that is undone within a day', async () => {
  const [good, typo] = await Promise.all(
    [inventory([node('a')]), inventory([node('a')]).replace('site', 'siet')].map(load),
  );
  const lost = await (await Merger.of(typo, catalog)).fit(
    await overlayOf(good, [
      [asset('a'), { high: -19 }],
      [asset('new'), {}],
    ]),
    0,
  );
  expect(Object.keys(await valuesOf(lost.config))).toEqual(['siet', 'a']);
  expect(lost.dropped[1]).toContain(
    'new: the staff\'s addition is dropped, since the file no longer has the inventory "site"',
  );
  const after = async (hours) =>
    await valuesOf((await (await Merger.of(good, catalog)).fit(lost.overlay, hours * 3_600_000)).config);
  expect(await after(1)).toMatchObject({ a: { high: -19 }, new: { high: -15 } });
  expect(await after(25)).toEqual(await valuesOf(good));
});

test('a removal that the file now contradicts is found among the edits that still fit', async () => {
  const people = `${inventory([node('a')])}channels: { ntfy: { url: "http://127.0.0.1:1" } }\npeople: [{ name: A, ntfy: aaa }, { name: B, ntfy: bbb }, { name: C, ntfy: ccc }]\n`;
  const edits = [[{ section: 'person', name: 'B' }], [{ section: 'person', name: 'C' }], [asset('a'), { high: -19 }]];
  const { values, dropped } = await carried(people, edits, `${people}paging: [{ steps: [{ tell: B }] }]`);
  expect([Object.keys(values), values.a.high]).toEqual([['site', 'a', 'A', 'B'], -19]);
  expect(dropped).toEqual([expect.stringContaining("person/B: the staff's removal is dropped")]);
});

test('a file and an edit that each take a manager away leave one', async () => {
  const hash = `scrypt-15-8-3.${'a'.repeat(22)}.${'a'.repeat(43)}`;
  const users = (...names) =>
    `console: { users: [${names.map((name) => `{ name: ${name}, role: manager, passwordHash: ${hash} }`)}] }`;
  const { values } = await carried(
    users('A', 'B'),
    [[{ section: 'account', name: 'A' }, { role: 'viewer' }]],
    users('A'),
  );
  expect(values.A.role).toBe('manager');
});

test('an export keeps comments, secrets and spellings, and an edit reaches nothing that shares an anchor', async () => {
  const file = await load(`# Ours
console: { password: "\${WORD}" }
sources:
  - id: site
    kind: inventory
    nodes:
      - &first { label: Freezer, id: 007, properties: &limits { low: -30, high: -15 } }
      - { label: Freezer, id: 1.10, properties: *limits }
      - { <<: *first, id: c }
      - { label: Freezer, id: d, properties: { <<: *limits, high: -16 } }
      - { label: Freezer, id: e, properties: }
`);
  const overlay = await overlayOf(file, [
    [asset('007'), { high: -17 }],
    [asset('c'), { low: -40 }],
    [asset('e'), { high: -18 }],
  ]);
  const text = await exported(file, overlay);
  expect(text).toMatch(/^# Ours\n.*\$\{WORD\}/);
  const values = await valuesOf(await load(text));
  expect(values).toEqual(await valuesOf(await (await Merger.of(file, catalog)).load([...overlay.values()])));
  const limits = (low, high) => ({ low, high });
  expect(values).toEqual({
    site: {},
    '007': limits(-30, -17),
    '1.10': limits(-30, -15),
    c: limits(-40, -15),
    d: limits(-30, -16),
    e: { high: -18 },
  });
});

test('whatever staff type stays text, in force and in an export', async () => {
  const file = await load(inventory([node('a')]));
  const piece = fc.constantFrom(
    '${WORD}',
    '$',
    ': ',
    ' #',
    '"',
    "'",
    '\n',
    '*a',
    '&a',
    '{',
    '<<',
    '007',
    'true',
    '~',
    '- ',
    'é',
  );
  const text = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(''));
  await fc.assert(
    fc.asyncProperty(text, text, async (id, name) => {
      const overlay = await overlayOf(file, [[asset(id), { name: literal(name) }]]);
      const configs = [
        await (await Merger.of(file, catalog)).load([...overlay.values()]),
        await load(await exported(file, overlay)),
      ];
      for (const config of configs) expect((await valuesOf(config))[id].name).toBe(name);
    }),
    { seed: 13, numRuns: 60 },
  );
});
