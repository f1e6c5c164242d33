import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  Duration,
  decode,
  encode,
  equals,
  fromInput,
  keyOf,
  Moment,
  Node,
  order,
  Path,
  Relationship,
  same,
  toInput,
  toJson,
} from '../../../gateway/cypher/index.js';
import { evaluate } from '../../support/cypher.js';

// Small domains, so that equal and nearly equal pairs are common.
const text = fc.constantFrom('', 'a', 'a"', '1', '_', '__proto__', '\ud800');
const small = fc.integer({ min: 0, max: 1 });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { depthSize: 'small', maxDepth: 3 },
    tie('scalar'),
    fc.array(tie('value'), { maxLength: 2 }),
    tie('map'),
    tie('node'),
    tie('relationship'),
    tie('path'),
  ),
  scalar: fc.oneof(
    fc.constantFrom(null, true, false, 0, -0, 0n, 1, 1n, 0.1, Number.NaN, Infinity, 2 ** 60, 2n ** 60n, 2n ** 60n + 1n),
    fc.constantFrom(
      ...evaluate(
        '[date(), time(), time.realtime("+01"), localtime(), datetime(), datetime.realtime("UTC"), localdatetime()]',
      ),
    ),
    text,
    fc.tuple(small, small, small).map(([months, days, hours]) => new Duration(months, days, BigInt(hours * 86_400e9))),
  ),
  map: fc.array(fc.tuple(text, tie('scalar')), { maxLength: 2 }).map((entries) => new Map(entries)),
  node: fc.tuple(text, tie('map')).map(([id, map]) => new Node(`s/${id}`, id, map, 5, ['A'])),
  relationship: fc.tuple(text, tie('map')).map(([id, map]) => new Relationship(`s/${id}`, id, map, 5, 'T', 'a', 'b')),
  path: fc
    .tuple(tie('node'), tie('relationship'))
    .map(([node, relationship]) => new Path([node, node], [relationship])),
}));
const values = fc.sample(value, { seed: 1, numRuns: 400 });

test('the order is total, and ties exactly the values that share a key', () => {
  const sorted = values.toSorted(order);
  const keys = sorted.map(keyOf);
  const wrong = sorted.flatMap((a, i) =>
    sorted.slice(i).filter((b, j) => {
      const tied = keys[i] === keys[i + j];
      return tied ? order(a, b) !== 0 : !(order(a, b) < 0 && order(b, a) > 0) || equals(a, b) === true || same(a, b);
    }),
  );
  expect(wrong).toEqual([]);
  expect(keys.filter((key) => !key.isWellFormed())).toEqual([]);
});

test('the stored form survives JSON without loss', () => {
  for (const original of values) {
    const copy = decode(JSON.parse(JSON.stringify(encode(original))));
    expect(copy).toEqual(original);
    expect(same(copy, original)).toBe(true);
  }
});

test('stored forms and keys stay as data directories have them', () => {
  const sample = evaluate('[1, 1.5, "a", null, {b: true}, date("1970-01-02"), duration("P1M2DT3S")]');
  expect(JSON.stringify(encode(sample))).toBe(
    '["l",[["i","1"],1.5,"a",null,["m",[["b",true]]],["t","Date",1,0,0,null],["d",1,2,"3000000000"]]]',
  );
  expect(keyOf(sample)).toBe('[#1;#1.5;"a"_m[["b"t]]@1970-01-02;@P1M2DT3S;]');
});

test('sameness sees what equality does not', () => {
  const node = (temp, changedAt) => new Node('k', 'f', new Map([['temp', temp]]), changedAt, []);
  expect([equals(1, 1n), same(1, 1n), equals(node(1, 0), node(2, 0)), same(node(1, 0), node(2, 0))]).toEqual([
    true,
    false,
    true,
    false,
  ]);
  expect([same(Number.NaN, Number.NaN), same(node(1, 0), node(1, 9))]).toEqual([true, true]);
});

test('input comes back as it went in', () => {
  const input = { ...JSON.parse('{"__proto__": [1, null]}'), count: 2n, at: new Date(-5) };
  expect(fromInput(input).get('at')).toBeInstanceOf(Moment);
  expect(Object.entries(toInput(fromInput({ ...input, gone: undefined })))).toEqual(Object.entries(input));
});

test('input that is not a value is refused with its cause', () => {
  const cycle = [];
  cycle.push(cycle);
  expect(() => fromInput(cycle)).toThrow(/nested more than 100/);
  expect(() => fromInput(2n ** 63n)).toThrow(/64 bits/);
  expect(() => fromInput(new Date('soon'))).toThrow(/invalid/);
  expect(() => fromInput([new Set()])).toThrow(/type Set/);
});

test('a row is plain JSON, and a property cannot pose as the id', () => {
  const node = new Node(
    'k',
    'f',
    new Map([
      ['$id', 'other'],
      ['n', 2n ** 53n + 1n],
    ]),
    0,
    ['A'],
  );
  expect(toJson([node, 2n, -0, -Infinity])).toEqual([
    { $id: 'f', $labels: ['A'], n: '9007199254740993' },
    2,
    0,
    '-Infinity',
  ]);
});
