import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Archive } from '../../dist/gateway/records/archive/archive.js';
import { Journal } from '../../dist/gateway/records/archive/journal.js';
import { HistoryBlocks } from '../../dist/gateway/records/history/history-blocks.js';
import { Track } from '../../dist/gateway/records/history/track.js';
import { KeptFacts } from '../../dist/gateway/runtime/kept-facts.js';
import { FactTable } from '../../dist/gateway/store/fact-table.js';
import { card } from '../faults/disk.js';
import { site } from '../support/site.js';
import { megabytes, report, round } from './measure.js';

const [SENSORS, DAYS, INCIDENTS_A_DAY] = [50, 1096, 10];
const [INTERVAL_MS, DAY_MS] = [300_000, 86_400_000];
const SETUP = { unit: 'C', low: -50, high: -15, offset: -0.3, calibrationDue: '2030-01-01' };

const iso = (ms) => new Date(ms).toISOString();

/** `record` writes readings that come at uneven times and are to 0.01 degrees, so that no figure repeats. */
function sensorsOn(dataDir) {
  mkdirSync(dataDir);
  const archive = new Archive(dataDir);
  const shelf = new HistoryBlocks(archive, new KeptFacts('history', new FactTable()));
  shelf.settle(false);
  const probes = Array.from({ length: SENSORS }, (_, n) => {
    const setup = { ...SETUP, name: `Freezer number ${n}`, certificate: `CAL-2025-${1000 + n}` };
    const options = { intervalMs: INTERVAL_MS, gapAfterMs: 900_000, setup };
    return {
      options,
      track: new Track({ label: 'Freezer', id: `freezer-${n}`, property: 'temp' }, options, shelf.put),
    };
  });
  const record = (fromMs, forMs, everyMs) => {
    for (const { track, options } of probes) {
      for (let ms = fromMs; ms < fromMs + forMs; ms += everyMs) {
        track.read(Math.round(-2200 + Math.random() * 400) / 100, ms + Math.floor(Math.random() * everyMs), options);
      }
    }
    return shelf.flush();
  };
  return { archive, record };
}

async function fill(dataDir, startMs) {
  const { archive, record } = sensorsOn(dataDir);
  const journal = new Journal(archive);
  for (let day = 0; day < DAYS; day++) {
    const dayMs = startMs + day * DAY_MS;
    await record(dayMs, DAY_MS, INTERVAL_MS / 2);
    await journal.append(
      Array.from({ length: INCIDENTS_A_DAY }, (_, n) =>
        entriesOf(day * INCIDENTS_A_DAY + n, dayMs + n * 3_600_000),
      ).flat(),
    );
    // As a running gateway does.
    await archive.seal('all');
  }
  await archive.close();
}

function entriesOf(number, atMs) {
  const [subject, at, endedAt] = [`freezer-${number % SENSORS}`, iso(atMs), iso(atMs + 600_000)];
  const alarm = {
    query: 'too-warm',
    alarm: 'too-warm',
    severity: 'warning',
    message: `${subject} is too warm`,
    peak: -9,
  };
  const times = { openedAt: at, onsetAt: at, alarmedAt: at };
  const opened = { id: String(number), subject, subjects: [subject], episodes: 1, ...alarm, ...times, active: true };
  const ended = { ...opened, active: false, endedAt };
  return [
    { type: 'opened', at, incident: opened },
    { type: 'ended', at: endedAt, incident: ended },
    { type: 'acknowledged', at: endedAt, incident: ended, by: 'night shift', via: 'console', note: 'Shut the door' },
  ].map((entry) => ({ ...entry, uid: `${number}-${entry.type}` }));
}

test('three years of 50 sensors, and reports on them', { timeout: 1_800_000 }, async () => {
  const query = `MATCH (f:Freezer) WHERE f.temp > 8 RETURN 'hot' AS alarm, f.id AS id`;
  const box = await site({ gateway: { timezone: 'Europe/London' }, queries: [{ id: 'hot', query }] });
  const dataDir = join(box.directory, 'data');
  const startMs = (Math.floor(Date.now() / DAY_MS) - DAYS) * DAY_MS;
  await fill(dataDir, startMs);
  const sizeMB = round(Number.parseInt(execFileSync('du', ['-sb', dataDir], { encoding: 'utf8' }), 10) / 1e6);

  await box.start();
  const sensor = await box.sensor();
  /** The longest that a reading waits for its PUBACK meanwhile shows what an alarm would suffer. */
  async function measure(what, path) {
    let [isDone, slowestMs] = [false, 0];
    const began = performance.now();
    const answer = box.get(`/api/${path}`).then(async (response) => {
      await response.arrayBuffer();
      isDone = true;
      return { status: response.status, ms: round(performance.now() - began) };
    });
    while (!isDone) {
      const sent = performance.now();
      await sensor.send('f/live', { temp: 4 });
      slowestMs = Math.max(slowestMs, performance.now() - sent);
    }
    const { status, ms } = await answer;
    expect(status).toBe(200);
    return {
      what,
      ms,
      'slowest PUBACK ms': round(slowestMs),
      'resident MB': round(megabytes(box.program.child.pid, 'VmRSS')),
    };
  }
  const month = `report?from=${iso(startMs + 400 * DAY_MS).slice(0, 7)}`;
  const rows = [
    await measure('the first chart, which waits for the files to be verified', 'history?id=freezer-7'),
    await measure('a month of one freezer, as a page', `${month}&id=freezer-7&format=html`),
    await measure('the same, every interval as CSV', `${month}&id=freezer-8&format=csv&table=intervals`),
    await measure('a month of all, as a page', `${month}&format=html`),
    await measure(
      'three years of one, as a page',
      `report?from=${iso(startMs).slice(0, 10)}&to=today&id=freezer-9&format=html`,
    ),
  ];
  report(`${DAYS} days of ${SENSORS} sensors take ${sizeMB} MB`, rows);
});

test('what a day of history writes to the card', async () => {
  const { dataDir, bytesWritten } = card();
  const { archive, record } = sensorsOn(dataDir);
  const before = bytesWritten();
  for (let ms = 0; ms < DAY_MS; ms += 60_000) await record(20_000 * DAY_MS + ms, 60_000, 10_000);
  await archive.close();
  report(`${SENSORS} sensors, flushed each minute`, [{ 'MB a day': round((bytesWritten() - before) / 1e6) }]);
});
