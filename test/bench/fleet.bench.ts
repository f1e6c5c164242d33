import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { TEMPS } from '../support/gateway.js';
import { mqttClient } from '../support/mqtt.js';
import { headOffice, natsCluster } from '../support/nats.js';
import { site } from '../support/site.js';
import { cpuSeconds, megabytes, report, round } from './measure.js';

const [EVENTS, IDLE_SITES] = [3000, 600];

test('what one site costs the cluster', async () => {
  const nodes = await natsCluster();
  const events = await headOffice(nodes);
  const total = (of, ...args) => nodes.reduce((sum, { program }) => sum + of(program.child.pid, ...args), 0);

  const beforeMB = total(megabytes, 'VmRSS');
  for (let n = 0; n < IDLE_SITES; n++) await mqttClient(nodes[n % nodes.length].port, { clientId: `idle-${n}` });
  await sleep(2000);
  const kilobytesPerConnection = round(((total(megabytes, 'VmRSS') - beforeMB) * 1024) / IDLE_SITES);

  const url = `mqtt://127.0.0.1:${nodes[1].port}`;
  const gateway = await site({
    gateway: { id: 'store-1234' },
    queries: [TEMPS],
    reactions: [{ id: 'uplink', kind: 'uplink', queries: ['temps'], url }],
  });
  await gateway.start();
  const sensor = await gateway.sensor();
  const [began, cpuBefore] = [performance.now(), total(cpuSeconds)];
  await Promise.all(Array.from({ length: EVENTS }, (_, temp) => sensor.send('f/walk-in', { temp })));
  await expect.poll(() => events.length, { timeout: 600_000 }).toBe(EVENTS);
  report('Three nats-server nodes, with one consumer that takes one event at a time', {
    cluster: {
      kilobytesPerConnection,
      bytesPerEvent: events.at(-1).bytes,
      cpuMsPerEvent: round(((total(cpuSeconds) - cpuBefore) * 1000) / EVENTS, 2),
      eventsPerSecond: round((EVENTS * 1000) / (performance.now() - began)),
    },
  });
});
