import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fingerprintOf } from '../../../gateway/config/fingerprint.js';
import { loadConfig } from '../../../gateway/config/load.js';
import { catalog } from '../../../gateway/service/catalog.js';
import { scratch } from '../../support/scratch.js';

const INVENTORY = 'sources:\n- id: site\n  kind: inventory\n  nodes:\n';
const TOPICS = 'broker: {}\nsources:\n- id: wifi\n  kind: mqtt\n  topics:\n';
const repeat = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('');

function save(text: string): string {
  const file = join(scratch(), 'site.yaml');
  writeFileSync(file, text);
  return file;
}

const load = (text: string, env = {}) => loadConfig(save(text), catalog, env);

/** Loads in a process of its own, of whose heap `takenMb` are in use already. Gives `loaded`, or the first problem. */
function loadInHeap(text: string, heapMb: number, takenMb = 0): string {
  const dist = new URL('../../../dist/gateway/', import.meta.url);
  const script = `
    import { loadConfig } from '${dist}config/load.js';
    import { catalog } from '${dist}service/catalog.js';
    globalThis.taken = Array.from({ length: ${takenMb} * 128 }, () => new Array(1024).fill(0.5));
    console.log(await loadConfig(process.argv[1], catalog).then(() => 'loaded', (error) => error.problems[0].message));`;
  const flags = [`--max-old-space-size=${heapMb}`, '--input-type=module', '--eval', script];
  const { status, stdout, stderr } = spawnSync(process.execPath, [...flags, save(text)], { encoding: 'utf8' });
  expect(status, stderr).toBe(0);
  return stdout.trim();
}

describe('in a small heap', { timeout: 120_000 }, () => {
  test.each([
    ['too many nodes', INVENTORY + repeat(100_000, (i) => `  - label: F\n    id: f${i}\n`)],
    ['a long list of numbers', `${INVENTORY}  - {label: F, id: a, properties: {x: [${'1,'.repeat(100_000)}]}}`],
    ['one long text', `a: "${'x'.repeat(4_000_000)}"`],
    ['too many mappings from a profile', `${TOPICS}  - &m {profile: rtl_433}\n${'  - *m\n'.repeat(20_000)}`],
    [
      'too many fields',
      `${TOPICS}  - topic: a/{id}\n    label: F\n    fields:\n${repeat(40_000, (i) => `      k${i}:\n`)}`,
    ],
    ['too many copies of an anchor', `a: &a [${'{},'.repeat(1000)}]\nb: [${'*a,'.repeat(1000)}]`],
  ])('a file with %s is refused, with how much would fit', (_, text) => {
    expect(loadInHeap(text, 64)).toMatch(/too large for the memory that is free: .*would fit.*from 64/);
  });

  test('30,000 mistakes are reported from the first', () => {
    expect(loadInHeap(INVENTORY + '  - {}\n'.repeat(30_000), 64)).toBe('"label" is missing');
  });

  test('what the process holds already counts', () => {
    const text = INVENTORY + repeat(10_000, (i) => `  - { label: F, id: f${i} }\n`);
    expect(loadInHeap(text, 96)).toBe('loaded');
    expect(loadInHeap(text, 96, 48)).toMatch(/too large/);
  });

  test('40,000 freezers load in 256 MB', () => {
    const nodes = Array.from({ length: 40_000 }, (_, i) => ({ label: 'Freezer', id: `f${i}` }));
    const sources = [{ id: 'site', kind: 'inventory', preset: 'freezer', nodes }];
    expect(loadInHeap(JSON.stringify({ sources }, null, 2), 256)).toBe('loaded');
  });
});

test('5,000 freezers share an anchor, as it is or merged', async () => {
  const first = '  - { label: Freezer, id: a, properties: &cold { high: "${HIGH}", note: "$${HIGH}" } }\n';
  const properties = (i: number) => (i % 2 ? '*cold' : '{ <<: *cold, low: -30 }');
  const rest = repeat(5000, (i) => `  - { label: Freezer, id: f${i}, properties: ${properties(i)} }\n`);
  const { sources } = await load(INVENTORY + first + rest, { HIGH: '-18' });
  expect(sources[0].settings.slice(-2).map((node) => node.properties)).toEqual([
    { id: 'f4998', high: -18, low: -30, note: '${HIGH}' },
    { id: 'f4999', high: -18, note: '${HIGH}' },
  ]);
});

test('an alias is a copy of the latest anchor of its name', async () => {
  const nodes = `  - { label: Room, id: a, properties: &p { high: 1 } }
  - { label: Room, id: b, properties: &p { high: "2" } }
  - { label: Freezer, id: c, properties: *p }`;
  const { sources } = await load(INVENTORY + nodes);
  expect(sources[0].settings.map((node) => node.properties.high)).toEqual([1, '2', 2]);
});

test.each([
  ['an alias within its anchor', 'a: &a [*a]', /:1:8: this alias is within its own anchor/],
  ['aliases of a long text', `a: &a ${'x'.repeat(1_000_000)}\nb: [${'*a,'.repeat(500)}]`, /aliases .* limit/],
  ['aliases that nest', `a0: &a0 1\n${repeat(300, (i) => `a${i + 1}: &a${i + 1} [*a${i}]\n`)}`, /more than 200 deep/],
  ['lists that nest', '- '.repeat(1_000_000), /more than 200 deep/],
  ['stray brackets', ']'.repeat(1_000_000), /not valid YAML/],
  ['too many entries', `queries:\n${'- {}\n'.repeat(10_001)}`, /more than the limit of 10,000 queries/],
  ['too many mistakes', INVENTORY + '  - 1\n'.repeat(2000), /more than 1000 errors, and the rest are not listed$/],
])('a file with %s is refused', async (_, text, message) => {
  await expect(load(text)).rejects.toThrow(message);
});

test('only equal values have equal fingerprints', () => {
  const circle = { next: {} };
  circle.next = circle;
  const values = () => [
    1,
    '1',
    [1],
    [[1], 2],
    [[1, 2]],
    { a: 1 },
    { b: 1 },
    null,
    new Map([[1, 2]]),
    new Map(),
    circle,
  ];
  expect(values().map(fingerprintOf)).toEqual(values().map(fingerprintOf));
  expect(new Set(values().map(fingerprintOf)).size).toBe(values().length);
});
