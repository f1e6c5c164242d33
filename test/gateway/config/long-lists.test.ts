// A long list is composed in pieces and checked item by item, which must change nothing but the time that others wait.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineCounter, parseDocument } from 'yaml';
import { loadConfig } from '../../../gateway/config/load.js';
import { parseYaml } from '../../../gateway/config/yaml-syntax.js';
import { catalog } from '../../../gateway/service/catalog.js';
import { runs } from '../../support/fuzz.js';
import { scratch } from '../../support/scratch.js';

const times = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('');
const LISTS = [
  `a: &all\n${times(450, (n) => `  - id: f${n} # the ${n}th\n    k: &k${n} [${n}]\n`)}b: *k3\n`,
  `a:\n${times(450, (n) => `${n % 2 ? '# odd\n' : ''}- { id: f${n} }\n\n`)}# the end\n`,
  `{"a": [\n${times(450, (n) => `  {"id": ${n}},${n % 3 ? '' : ' # third'}\n`)}], "b": [${'1, '.repeat(400)}]}\n`,
  `a: !!omap\n${times(450, (n) => `- k${n}: ${n}\n`)}`,
  `%YAML 1.1\n---\n${'- yes\n'.repeat(450)}`,
];

function parsed(text) {
  const steps = parseYaml(text, new LineCounter());
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

const whole = (text) => parseDocument(text, { stringKeys: true, merge: true, uniqueKeys: false });

test.each(LISTS)('list %# is what the library makes of it in one go, comments and all', (text) => {
  expect(parsed(text).toString()).toBe(whole(text).toString());
});

test('so is one that is damaged near a cut, or else both find a mistake', () => {
  const piece = fc.constantFrom(',', '-', '- ', ' ', '\n', '#', ']', '[', ':', '? ', '&x ', '!x ', '"', '\t', '');
  const damage = fc.tuple(fc.constantFrom(...LISTS.slice(0, 3)), fc.integer({ min: -40, max: 30 }), fc.nat(2), piece);
  const outcome = (document) =>
    document.errors.length > 0 ? 'mistake' : document.toString({ verifyAliasOrder: false });
  fc.assert(
    fc.property(damage, ([list, offset, cut, added]) => {
      const at = list.indexOf('200') + offset;
      const text = list.slice(0, at) + added + list.slice(at + cut);
      expect(outcome(parsed(text))).toBe(outcome(whole(text)));
    }),
    runs(1, 25),
  );
});

test('a long inventory has the same nodes, and the same mistakes at their lines, as a short one', async () => {
  const load = (count, last) => {
    const file = join(scratch(), 'site.yaml');
    const nodes = times(count, (n) => `    - { label: Freezer, id: ${1000 + n} }\n`);
    writeFileSync(file, `sources:\n- id: site\n  kind: inventory\n  preset: freezer\n  nodes:\n${nodes}${last}`);
    return loadConfig(file, catalog).then(
      ({ sources }) => sources[0].settings.at(-1),
      ({ problems }) => problems.map(({ line, message }) => [line - count, message]),
    );
  };
  const endings = [
    '    - { label: Freezer, id: 007, properties: { high: "-18" } }\n',
    '    - { label: Freezer, id: a, properties: { high: warm } }\n    - { id: b }\n  node: []\n',
    '    - { label: Freezer, id: 1000 }\n',
  ];
  const short = await Promise.all(endings.map((last) => load(3, last)));
  expect(short).toMatchObject([
    { properties: { id: '007', high: -18 } },
    { length: 3 },
    [[6, expect.stringContaining('already')]],
  ]);
  expect(await Promise.all(endings.map((last) => load(500, last)))).toEqual(short);
});
