import { expect, test } from 'vitest';
import { Routes } from '../../../drivers/mqtt/routes.js';
import { TopicPattern } from '../../../drivers/mqtt/topic-pattern.js';

const mappingOf = (name) => ({ name, addressOf: (captures) => ({ id: [...captures.values()].join() }) });
const routes = new Routes([
  { pattern: new TopicPattern('f/{id}', ['f/bridge']), mapping: mappingOf('freezer') },
  { pattern: new TopicPattern('{room}/a'), mapping: mappingOf('room') },
]);
const listed = (match) => (match ? [`${match.mapping.name} ${match.id}`, ...listed(match.next)] : []);

function found(topic) {
  const first = routes.match(topic);
  return typeof first === 'object' ? listed(first) : first;
}

test.each([
  ['f/a', ['freezer a', 'room f']],
  ['f/b', ['freezer b']],
  ['f/bridge', 'ignored'],
  ['g/b', undefined],
  [`f/${'x'.repeat(300)}`, [`freezer ${'x'.repeat(300)}`]],
])('%.12s has the same mappings the first time and the second', (topic, expected) => {
  expect([found(topic), found(topic)]).toEqual([expected, expected]);
});

test('a sender that makes up topics is not remembered for ever', () => {
  const first = routes.match('f/first');
  expect(routes.match('f/first')).toBe(first);
  for (let n = 0; n < 10_000; n++) routes.match(`f/${n}`);
  expect(routes.match('f/first')).not.toBe(first);
  expect(found('f/first')).toEqual(['freezer first']);
});
