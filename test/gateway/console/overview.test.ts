import { expect, test } from 'vitest';
import { consoleSite, TOO_WARM } from '../../support/console.js';
import { MINUTE, NOON } from '../../support/gateway.js';

const vaccines = async (site) => (await site.overview()).freezers.shown.find(({ id }) => id === 'vaccines');

const SILENT = {
  id: 'silent',
  query: `MATCH (f:Freezer) WITH f, watch.reportedAt(f, 'temp') + duration({minutes: 30}) AS due
          WHERE drasi.trueLater(datetime.realtime() >= due, due) RETURN f.id AS id`,
};

test("a freezer's age is that of its last good temperature, whatever else it has reported since", async () => {
  const site = await consoleSite();
  expect(await vaccines(site)).toMatchObject({ name: 'Vaccines', reading: 'none', low: 2, high: 8, unit: 'C' });
  await site.report('vaccines', { temp: 0 });
  site.clock.advance(30 * MINUTE);
  await site.report('vaccines', { door: true });
  expect(await vaccines(site)).toMatchObject({ temp: 0, reportedAt: NOON, reading: 'current', door: true });
  site.clock.advance(1);
  expect(await vaccines(site)).toMatchObject({ temp: 0, reading: 'stale' });
  await site.report('vaccines', { temp: 85 });
  expect(await vaccines(site)).toMatchObject({ temp: 0, reportedAt: NOON, reading: 'fault' });
});

test('it shows a wait on a condition at once, and a heartbeat only when the sensor is late', async () => {
  const site = await consoleSite({ queries: [TOO_WARM, SILENT] });
  await site.report('vaccines', { temp: 9 });
  await site.report('dairy', { temp: 4 });
  expect((await site.overview()).timers).toMatchObject({
    shown: [{ queryId: 'too-warm', freezer: 'vaccines', since: NOON, due: NOON + 15 * MINUTE }],
    total: 3,
  });
  site.clock.advance(21 * MINUTE);
  await site.report('vaccines', { temp: 9 });
  expect(await site.overview()).toMatchObject({
    timers: { shown: [{ queryId: 'silent', freezer: 'dairy', due: NOON + 30 * MINUTE }] },
    results: [{ id: 'too-warm', shown: [{ id: 'vaccines' }], total: 1 }],
  });
});

test('watching writes nothing', async () => {
  const site = await consoleSite();
  await site.report('vaccines', { temp: 9 });
  const commits = async () => (await site.overview()).status.store.commits;
  const before = await commits();
  await site.call('/metrics');
  expect([await commits(), await commits()]).toEqual([before, before]);
});

test('its size is bounded on a large site, and it says how much is left off', async () => {
  const nodes = Array.from({ length: 600 }, (_, n) => ({
    label: 'Freezer',
    id: `f${n}`,
    properties: { temp: 9, high: 8 },
  }));
  const all = { id: 'all', query: 'MATCH (f:Freezer) RETURN f.id AS id' };
  const site = await consoleSite({ sources: [{ id: 'site', kind: 'inventory', nodes }], queries: [TOO_WARM, all] });
  const { freezers, timers, results } = await site.overview();
  expect([freezers, timers, ...results].map(({ shown, total }) => `${shown.length} of ${total}`)).toEqual([
    '500 of 600',
    '100 of 600',
    '20 of 600',
  ]);
});

test("the pack's silence is counted down to its full time, and only in its last third", async () => {
  const site = await consoleSite({ queries: [{ rule: 'sensor-silent' }] });
  await site.report('vaccines', { temp: 5 });
  const dues = [];
  for (const minutes of [14, 5, 2]) {
    site.clock.advance(minutes * MINUTE);
    dues.push(
      (await site.overview()).timers.shown.filter(({ freezer }) => freezer === 'vaccines').map(({ due }) => due),
    );
  }
  expect(dues).toEqual([[], [], [NOON + 30 * MINUTE]]);
});
