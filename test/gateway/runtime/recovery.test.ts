import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from '../../../gateway/index.js';
import { freezer, MINUTE, NOON, Probes, Recorder, startGateway, TEMPS, WARM } from '../../support/gateway.js';
import { scratch } from '../../support/scratch.js';

const SILENT = {
  id: 'silent',
  query:
    'MATCH (f:Freezer) WHERE drasi.trueLater(true, drasi.changeDateTime(f) + duration({minutes: 20})) RETURN f.id AS id',
};

/** A site that can be started again and again on one folder, with one recorder for all of its runs. */
function restartable(defaults = [WARM]) {
  const dataDir = scratch();
  const recorder = new Recorder(defaults.map(({ id }) => id));
  let latest;
  const start = async (at, queries = defaults, more = {}) => {
    await latest?.gateway.stop();
    latest = await startGateway({ dataDir, at, queries, reactions: [recorder], ...more });
    return latest;
  };
  return { start, recorder };
}

test('a restart ten minutes into the wait fires once, at minute 15', async () => {
  const { start, recorder } = restartable();
  await (await start(NOON)).probes.report('a', 35);
  const { clock, gateway } = await start(NOON + 10 * MINUTE);
  clock.advance(5 * MINUTE - 1);
  expect(gateway.rows('warm')).toEqual([]);
  clock.advance(1);
  await expect.poll(() => recorder.heard).toEqual(['12:15 ADD a']);
  await (await start(NOON + 30 * MINUTE)).probes.report('a', 0);
  await expect.poll(() => recorder.heard).toEqual(['12:15 ADD a', '12:30 DELETE a']);
  expect(recorder.sequences).toEqual([1, 2]);
});

test('waits that ran out during an outage fire in due order, with their due times, before any new reading', async () => {
  const { start, recorder } = restartable([WARM, SILENT]);
  const { probes, clock } = await start(NOON);
  await probes.report('a', 35);
  clock.advance(7 * MINUTE);
  await probes.report('b', 35);
  const eager = Object.assign(new Probes(), { onStart: () => eager.report('a', 0) });
  await start(NOON + 60 * MINUTE, undefined, { sources: [eager] });
  await expect
    .poll(() => recorder.heard)
    .toEqual(['12:15 ADD a', '12:20 ADD a', '12:22 ADD b', '12:27 ADD b', '13:00 DELETE a', '13:00 DELETE a']);
});

test('a query that is reformatted and returns more keeps its running wait', async () => {
  const { start, recorder } = restartable();
  await (await start(NOON)).probes.report('a', 35);
  const query =
    'MATCH (f:Freezer)\nWHERE drasi.trueFor( f.temp>32, duration({minutes: 20}) )\nRETURN f.id AS id, f.temp AS temp';
  (await start(NOON + 10 * MINUTE, [{ id: 'warm', query }])).clock.advance(10 * MINUTE);
  await expect.poll(() => recorder.heard).toEqual(['12:20 ADD a 35']);
});

test('the elements of a source that is no longer there go, and raise no overdue alarm', async () => {
  const { start } = restartable();
  await (await start(NOON)).probes.report('a', 35);
  const { gateway, log } = await start(NOON + 60 * MINUTE, undefined, { sources: [new Probes({ id: 'other' })] });
  expect(gateway.report().queries).toMatchObject([{ sequence: 0, rows: 0 }]);
  expect(log.lines).toContain('warn: the source "probes" is no longer configured, so its elements (1) are deleted');
});

test('a query that is removed and added again starts from nothing', async () => {
  const { start, recorder } = restartable([TEMPS]);
  const { probes } = await start(NOON);
  await probes.report('a', 1);
  await probes.report('a', 2);
  await expect.poll(() => recorder.sequences).toEqual([1, 2]);
  await start(NOON + MINUTE, [], { reactions: [] });
  await start(NOON + 2 * MINUTE);
  await expect.poll(() => recorder.sequences).toEqual([1, 2, 1]);
  expect(recorder.results.at(-1).results).toMatchObject([{ type: 'ADD', data: { temp: 2 } }]);
});

test.each([30 * 86_400_000, -60 * MINUTE])(
  'a clock step of %d ms neither shortens nor stretches a wait',
  async (stepMs) => {
    const { start, recorder } = restartable([WARM, SILENT]);
    const { probes, clock, gateway } = await start(NOON);
    await probes.report('a', 35);
    clock.advance(5 * MINUTE);
    clock.step(stepMs);
    clock.advance(10 * MINUTE - 1);
    expect([gateway.rows('warm'), gateway.rows('silent')]).toEqual([[], []]);
    clock.advance(1);
    await expect
      .poll(() => recorder.results.map(({ timestamp }) => Date.parse(timestamp)))
      .toEqual([NOON + 15 * MINUTE + stepMs]);
  },
);

test('an alarm that stands is not disturbed by a step back, nor by a restart after it', async () => {
  const { start, recorder } = restartable();
  const { probes, clock } = await start(NOON);
  await probes.report('a', 35);
  clock.advance(16 * MINUTE);
  clock.step(-60 * MINUTE);
  clock.advance(1000);
  const { gateway } = await start(NOON - 40 * MINUTE);
  expect(gateway.rows('warm')).toEqual([{ id: 'a' }]);
  expect(gateway.report()).toMatchObject({ clockBehindMs: 0, queries: [{ sequence: 1 }] });
  await expect.poll(() => recorder.heard).toEqual(['12:15 ADD a']);
});

test('a source that answers a clock step with a malformed change fails alone', async () => {
  const onTick = (at) => ({ changes: at > NOON + MINUTE ? [{ op: 'nonsense' }] : [] });
  const broken = Object.assign(new Probes({ id: 'broken' }), { onTick });
  const { probes, clock, gateway } = await startGateway({ at: NOON, sources: [new Probes(), broken], queries: [WARM] });
  await probes.report('a', 35);
  clock.step(60 * MINUTE);
  clock.advance(1000);
  await expect.poll(() => broken.status).toBe('error');
  expect(gateway.rows('warm')).toEqual([]);
  clock.advance(15 * MINUTE);
  expect(gateway.rows('warm')).toEqual([{ id: 'a' }]);
});

test('booted in the past, time resumes from the checkpoint until NTP reveals the outage', async () => {
  const { start } = restartable();
  const first = await start(NOON);
  await first.probes.report('before', 35);
  first.clock.advance(5 * MINUTE);
  const { probes, clock, gateway, log } = await start(0);
  expect(gateway.report()).toMatchObject({
    startedAt: NOON + 5 * MINUTE + 1,
    lastRun: { endedAt: NOON + 5 * MINUTE, clean: true },
  });
  expect(log.lines.join()).toMatch(/wall clock is .* behind/);
  await probes.report('after', 35);
  clock.step(NOON + 120 * MINUTE);
  clock.advance(1000);
  expect(gateway.rows('warm')).toEqual([{ id: 'before' }]);
  clock.advance(15 * MINUTE - 1001);
  expect(gateway.rows('warm')).toHaveLength(1);
  clock.advance(1);
  expect(gateway.rows('warm')).toHaveLength(2);
});

test('a restart from LevelDB after any commit changes no later result', async () => {
  const grouped = {
    id: 'grouped',
    query: `MATCH (f:Freezer) WHERE watch.latch(f.temp > 32, f.temp < 30) WITH count(f) AS warm
            WHERE drasi.trueFor(warm >= 2, duration({minutes: 10})) RETURN warm`,
  };
  const queries = [WARM, SILENT, TEMPS, grouped];
  const step = fc.record({
    minutes: fc.integer({ min: 1, max: 12 }),
    id: fc.constantFrom('a', 'b', 'c'),
    temp: fc.constantFrom(20, 31, 35, 36, undefined),
    restart: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 14 }), async (steps) => {
    const model = new Engine({ now: NOON });
    const expected = queries.flatMap((query) => model.addQuery(query));
    const { start, recorder } = restartable(queries);
    let now = NOON;
    let run = await start(now);
    for (const { minutes, id, temp, restart } of steps) {
      now += minutes * MINUTE;
      if (restart) run = await start(now);
      else run.clock.advance(minutes * MINUTE);
      const change = temp === undefined ? { op: 'delete', id } : freezer(id, temp);
      await run.probes.dispatch(change);
      expected.push(...model.apply('probes', [change], now));
    }
    await expect.poll(() => recorder.results.length, { interval: 2 }).toBe(expected.length);
    await run.gateway.stop();
    const byQuery = (results) =>
      Object.fromEntries(
        queries.map(({ id }) => [id, results.filter(({ queryId }) => queryId === id).map(comparable)]),
      );
    const comparable = ({ sequence, timestamp, results }) => [
      sequence,
      timestamp,
      results.toSorted((a, b) => a.rowId.localeCompare(b.rowId)),
    ];
    expect(byQuery(recorder.results)).toEqual(byQuery(expected));
  });
  await fc.assert(property, { seed: 7, numRuns: 15 });
});
