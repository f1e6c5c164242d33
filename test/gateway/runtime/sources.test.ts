import { expect, test } from 'vitest';
import { InputError } from '../../../gateway/index.js';
import { freezer, MINUTE, NOON, Probes, Recorder, startGateway, TEMPS, WARM } from '../../support/gateway.js';
import { scratch } from '../../support/scratch.js';

const commitsOf = (gateway) => gateway.report().store.commits;
const turn = () => new Promise((resolve) => setImmediate(resolve));

test('a source resumes from its position, and its sequence goes on', async () => {
  const dataDir = scratch();
  const first = await startGateway({ dataDir });
  await first.probes.report('a', 1, { position: Uint8Array.of(7, 0) });
  await first.probes.report('a', 2);
  await first.gateway.stop();
  const { probes, gateway } = await startGateway({ dataDir });
  await probes.report('a', 3);
  expect([first.probes.starts, probes.starts]).toEqual([[undefined], [[7, 0]]]);
  expect(gateway.report().components).toMatchObject([{ status: 'running', sequence: 3 }]);
});

test('a source that cannot replay is given no position', async () => {
  const probes = Object.assign(new Probes(), { supportsReplay: false });
  const { gateway } = await startGateway({ sources: [probes] });
  await probes.report('a', 1, { position: Uint8Array.of(7) });
  await gateway.stopSource('probes');
  await expect(probes.report('a', 2)).rejects.toThrow('the source "probes" is not running');
  await gateway.startSource('probes');
  expect(probes.starts).toEqual([undefined, undefined]);
});

test('readings that arrive together share a commit, and a dip among them still resets the wait', async () => {
  const { gateway, probes, clock } = await startGateway({ dataDir: scratch(), at: NOON, queries: [WARM] });
  await probes.report('a', 35);
  clock.advance(30_000);
  const before = commitsOf(gateway);
  await Promise.all([30, 35, 36].map((temp) => probes.report('a', temp)));
  expect(commitsOf(gateway)).toBe(before + 1);
  clock.advance(15 * MINUTE - 1);
  expect(gateway.rows('warm')).toEqual([]);
});

test('a lazy reading is synced at once only if it starts a wait or adds a row, and else by the flush interval', async () => {
  const recorder = new Recorder(['temps']);
  const { gateway, probes, clock } = await startGateway({ at: NOON, queries: [WARM, TEMPS], reactions: [recorder] });
  const commitsFor = async (act) => {
    const before = commitsOf(gateway);
    await act();
    for (let n = 0; n < 3; n++) await turn();
    return commitsOf(gateway) - before;
  };
  const lazily = (temp) => commitsFor(() => probes.report('a', temp, { lazy: true }));
  expect([
    await lazily(0),
    await lazily(1),
    await lazily(35),
    await lazily(36),
    await lazily(0),
    await lazily(1),
  ]).toEqual([1, 0, 1, 0, 1, 0]);
  expect(recorder.sequences).toEqual([1, 2, 3, 4, 5]);
  expect([await commitsFor(() => clock.advance(9999)), await commitsFor(() => clock.advance(1))]).toEqual([0, 1]);
  expect(recorder.sequences).toHaveLength(6);
});

test('an idle gateway writes its clock once a minute', async () => {
  const { gateway, clock } = await startGateway({ at: NOON });
  const before = commitsOf(gateway);
  for (let second = 0; second < 185; second++) {
    clock.advance(1000);
    await turn();
  }
  expect(commitsOf(gateway) - before).toBe(3);
});

test('a snapshot is committed before it is given', async () => {
  const { gateway, probes } = await startGateway({ dataDir: scratch(), at: NOON, queries: [TEMPS] });
  await probes.report('a', 0);
  await probes.report('a', 1, { lazy: true });
  const before = commitsOf(gateway);
  expect(await gateway.snapshot('temps')).toMatchObject({ sequence: 2, rows: [{ data: { temp: 1 } }] });
  await gateway.snapshot('temps');
  expect(commitsOf(gateway)).toBe(before + 1);
});

test('a malformed transaction is refused whole, and the source goes on', async () => {
  const { gateway, probes } = await startGateway({ queries: [TEMPS] });
  await expect(probes.dispatch([freezer('a', 1), { op: 'upsert', id: 'b' }])).rejects.toThrow(InputError);
  await expect(probes.report('a', 1, { into: 'nowhere' })).rejects.toThrow('there is no source "nowhere"');
  await probes.report('c', 3);
  expect(gateway.rows('temps')).toEqual([{ id: 'c', temp: 3 }]);
});

test('a source that never waits is refused past the limit', async () => {
  const { probes } = await startGateway();
  for (let n = 0; n < 100_000; n++) void probes.dispatch([]);
  await expect(probes.dispatch([])).rejects.toThrow('more than 100000 transactions wait for one commit');
  await turn();
  await probes.dispatch([]);
});

test('a bootstrap deletes what the source no longer has, and disturbs no wait of what it has', async () => {
  const dataDir = scratch();
  const listing = (...changes) =>
    Object.assign(new Probes(), {
      async *bootstrap() {
        yield* changes;
      },
    });
  const first = await startGateway({
    dataDir,
    at: NOON,
    sources: [listing(freezer('a', 35), freezer('b', 35))],
    queries: [WARM],
  });
  await first.gateway.stop();
  const { gateway, clock } = await startGateway({
    dataDir,
    at: NOON + MINUTE,
    sources: [listing(freezer('a', 36))],
    queries: [WARM],
  });
  clock.advance(14 * MINUTE);
  expect(gateway.rows('warm')).toEqual([{ id: 'a' }]);
});

test('a live change wins over the bootstrap that it overtakes, and a broken bootstrap is taken again', async () => {
  let attempts = 0;
  const probes = Object.assign(new Probes(), {
    async *bootstrap() {
      yield freezer('a', 1);
      await probes.report('a', 2, { position: Uint8Array.of(9) });
      if (++attempts === 1) throw new Error('the link dropped');
      yield freezer('b', 3);
    },
  });
  const { gateway } = await startGateway({ sources: [probes], queries: [TEMPS] });
  await expect.poll(() => probes.status).toBe('running');
  expect(gateway.rows('temps')).toEqual([
    { id: 'a', temp: 2 },
    { id: 'b', temp: 3 },
  ]);
  await gateway.stopSource('probes');
  await gateway.startSource('probes');
  expect([attempts, probes.starts]).toEqual([2, [undefined, undefined, [9]]]);
});

test('a failing source is retried with back-off for ever, logged once, and disturbs no other', async () => {
  const calls = [];
  const broken = Object.assign(new Probes({ id: 'broken' }), {
    async onStart() {
      if (calls.push('start') < 40) throw new Error('no such port');
    },
    onStop: async () => void calls.push('stop'),
  });
  const { gateway, probes, clock, log } = await startGateway({
    at: NOON,
    sources: [new Probes(), broken],
    queries: [TEMPS],
  });
  await probes.report('a', 1);
  expect(gateway.report().components[1]).toMatchObject({ status: 'error', reason: 'no such port' });
  while (broken.status !== 'running') {
    clock.advance(1000);
    await turn();
  }
  expect(calls.slice(0, 3)).toEqual(['start', 'stop', 'start']);
  expect(clock.monotonicMs()).toBeGreaterThan(200_000);
  expect(log.lines).toEqual(['error: broken: no such port', 'info: broken: running again']);
  expect(gateway.report().components[1].lastError.message).toBe('no such port');
});

test('a source that does not start by itself waits to be started', async () => {
  const { gateway, probes } = await startGateway({ sources: [new Probes({ autoStart: false })] });
  expect(probes.status).toBe('stopped');
  await gateway.startSource('probes');
  expect(probes.status).toBe('running');
  await expect(gateway.startSource('prboes')).rejects.toThrow('there is no source "prboes"; did you mean "probes"?');
});

test('a source whose start never ends holds up neither the start nor the stop', async () => {
  const stuck = Object.assign(new Probes({ id: 'stuck' }), { onStart: () => new Promise(() => {}) });
  const { gateway, probes } = await startGateway({ sources: [new Probes(), stuck] });
  expect([probes.status, stuck.status]).toEqual(['running', 'starting']);
  await gateway.stop();
  expect([probes.status, stuck.status]).toEqual(['stopped', 'stopped']);
});
