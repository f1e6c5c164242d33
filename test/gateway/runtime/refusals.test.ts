// The events of one result come in the order of their freezers' ids.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EventReactionBase, RefusedError } from '../../../gateway/index.js';
import { crashCopy } from '../../support/crash-copy.js';
import { freezer, MINUTE, NOON, startGateway, TEMPS } from '../../support/gateway.js';
import { scratch } from '../../support/scratch.js';

const lineOf = ({ type, data }) => (type === 'GAP' ? `GAP ${data.lost}` : `${type} ${data.id} ${data.temp}`);
const isBad = ({ data }) => String(data.id).includes('bad');
const named = (prefix, count) => Array.from({ length: count }, (_, index) => freezer(`${prefix}${index}`, 1));

/** A user's own reaction. Its peer refuses a whole request for one event that it `refuses`. */
class Peer extends EventReactionBase {
  typeName = 'peer';
  requests = 0;
  accepted = [];
  refuses = isBad;
  isDown = () => false;

  constructor({ only, queries = ['temps'], ...members } = {}) {
    super({ id: 'peer', queries }, only);
    Object.assign(this, members);
  }

  get heard() {
    return this.accepted.map(lineOf);
  }

  async send(events) {
    this.requests++;
    if (this.isDown(events)) throw new Error('no route');
    if (events.some(this.refuses)) throw new RefusedError('HTTP 400');
    this.accepted.push(...events);
  }
}

async function start(peer, { queries = [TEMPS], dataDir } = {}) {
  const site = await startGateway({ dataDir, at: NOON, queries, reactions: [peer] });
  const report = () => site.gateway.report().components.at(-1);
  /** For `poll`, where delivery waits for a back-off. */
  const later = (read) => () => {
    site.clock.advance(10_000);
    return read();
  };
  return { ...site, report, later, refusals: site.gateway.refusals('peer') };
}

test('a refused event is set aside only once a later one is accepted, and a GAP says so', async () => {
  const peer = new Peer();
  const { probes, report, refusals } = await start(peer);
  await probes.report('bad', 1);
  await expect.poll(report).toMatchObject({ status: 'error', backlog: 1, isBehind: true, refused: 0 });
  await probes.report('a', 2);
  await expect.poll(() => peer.heard).toEqual(['ADD a 2', 'GAP 1']);
  expect(peer.accepted[1]).toMatchObject({ sequence: 2, rowId: null, data: { snapshot: false, refused: true } });
  await expect.poll(report).toMatchObject({ status: 'running', backlog: 0, isBehind: false, refused: 1 });
  expect(refusals.list()).toMatchObject([{ queryId: 'temps', type: 'ADD', reason: 'HTTP 400', data: { id: 'bad' } }]);
});

test('the later event may be of another query', async () => {
  const count = { id: 'other', query: "MATCH (f:Freezer {id: 'a'}) RETURN f.id AS id, f.temp AS temp" };
  const onlyBad = { id: 'temps', query: "MATCH (f:Freezer {id: 'bad'}) RETURN f.id AS id, f.temp AS temp" };
  const peer = new Peer({ queries: ['temps', 'other'] });
  const { probes, report } = await start(peer, { queries: [onlyBad, count] });
  await probes.report('bad', 1);
  await probes.report('a', 2);
  await expect.poll(() => peer.accepted).toMatchObject([{ queryId: 'other' }, { queryId: 'temps', type: 'GAP' }]);
  await expect.poll(report).toMatchObject({ backlog: 0, refused: 1 });
});

test('a peer that refuses everything is asked once an event and then seldom, and loses nothing', async () => {
  const peer = new Peer({ refuses: () => true, countFitting: () => 1 });
  const { probes, clock, report, later } = await start(peer);
  await probes.dispatch(named('a', 300));
  await expect.poll(() => peer.requests).toBe(300);
  for (let second = 0; second < 600; second++) {
    clock.advance(1000);
    await new Promise(setImmediate);
  }
  expect(peer.requests - 300).toSatisfy((retries) => retries > 0 && retries <= 15);
  peer.refuses = () => false;
  const ids = named('a', 300).map(({ id }) => id);
  await expect.poll(later(() => peer.heard)).toEqual(ids.sort().map((id) => `ADD ${id} 1`));
  await expect.poll(report).toMatchObject({ status: 'running', backlog: 0, refused: 0 });
});

test('a peer that has been mended gets the held event before a new one', async () => {
  const peer = new Peer();
  const { probes, clock, report } = await start(peer);
  await probes.report('bad', 1);
  await expect.poll(() => report().status).toBe('error');
  clock.advance(1000);
  await expect.poll(() => peer.requests).toBe(2);
  peer.refuses = () => false;
  clock.advance(1500);
  await probes.report('a', 2);
  await expect.poll(() => peer.heard).toEqual(['ADD bad 1', 'ADD a 2']);
});

test('an event that is not sent does not count as accepted', async () => {
  const peer = new Peer({ only: ['ADD'] });
  const { probes, report } = await start(peer);
  for (const temp of [1, 2]) await probes.report('bad', temp);
  await probes.report('bad2', 1);
  await expect.poll(() => peer.requests).toBeGreaterThan(1);
  await expect.poll(report).toMatchObject({ status: 'error', backlog: 3, refused: 0 });
});

test('2,000 refused at once cost a request each, and the alarm behind them goes out', async () => {
  const peer = new Peer();
  const { probes, report } = await start(peer);
  await probes.dispatch(named('bad', 2000));
  await probes.report('a', 9);
  await expect.poll(() => peer.heard).toEqual(['ADD a 9', 'GAP 2000']);
  expect(report().refused).toBe(2000);
  expect(peer.requests).toBeLessThan(2020);
});

test('past 5,000 rows they are counted by query, and a resend is a whole snapshot', async () => {
  const peer = new Peer({ refuses: (event) => isBad(event) && event.type === 'ADD' });
  const { probes, refusals, report } = await start(peer);
  for (const wave of ['badA', 'badB', 'badC']) {
    await probes.dispatch(named(wave, 1700));
    await probes.report('a', wave);
  }
  await expect.poll(() => [report().refused, report().backlog, peer.accepted.at(-1).type]).toEqual([5100, 0, 'GAP']);
  expect(refusals.list()).toHaveLength(5001);
  peer.accepted = [];
  refusals.resend();
  await expect.poll(() => report().refused).toBe(0);
  expect(peer.accepted[0].data).toEqual({ lost: 100, snapshot: true });
  expect(peer.accepted.filter(({ type }) => type === 'SNAPSHOT')).toHaveLength(5101);
});

test('a resend tells of each row as it stands now, and what is refused again stays', async () => {
  const peer = new Peer();
  const { probes, refusals, report } = await start(peer);
  await probes.dispatch(named('bad', 3));
  await probes.report('bad0', 2);
  await probes.dispatch({ op: 'delete', id: 'bad1' });
  await probes.report('a', 0);
  await expect.poll(() => peer.heard).toEqual(['ADD a 0', 'GAP 5']);
  peer.refuses = ({ data }) => data.id === 'bad2';
  await probes.report('bad0', 3, { lazy: true });
  refusals.resend();
  await expect.poll(() => report().refused).toBe(1);
  expect(peer.heard.slice(2)).toEqual(['UPDATE bad0 3', 'SNAPSHOT bad0 3', 'DELETE bad1 1']);
  expect(await refusals.discard()).toMatchObject([{ data: { id: 'bad2' } }]);
  expect(report()).toMatchObject({ status: 'running', refused: 0 });
});

test('a refused SNAPSHOT is set aside, and a refused GAP about it makes no other', async () => {
  const dataDir = scratch();
  const before = await startGateway({ dataDir, at: NOON, queries: [TEMPS] });
  await before.probes.report('bad', 1);
  await before.gateway.stop();
  const peer = new Peer({ refuses: (event) => isBad(event) || event.type === 'GAP' });
  const { probes, refusals, report } = await start(peer, { dataDir });
  await expect.poll(report).toMatchObject({ status: 'error', isBehind: true });
  for (const temp of [1, 2]) {
    await probes.report('a', temp);
    await expect.poll(report).toMatchObject({ status: 'running', backlog: 0 });
  }
  expect([peer.heard, peer.requests]).toEqual([['ADD a 1', 'UPDATE a 2'], 4]);
  expect(refusals.list()).toMatchObject([{ type: 'SNAPSHOT', events: 1 }]);
});

test('held events that leave the outbox are told as a gap', async () => {
  const peer = new Peer({ refuses: () => true });
  const { probes, gateway } = await start(peer, { queries: [{ ...TEMPS, outboxCapacity: 2 }] });
  for (const temp of [1, 2, 3, 4, 5]) await probes.report('a', temp);
  await gateway.stopReaction('peer');
  peer.refuses = () => false;
  await gateway.startReaction('peer');
  await expect.poll(() => peer.heard).toEqual(['GAP 5', 'SNAPSHOT a 5']);
});

test('a cut in the middle of a result keeps what is set aside, held and owed, and repeats nothing', async () => {
  const [dataDir, copy] = [scratch(), scratch()];
  const gaps = [];
  const first = new Peer({ isDown: ([event]) => event.type === 'GAP' && gaps.push(event) });
  const { probes } = await start(first, { dataDir });
  await probes.dispatch([freezer('1bad', 1), freezer('2', 1), freezer('3bad', 1)]);
  await expect.poll(() => gaps).toHaveLength(1);
  crashCopy(dataDir, copy);

  const second = new Peer({ refuses: () => false });
  const { refusals } = await start(second, { dataDir: copy });
  await expect.poll(() => [first.heard, second.heard]).toEqual([['ADD 2 1'], ['GAP 1', 'ADD 3bad 1']]);
  expect(second.accepted[0]).toEqual(gaps[0]);
  expect(refusals.list()).toMatchObject([{ data: { id: '1bad' } }]);
});

test('with onRefusal: wait, nothing passes a refused event', async () => {
  const peer = new Peer({ onRefusal: 'wait' });
  const { probes, report, later } = await start(peer);
  await probes.dispatch([freezer('a', 1), freezer('bad', 1), freezer('c', 1)]);
  await expect.poll(later(() => peer.requests)).toBeGreaterThan(8);
  expect([peer.heard, report().refused]).toEqual([['ADD a 1'], 0]);
  peer.refuses = () => false;
  await expect.poll(later(() => peer.heard)).toEqual(['ADD a 1', 'ADD bad 1', 'ADD c 1']);
});

test('through outages and restarts, each event is accepted once and in order, or set aside and announced', async () => {
  const step = fc.record({ bad: fc.array(fc.boolean(), { minLength: 1, maxLength: 6 }), restarts: fc.boolean() });
  const property = fc.asyncProperty(
    fc.array(step),
    fc.uniqueArray(fc.nat(60)),
    fc.integer({ min: 1, max: 5 }),
    async (steps, outages, fitting) => {
      const peer = new Peer({ countFitting: () => fitting, isDown: () => outages.includes(peer.requests) });
      const { probes, gateway, clock, report, refusals } = await start(peer);
      const ids = [];
      for (const { bad, restarts } of [...steps, { bad: [false], restarts: false }]) {
        const fresh = bad.map((isRefused, index) => `${1000 + ids.length + index}${isRefused ? 'bad' : ''}`);
        ids.push(...fresh);
        await probes.dispatch(fresh.map((id) => freezer(id, 1)));
        if (restarts) await gateway.resetReaction('peer');
      }
      // A GAP may still be owed when the backlog is gone, so it must stay well for some turns.
      for (let wellTurns = 0; wellTurns < 10; ) {
        clock.advance(MINUTE);
        await new Promise(setImmediate);
        wellTurns = report().backlog === 0 && report().status === 'running' ? wellTurns + 1 : 0;
      }
      await gateway.stop();
      const ofType = (type) => peer.accepted.filter((event) => event.type === type).map(({ data }) => data);
      const bad = ids.filter((id) => id.endsWith('bad'));
      expect(ofType('ADD').map(({ id }) => id)).toEqual(ids.filter((id) => !bad.includes(id)));
      expect(refusals.list().map(({ data, events }) => [data.id, events])).toEqual(bad.map((id) => [id, 1]));
      expect(ofType('GAP').reduce((sum, { lost }) => sum + lost, 0)).toBe(bad.length);
    },
  );
  await fc.assert(property, { seed: 10, numRuns: 200 });
});
