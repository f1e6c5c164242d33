import { expect, test } from 'vitest';
import { TEMPS } from '../support/gateway.js';
import { MQTT_FREEZERS, site, uplinkPeer, warmFor } from '../support/site.js';
import { card } from './disk.js';

const UNWELL = { id: 'unwell', query: 'MATCH (g:Gateway) WHERE NOT g.storeHealthy RETURN g.id AS id' };

async function siteOn(dataDir) {
  const uplink = await uplinkPeer();
  const gateway = await site({
    gateway: { dataDir },
    sources: [MQTT_FREEZERS, { id: 'self', kind: 'system' }],
    queries: [warmFor(2), TEMPS, UNWELL],
    reactions: [
      uplink.reaction('temps', 'warm'),
      { id: 'alerts', kind: 'mqtt', queries: ['warm', 'unwell'], topic: 'alerts' },
    ],
  });
  const health = async () => (await gateway.get('/healthz')).status;
  return { gateway, uplink, health };
}

async function listen(gateway, topic) {
  const pager = await gateway.sensor();
  const heard = [];
  pager.on('message', (_, payload) => {
    const { queryId, type } = JSON.parse(String(payload) || '{}');
    heard.push(`${queryId} ${type}`);
  });
  await pager.subscribeAsync(topic);
  return heard;
}

test('on a stalled card nothing is acknowledged or sent away, and local alarms still sound', async () => {
  const { dataDir, stall } = card();
  const { gateway, uplink, health } = await siteOn(dataDir);
  await gateway.start();
  const [heard, sensor] = [await listen(gateway, 'alerts'), await gateway.sensor()];
  const resume = stall();
  let isAcknowledged = false;
  const sent = sensor.send('f/a', { temp: 35 }).then(() => {
    isAcknowledged = true;
  });
  await expect.poll(() => heard.toSorted()).toEqual(['unwell ADD', 'warm ADD']);
  expect([await health(), isAcknowledged, uplink.events]).toEqual([503, false, []]);
  resume();
  await sent;
  await expect.poll(() => uplink.events.map(({ queryId }) => queryId)).toEqual(['temps', 'warm']);
  await expect.poll(() => heard.at(-1)).toBe('unwell DELETE');
  expect(await health()).toBe(200);
});

test('a full card loses nothing that was acknowledged before, during or after', async () => {
  const { dataDir, fill, empty, cutPower } = card();
  const { gateway, uplink, health } = await siteOn(dataDir);
  await gateway.start();
  const sensor = await gateway.sensor();
  const sends = [];
  const sendSome = () => {
    for (let n = 0; n < 50; n++) sends.push(sensor.send(`f/n${sends.length}`, { temp: 0 }));
  };
  const fillUp = () => {
    sendSome();
    fill();
    return health();
  };
  await expect.poll(fillUp).toBe(503);
  expect((await gateway.run('status')).stdout).toMatch(/store is FAILING: .*No space left/);
  sendSome();
  empty();
  await Promise.all(sends);
  sendSome();
  await Promise.all(sends);
  await cutPower(gateway.kill);
  await gateway.start();
  expect(await gateway.rows('temps')).toHaveLength(sends.length);
  await expect.poll(() => uplink.events.length).toBe(sends.length);
  expect(gateway.program.output).not.toMatch(/damaged/);
});

test('started on a full card, it still fires the wait that was running, and stores it once there is room', async () => {
  const { dataDir, fill, empty } = card();
  const { gateway, uplink, health } = await siteOn(dataDir);
  await gateway.start();
  await (await gateway.sensor()).send('f/a', { temp: 35 });
  await gateway.kill();
  for (let round = 0; round < 3; round++) fill();
  await gateway.start();
  const standing = await listen(gateway, 'stillwatch/test/state/warm/#');
  await expect.poll(() => standing.length).toBeGreaterThan(0);
  expect([await health(), await gateway.rows('warm')]).toEqual([503, [{ id: 'a' }]]);
  empty();
  await expect
    .poll(() => uplink.events.filter(({ queryId }) => queryId === 'warm'))
    .toMatchObject([{ type: 'ADD', sequence: 1 }]);
  await expect.poll(async () => (await gateway.run('status')).stdout).toMatch(/store is well/);
});
