import { expect, test } from 'vitest';
import { InputError } from '../../../drivers/sdk/index.js';
import { LIMITS } from '../../../gateway/engine/limits.js';
import { at, freezer, link, node, remove, Site } from './support/site.js';

const cyclic: unknown[] = [];
cyclic.push(cyclic);
const manyProperties = (count: number, prefix = 'p') =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`${prefix}${i}`, i]));

test('insert replaces the properties, update merges them, and labels stay unless given', () => {
  const site = new Site([]);
  site.send('12:00', freezer('a', 1, { door: true, since: new Date(0), doors: 2n }), link('a', 'IN', 'back'));
  site.send('12:01', { op: 'update', id: 'a', properties: { door: null, temp: undefined, tags: ['x'] } });
  site.restart();
  expect(site.engine.element('s', 'a')).toEqual({
    id: 'a',
    labels: ['Freezer'],
    properties: { id: 'a', temp: 1, since: new Date(0), doors: 2n, tags: ['x'] },
  });
  site.send('12:02', { op: 'insert', id: 'a', properties: { temp: 2 } }, remove('unknown'));
  expect(site.engine.element('s', 'a')).toEqual({ id: 'a', labels: ['Freezer'], properties: { temp: 2 } });
  expect(site.engine.element('s', 'a-back')).toEqual({
    id: 'a-back',
    labels: ['IN'],
    properties: {},
    from: 'a',
    to: 'back',
  });
  expect([site.engine.sourceIds(), site.engine.elementIds('s').sort()]).toEqual([['s'], ['a', 'a-back']]);
  site.send('12:03', remove('a'), remove('a-back'));
  expect(site.engine.sourceIds()).toEqual([]);
});

test('a driver may reuse the objects that it has sent', () => {
  const site = new Site([]);
  const change = node('Freezer', 'a', { faults: ['temp'] });
  site.send('12:00', change);
  change.labels![0] = 'Door';
  (change.properties!.faults as string[]).pop();
  expect(site.engine.element('s', 'a')).toMatchObject({ labels: ['Freezer'], properties: { faults: ['temp'] } });
});

test('a node may become a relationship once it is deleted', () => {
  const site = new Site('MATCH (f) OPTIONAL MATCH (f)-[r]->() RETURN f.id AS id, type(r) AS type');
  site.send('12:00', freezer('a', 0), freezer('b', 0));
  site.send('12:01', remove('b'), link('a', 'FEEDS', 'a', 'b'));
  expect(site.rows).toEqual([{ id: 'a', type: 'FEEDS' }]);
});

test.each([
  ['no object', null, /must be an object/],
  ['an unknown op', { op: 'upsert', id: 'b' }, /"b": op must be/],
  ['a number for an id', { op: 'update', id: 7 }, /id must be text/],
  ['a long id', freezer('b'.repeat(2000), 0), /at most 1,024/],
  ['text for labels', { op: 'update', id: 'b', labels: 'Freezer' }, /labels must be a list/],
  ['a label that is not text', { op: 'update', id: 'b', labels: [null] }, /label must be text/],
  ['a Map for properties', { op: 'update', id: 'b', properties: new Map() }, /plain object/],
  ['an invalid Date', freezer('b', new Date('soon')), /"b": property temp: .*Date/],
  ['undefined in a list', freezer('b', [undefined]), /property temp/],
  ['a function', freezer('b', () => 1), /property temp/],
  ['an Integer past 64 bits', freezer('b', 2n ** 64n), /property temp/],
  ['a list that holds itself', freezer('b', cyclic), /nested/],
  ['a huge text', freezer('b', 'x'.repeat(200_000)), /100,000 characters/],
  ['too many properties', node('Freezer', 'b', manyProperties(1001)), /1,000 properties/],
  ['from without to', { op: 'update', id: 'b', labels: ['IN'], from: 'a' }, /both from and to/],
  ['a relationship without a type', { op: 'update', id: 'b', from: 'a', to: 'a' }, /exactly one label/],
  ["a relationship with a node's id", link('a', 'IN', 'a', 'a'), /it is a node/],
])('%s is refused before anything changes or any timer fires', (_, change, message) => {
  const site = new Site('MATCH (f:Freezer) WHERE drasi.trueFor(f.temp > 32, 1000) RETURN f.temp AS temp');
  site.send('12:00', freezer('a', 35));
  const send = () => site.engine.apply('s', [freezer('a', 0), change], at('13:00'));
  expect(send).toThrow(InputError);
  expect(send).toThrow(message);
  expect(site.engine.takeFacts()).toEqual({ facts: [], queued: [], dequeued: [] });
  expect(site.wait('12:01')).toMatchObject([{ results: [{ type: 'ADD', data: { temp: 35 } }] }]);
});

test('endless new property names do not pile up as report times', () => {
  const site = new Site([]);
  for (let round = 0; round < 20; round++) {
    site.send(at('12:00') + round, { op: 'insert', id: 'a', properties: manyProperties(400, `round${round}`) });
  }
  const [, , , earlier = []] = JSON.parse(site.disk.facts.get('element ["s","a"]')!);
  expect(earlier.length / 2).toBeLessThanOrEqual(LIMITS.propertiesPerElement);
});
