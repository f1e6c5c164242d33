import { expect, test } from 'vitest';
import { TEMPS } from '../support/gateway.js';
import { headOffice, natsCluster } from '../support/nats.js';
import { MQTT_FREEZERS, site } from '../support/site.js';

const GATEWAYS = 20;
const SLOW = { timeout: 180_000, interval: 200 };
const HEARTBEAT = { id: 'heartbeat', query: 'MATCH (t:Tick) RETURN t.at AS at' };

test('a fleet loses a broker and some gateways, and head office still has every event in order', {
  timeout: 600_000,
}, async () => {
  const nodes = await natsCluster();
  const events = await headOffice(nodes);
  const fleet = [];
  for (let index = 0; index < GATEWAYS; index++) {
    const id = `site-${index}`;
    const url = nodes.map((_, turn) => `mqtt://127.0.0.1:${nodes[(index + turn) % nodes.length].port}`);
    const gateway = await site({
      gateway: { id },
      sources: [
        MQTT_FREEZERS,
        { id: 'clock', kind: 'schedule', timezone: 'UTC', ticks: [{ id: 'beat', cron: '*/5 * * * * *' }] },
      ],
      queries: [TEMPS, HEARTBEAT],
      reactions: [{ id: 'uplink', kind: 'uplink', queries: ['temps', 'heartbeat'], url }],
    });
    await gateway.start();
    fleet.push(Object.assign(gateway, { id, readings: 0 }));
  }
  const feed = (gateways) =>
    Promise.all(
      gateways.map(async (gateway) => {
        const sensor = await gateway.sensor();
        for (let n = 0; n < 5; n++) await sensor.send('f/a', { temp: ++gateway.readings });
      }),
    );
  const of = ({ id }, query) => events.filter(({ gateway, queryId }) => gateway === id && queryId === query);

  await feed(fleet);
  // Head office is connected to the first node, and so is a third of the fleet.
  const [dead, alive] = [fleet.slice(0, 5), fleet.slice(5)];
  await Promise.all([feed(fleet), nodes[0].program.end()]);
  await Promise.all(dead.map((gateway) => gateway.kill()));
  const killedAt = new Date().toISOString();
  await feed(alive);

  const isOffline = (gateway) => !of(gateway, 'heartbeat').some(({ timestamp }) => timestamp > killedAt);
  await expect.poll(() => fleet.filter(isOffline).map(({ id }) => id), SLOW).toEqual(dead.map(({ id }) => id));
  for (const gateway of dead) await gateway.start();
  await feed(fleet);
  await expect
    .poll(
      () => fleet.filter((gateway) => isOffline(gateway) || of(gateway, 'temps').length < gateway.readings).length,
      SLOW,
    )
    .toBe(0);

  for (const gateway of fleet) {
    expect(of(gateway, 'temps').map(({ data }) => data.temp)).toEqual(
      Array.from({ length: gateway.readings }, (_, n) => n + 1),
    );
    const beats = of(gateway, 'heartbeat').map(({ sequence }) => sequence);
    expect(beats).toEqual(beats.map((_, n) => n + 1));
  }
});
