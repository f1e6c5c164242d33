import { expect, test } from 'vitest';
import { LevelReactionBase, RetryAfterError } from '../../../gateway/index.js';
import { MINUTE, NOON, Probes, Recorder, startGateway, TEMPS, WARM } from '../../support/gateway.js';
import { scratch } from '../../support/scratch.js';

const SMALL = { ...TEMPS, outboxCapacity: 3 };
const RESETTING = { recoveryPolicy: 'autoReset', needsSnapshotOnFreshStart: true };
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

class Relay extends LevelReactionBase {
  typeName = 'relay';
  levels = [];
  async setLevel(active) {
    this.levels.push(active);
  }
}

/** The reaction hears result 1, and is away for results 2 to 6 and a restart. The outbox keeps three. */
async function afterGap(flags) {
  const dataDir = scratch();
  const recorder = new Recorder(['temps'], flags);
  const first = await startGateway({ dataDir, at: NOON, queries: [SMALL], reactions: [recorder] });
  await first.probes.report('a', 1);
  await expect.poll(() => recorder.sequences).toEqual([1]);
  await first.gateway.stopReaction('recorder');
  for (const temp of [2, 3, 4, 5, 6]) await first.probes.report('a', temp);
  await first.gateway.stop();
  recorder.heard = [];
  return { recorder, ...(await startGateway({ dataDir, at: NOON + MINUTE, queries: [SMALL], reactions: [recorder] })) };
}

test('strict stops at a gap, says how much is lost, and goes on when it is reset', async () => {
  const { recorder, gateway } = await afterGap({});
  await expect.poll(() => recorder.status).toBe('error');
  expect(gateway.report().components[1]).toMatchObject({
    reason: expect.stringContaining('2 results of "temps"'),
    backlog: 5,
  });
  expect(recorder.heard).toEqual([]);
  await gateway.resetReaction('recorder');
  await expect.poll(() => recorder.sequences).toEqual([1, 4, 5, 6]);
  expect([recorder.heard[0], recorder.status]).toEqual(['gap of 2', 'running']);
});

test('autoSkipGap goes on from the oldest result kept', async () => {
  const { recorder, log } = await afterGap({ recoveryPolicy: 'autoSkipGap' });
  await expect.poll(() => recorder.sequences).toEqual([1, 4, 5, 6]);
  expect(log.lines.join()).toContain('warn: recorder: 2 results of "temps" left the outbox undelivered');
});

test('autoReset goes on from a snapshot', async () => {
  const { recorder, probes } = await afterGap(RESETTING);
  await expect.poll(() => recorder.heard).toEqual(['reset after 5: a 6']);
  await probes.report('a', 7);
  await expect.poll(() => recorder.sequences).toEqual([1, 7]);
});

test('a peer that is away from the first day gets its snapshot as it was, and everything since', async () => {
  const dataDir = scratch();
  const before = await startGateway({ dataDir, at: NOON, queries: [TEMPS] });
  await before.probes.report('a', 1);
  await before.gateway.stop();
  const away = new Recorder(['temps'], { ...RESETTING, failure: new Error('away') });
  const first = await startGateway({ dataDir, at: NOON + MINUTE, queries: [TEMPS], reactions: [away] });
  await first.probes.report('a', 2);
  await first.gateway.stop();
  const back = new Recorder(['temps'], RESETTING);
  await startGateway({ dataDir, at: NOON + 2 * MINUTE, queries: [TEMPS], reactions: [back] });
  await expect.poll(() => back.heard).toEqual(['snapshot: a 1', '12:01 UPDATE a 2']);
});

test('the first row of a new query reaches a new reaction once: in its snapshot, or else as a result', async () => {
  const reactions = [new Recorder(['count']), new Recorder(['count'], { id: 'other', ...RESETTING })];
  const { probes } = await startGateway({
    at: NOON,
    queries: [{ id: 'count', query: 'MATCH (f) RETURN count(f)' }],
    reactions,
  });
  await probes.report('a', 1);
  await expect
    .poll(() => reactions.map(({ heard }) => heard))
    .toEqual([
      ['12:00 ADD 0', '12:00 UPDATE 1'],
      ['snapshot: 0', '12:00 UPDATE 1'],
    ]);
});

test('a long backlog is read back from disk in order, in batches, and made by the start that made it', async () => {
  const dataDir = scratch();
  const queries = [{ ...TEMPS, outboxCapacity: 10_000 }];
  const first = await startGateway({ dataDir, queries, reactions: [new Recorder(['temps'], { autoStart: false })] });
  await Promise.all(upTo(3500).map((temp) => first.probes.report('a', temp)));
  await first.gateway.stop();
  const batches = [];
  const reaction = new Recorder(['temps'], {
    batchSize: 400,
    handleBatch: async (results) => void batches.push(results),
  });
  await (await startGateway({ dataDir, queries, reactions: [reaction] })).probes.report('a', 3501);
  await expect.poll(() => batches.flat().map(({ results }) => results[0].data.temp)).toEqual(upTo(3501));
  expect(Math.max(...batches.map(({ length }) => length))).toBe(400);
  expect(new Set(batches.flat().map(({ origin }) => origin)).size).toBe(2);
});

test('a burst past the capacity is no gap for a reaction that keeps up', async () => {
  const recorder = new Recorder(['temps']);
  const { probes } = await startGateway({ queries: [SMALL], reactions: [recorder] });
  await Promise.all(upTo(2500).map((temp) => probes.report('a', temp)));
  await probes.report('a', 0);
  await expect.poll(() => recorder.sequences).toEqual(upTo(2501));
});

test('a failing or hanging reaction delays no other, and skips nothing', async () => {
  const failing = new Recorder(['temps'], { id: 'failing', failure: new Error('peer is away') });
  const hanging = new Recorder(['temps'], { id: 'hanging', handle: () => new Promise(() => {}) });
  const healthy = new Recorder(['temps']);
  const { probes, gateway } = await startGateway({ queries: [TEMPS], reactions: [failing, hanging, healthy] });
  for (const temp of upTo(3)) await probes.report('a', temp);
  await expect.poll(() => healthy.sequences).toEqual(upTo(3));
  expect(gateway.report().components[1]).toMatchObject({ status: 'error', reason: 'peer is away', backlog: 3 });
  failing.failure = undefined;
  await expect.poll(() => [failing.sequences, failing.status]).toEqual([upTo(3), 'running']);
});

test("a peer's Retry-After is waited for", async () => {
  const recorder = new Recorder(['temps'], { failure: new RetryAfterError('busy', 2 * MINUTE) });
  const { probes, clock } = await startGateway({ at: NOON, queries: [TEMPS], reactions: [recorder] });
  await probes.report('a', 1);
  await expect.poll(() => recorder.status).toBe('error');
  recorder.failure = undefined;
  clock.advance(2 * MINUTE - 1);
  await probes.report('a', 2);
  expect(recorder.calls).toBe(1);
  clock.advance(1);
  await expect.poll(() => recorder.sequences).toEqual([1, 2]);
});

test('a reaction that edits its result edits no one else’s', async () => {
  const meddler = new Recorder(['temps'], {
    id: 'meddler',
    handle: async ({ results }) => void Object.assign(results[0].data, { temp: 99 }),
  });
  const recorder = new Recorder(['temps']);
  const { probes, gateway } = await startGateway({ at: NOON, queries: [TEMPS], reactions: [meddler, recorder] });
  await probes.report('a', 1);
  await probes.dispatch({ op: 'delete', id: 'a' });
  await expect.poll(() => recorder.heard).toEqual(['12:00 ADD a 1', '12:00 DELETE a 1']);
  expect(gateway.rows('temps')).toEqual([]);
});

test('a level reaction is set from the recovered state, with no pulse and no backlog', async () => {
  const dataDir = scratch();
  const relay = new Relay({ id: 'relay', queries: ['warm'] });
  const first = await startGateway({ dataDir, at: NOON, queries: [WARM], reactions: [relay] });
  await first.probes.report('a', 35);
  await first.gateway.stop();
  const { probes } = await startGateway({ dataDir, at: NOON + 20 * MINUTE, queries: [WARM], reactions: [relay] });
  expect(relay.levels).toEqual([false, true]);
  await probes.report('a', 36);
  await probes.report('a', 0);
  await expect.poll(() => relay.levels).toEqual([false, true, false]);
});

test('reconfiguring restarts only what is new, and keeps the timers of an unedited query', async () => {
  const [kept, added] = [new Recorder(['warm']), new Recorder(['temps'], { id: 'added' })];
  const { gateway, probes, clock } = await startGateway({ at: NOON, queries: [WARM], reactions: [kept] });
  await probes.report('a', 35);
  clock.advance(10 * MINUTE);
  const broken = { sources: [probes], queries: [WARM, { id: 'temps', query: 'MATCH (f RETURN f' }], reactions: [] };
  await expect(gateway.reconfigure(broken)).rejects.toMatchObject({ name: 'QueryError', line: 1 });
  await gateway.reconfigure({ sources: [probes], queries: [WARM, TEMPS], reactions: [kept, added] });
  clock.advance(5 * MINUTE);
  await expect.poll(() => [kept.heard, added.heard]).toEqual([['12:15 ADD a'], ['12:10 ADD a 35']]);
  expect(probes.starts).toHaveLength(1);
});

test('a wait that an edit brings forward fires at its new time', async () => {
  const { gateway, probes, clock } = await startGateway({ at: NOON, queries: [WARM] });
  await probes.report('a', 35);
  const query = WARM.query.replace('minutes: 15', 'milliseconds: 30');
  await gateway.reconfigure({ sources: [probes], queries: [{ id: 'warm', query }], reactions: [] });
  clock.advance(30);
  expect(gateway.rows('warm')).toEqual([{ id: 'a' }]);
});

test.each([
  [{ reactions: [new Recorder(['temps'], { isDurable: true })] }, /durable, so the gateway needs a data directory/],
  [{ reactions: [new Recorder(['temps'], { recoveryPolicy: 'autoReset' })] }, /must set needsSnapshotOnFreshStart/],
  [{ reactions: [new Recorder(['temps'], { ...RESETTING, recoveryPolicy: 'autoSkipGap' })] }, /cannot skip a gap/],
  [{ reactions: [new Recorder(['temps'], { recoveryPolicy: 'skip' })] }, /none of strict, autoReset, autoSkipGap/],
  [{ reactions: [new Recorder(['tmeps'])] }, /unknown query, "tmeps"; did you mean "temps"/],
  [{ reactions: [new Recorder([])] }, /has no queries/],
  [{ sources: [new Probes(), new Probes()] }, /more than one source has the id "probes"/],
  [{ queries: [{ ...TEMPS, sources: ['wifi'] }] }, /unknown source, "wifi"/],
  [{ queries: [{ ...TEMPS, outboxCapacity: 0 }] }, /outbox capacity/],
])('impossible settings are refused: %#', async (settings, message) => {
  await expect(startGateway({ queries: [TEMPS], ...settings })).rejects.toThrow(message);
});
