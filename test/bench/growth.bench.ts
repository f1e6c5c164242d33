import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { site, uplinkPeer } from '../support/site.js';
import { megabytes, report, round } from './measure.js';

const DELAY_SECONDS = 5;
const PATIENCE = { timeout: 120_000, interval: 20 };
const idsOf = (count) => Array.from({ length: count }, (_, n) => `f${n}`);

/** The whole pack, and a rule that answers every ping as an alarm would: after a sync. */
function configOf(count, uplink, firstHigh = -15) {
  const nodes = idsOf(count).map((id, n) => ({ label: 'Freezer', id, properties: { high: n ? -15 : firstHigh } }));
  const topics = [
    { topic: 'f/{id}', label: 'Freezer', into: 'site', fields: { temp: {} } },
    { topic: 'ping', id: 'ping', label: 'Ping', fields: { n: {} } },
  ];
  return {
    sources: [
      { id: 'site', kind: 'inventory', preset: 'freezer', unit: 'C', nodes },
      { id: 'wifi', kind: 'mqtt', topics },
    ],
    queries: [
      { pack: 'cold-chain' },
      { rule: 'too-warm', params: { criticalDelay: `${DELAY_SECONDS}s` } },
      { id: 'ping', query: 'MATCH (p:Ping) RETURN p.n AS n' },
    ],
    reactions: [{ id: 'pong', kind: 'mqtt', queries: ['ping'], topic: 'pong' }, uplink.reaction('siren', 'notify')],
  };
}

async function largeSite(count) {
  const uplink = await uplinkPeer();
  const gateway = await site(configOf(count, uplink));
  await gateway.start({ NODE_OPTIONS: '--max-old-space-size=256' });
  const [sensor, watcher] = [await gateway.sensor(), await gateway.sensor()];
  await watcher.subscribeAsync('pong');
  const sendAll = (temp) => Promise.all(idsOf(count).map((id) => sensor.send(`f/${id}`, { temp })));
  for (const temp of [-20, -20.1, -20.2]) await sendAll(temp);
  await sleep(2000);

  let pings = 0;
  async function during(work) {
    const began = performance.now();
    let [tookMs, longestDelayMs] = [undefined, 0];
    const done = work().finally(() => {
      tookMs = round(performance.now() - began);
    });
    for (; tookMs === undefined; await sleep(20)) {
      const sent = performance.now();
      await Promise.all([once(watcher, 'message'), sensor.send('ping', { n: ++pings })]);
      longestDelayMs = Math.max(longestDelayMs, round(performance.now() - sent));
    }
    await done;
    return { tookMs, longestDelayMs, residentMB: round(megabytes(gateway.program.child.pid, 'VmRSS')) };
  }
  const text = async (path) => (await gateway.get(`/api/${path}`)).text();
  return { gateway, uplink, sensor, sendAll, during, text };
}

async function polling() {
  const { gateway, during, text } = await largeSite(500);
  async function poll(_, client) {
    await sleep(client * 20);
    for (let n = 0; n < 10; n++) await Promise.all([text('overview'), sleep(1000)]);
  }
  const figures = await during(() => Promise.all(Array.from({ length: 50 }, poll)));
  await gateway.kill();
  return figures;
}

test('what people and failures cost a large site', async () => {
  const rows = { '50 clients poll the overview of 500': await polling() };
  const { gateway, uplink, sensor, sendAll, during, text } = await largeSite(5000);
  await sensor.send('f/f0', { temp: -21.5 });
  rows['A reading shows in the overview'] = await during(() =>
    expect.poll(async () => (await text('overview')).includes('"temp":-21.5'), PATIENCE).toBe(true),
  );
  rows["Today's report"] = await during(async () =>
    expect(await text('report?format=csv&table=days')).toContain('f4999,'),
  );
  gateway.configure(configOf(5000, uplink, -16));
  rows['One limit is changed by a reload'] = await during(() => gateway.reload());
  rows['The asset list is exported'] = await during(async () => expect(await text('assets.csv')).toContain('f4999,'));
  const edit = { by: 'bench', reason: 'bench', assets: [{ op: 'set', id: 'f1', properties: { high: -16 } }] };
  rows['Staff change one limit'] = await during(async () =>
    expect(
      (
        await gateway.get('/api/edits', {
          method: 'POST',
          headers: { 'Content-Type': 'application/json' },
          body: JSON.stringify(edit),
        })
      ).status,
    ).toBe(200),
  );

  const due = performance.now() + DELAY_SECONDS * 1000;
  await sendAll(20);
  await sleep(due - performance.now());
  rows['All alarm, from the first that is due'] = await during(() =>
    expect.poll(() => uplink.count, PATIENCE).toBeGreaterThanOrEqual(2 * 5000),
  );
  report('With the rule pack and records, 5,000 freezers and a heap of 256 MB', rows);
});
