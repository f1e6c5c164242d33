import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeCommit, encodeCommit, encodeFacts } from '../../../gateway/store/commit-record.js';

const HEAD = { format: 2, number: 7, base: 1, now: 1_800_000_000_000, digest: 0 };

const byKey = (facts) => Object.fromEntries(facts.map(({ kind, key, value }) => [`${kind} ${key}`, value]));

test('reports that give the same properties are stored as one run', () => {
  const facts = [
    { kind: 'report', key: 'a', value: [HEAD.now, 'id', 'a', 'temp', -18.5] },
    { kind: 'report', key: 'b', value: [HEAD.now - 3, 'id', 'b', 'temp', ['i', '4']] },
    { kind: 'report', key: 'c', value: [HEAD.now, 'id', 'c', 'door', true] },
    { kind: 'report', key: 'd', value: undefined },
    { kind: 'mark', key: 'a', value: [1] },
  ];
  const stored =
    '[[["id","temp"],1800000000000,"a",0,"a",-18.5,"b",-3,"b",["i","4"]],' +
    '[["id","door"],1800000000000,"c",0,"c",true],["report","d"],["mark","a",[1]]]';
  expect(encodeFacts(facts)).toBe(stored);
  expect(decodeCommit(encodeCommit(HEAD, stored))).toEqual({ ...HEAD, facts });
});

test('any facts come back from a commit record as they were, compressed or not', () => {
  const json = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));
  const properties = fc
    .subarray(['id', 'temp', 'door'])
    .chain((names) => fc.tuple(...names.flatMap((name) => [fc.constant(name), json])));
  const report = fc.tuple(fc.integer({ min: 0, max: 8.64e15 }), properties).map(([at, rest]) => [at, ...rest]);
  const factOf = (kind, value) =>
    fc.record({ kind: fc.constant(kind), key: fc.string(), value: fc.option(value, { nil: undefined }) });
  const lists = fc.uniqueArray(fc.oneof(factOf('report', report), factOf('row', json)), {
    selector: ({ key }) => key,
    maxLength: 60,
    size: 'max',
  });
  const property = fc.property(lists, (facts) => {
    const back = decodeCommit(encodeCommit(HEAD, encodeFacts(facts))).facts;
    expect(back).toHaveLength(facts.length);
    expect(byKey(back)).toStrictEqual(byKey(facts));
  });
  fc.assert(property, { seed: 17, numRuns: 200 });
});
