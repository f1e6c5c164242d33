// A real process with a heap that holds a few hundred freezers under the pack.
import { expect, test } from 'vitest';
import { MQTT_FREEZERS, site, stillwatch } from '../../support/site.js';

const SMALL = { NODE_OPTIONS: '--max-old-space-size=128' };
const configOf = (count) => ({
  sources: [
    {
      id: 'site',
      kind: 'inventory',
      preset: 'freezer',
      nodes: Array.from({ length: count }, (_, n) => ({ label: 'Freezer', id: `f${n}` })),
    },
    { ...MQTT_FREEZERS, into: 'site' },
  ],
  queries: [{ pack: 'cold-chain' }, { rule: 'too-warm', params: { delay: '0s' } }],
  reactions: [{ id: 'out', kind: 'mqtt', queries: ['siren', 'notify'], state: false }],
});
const alarmsOf = async (box) =>
  (await box.api('incidents')).incidents.map(({ alarm, subject }) => `${alarm} ${subject}`);

test('as many freezers as check allows can all alarm, be acknowledged at once, and one more is refused', {
  timeout: 180_000,
}, async () => {
  const box = await site(configOf(3000));
  const { status, stderr } = await stillwatch(box.directory, ['check'], SMALL);
  const fitting = Number(/this board can watch (\d+)/.exec(stderr)[1]);
  expect([status, fitting > 1000]).toEqual([1, true]);

  box.configure(configOf(fitting));
  await box.start(SMALL);
  const sensor = await box.sensor();
  for (let first = 0; first < fitting; first += 100) {
    const some = Array.from({ length: Math.min(100, fitting - first) }, (_, n) => `f/f${first + n}`);
    await Promise.all(some.map((topic) => sensor.send(topic, { temp: -10 })));
  }
  expect(await box.rows('siren')).toHaveLength(fitting);
  const seen = Object.fromEntries((await box.api('incidents')).incidents.map(({ id, revision }) => [id, revision]));
  await box.get('/api/acknowledge', { method: 'POST', body: JSON.stringify({ by: 'tester', all: true, seen }) });
  expect(await box.rows('siren')).toEqual([]);

  box.configure(configOf(fitting + 1));
  expect(await box.reload()).toMatch(/this board can watch.*not reloaded/s);
});

test('a start on too many watches what fits, and raises a critical alarm about the rest', async () => {
  const box = await site(configOf(3000));
  await box.start(SMALL);
  await (await box.sensor()).send('f/f1999', { temp: -10 });
  expect(await alarmsOf(box)).toEqual(['inventory-too-large source/site', 'too-warm f1999']);
  expect((await box.api('status')).notices).toEqual([
    expect.stringMatching(/^\d+ of the 3000 entries .* are not watched/),
  ]);
});

test('a heap of 256 MB carries 5,000 freezers under the pack, with room for a small rule', async () => {
  const config = configOf(6000);
  config.queries.push({ id: 'ping', query: 'MATCH (p:Ping) RETURN p.n AS n' });
  const { stderr } = await stillwatch((await site(config)).directory, ['check'], {
    NODE_OPTIONS: '--max-old-space-size=256',
  });
  expect(Number(/this board can watch (\d+)/.exec(stderr)[1])).toBeGreaterThanOrEqual(5000);
});
