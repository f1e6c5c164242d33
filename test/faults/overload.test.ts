import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { generate } from 'mqtt-packet';
import { expect, onTestFinished, test } from 'vitest';
import { TEMPS } from '../support/gateway.js';
import { site, warmFor } from '../support/site.js';

const HEAP_MB = 256;
const RESIDENT_MB = 640;
/** More than a source may have with any heap. */
const NEW_IDS = 160_000;
const SLOW = { timeout: 60_000, interval: 200 };

async function rawClient(port, clientId) {
  const socket = connect(port, '127.0.0.1').on('error', () => {});
  onTestFinished(() => void socket.destroy());
  socket.write(generate({ cmd: 'connect', clientId, keepalive: 0 }));
  await once(socket, 'data');
  return socket;
}

/** Writes as fast as TCP lets it, and reads no acknowledgement. */
async function flood(socket, count, topicOf) {
  socket.pause();
  for (let first = 0; first < count && !socket.destroyed; first += 1000) {
    const packet = (_, n) =>
      generate({
        cmd: 'publish',
        qos: 1,
        messageId: n + 1,
        topic: topicOf(first + n),
        payload: `{"temp":${-(first + n) % 30}}`,
      });
    await new Promise((resolve) => socket.write(Buffer.concat(Array.from({ length: 1000 }, packet)), resolve));
  }
}

async function hangingServer() {
  const server = createServer((socket) => socket.on('error', () => {}).resume());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

test('under every kind of overload at once, and a cap on memory, a real alarm still fires', {
  timeout: 600_000,
}, async () => {
  const gateway = await site({
    queries: [warmFor(2), TEMPS],
    reactions: [
      { id: 'alerts', kind: 'mqtt', queries: ['warm'], topic: 'alerts' },
      { id: 'hanging', kind: 'uplink', queries: ['temps', 'warm'], url: await hangingServer() },
    ],
  });
  await gateway.start({ NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` });
  const [pager, probe] = [await gateway.sensor({ keepalive: 0 }), await gateway.sensor({ keepalive: 0 })];
  const alerts = [];
  pager.on('message', (_, payload) => alerts.push({ ...JSON.parse(payload), arrivedAt: Date.now() }));
  await pager.subscribeAsync('alerts', { qos: 1 });
  await probe.send('f/real', { temp: 0 });

  for (let first = 0; first < 1000; first += 100) {
    await Promise.all(Array.from({ length: 100 }, (_, n) => rawClient(gateway.brokerPort, `idle-${first + n}`)));
  }
  const frozen = await rawClient(gateway.brokerPort, 'frozen');
  frozen.write(generate({ cmd: 'subscribe', messageId: 1, subscriptions: [{ topic: '#', qos: 1 }] }));
  await once(frozen, 'data');
  frozen.pause();
  void flood(await rawClient(gateway.brokerPort, 'hasty'), 100_000, (n) => `f/known-${n % 7}`);
  void flood(await rawClient(gateway.brokerPort, 'new-ids'), NEW_IDS, (n) => `f/new-${n}`);

  const input = async () => (await gateway.api('status')).components[0].input;
  const raiseAndClear = async () => {
    const before = alerts.length;
    await probe.send('f/real', { temp: 35 });
    const acknowledgedAt = Date.now();
    await expect.poll(() => alerts.slice(before), SLOW).toMatchObject([{ type: 'ADD', data: { id: 'real' } }]);
    expect(Date.parse(alerts.at(-1).timestamp)).toBeLessThanOrEqual(acknowledgedAt + 2000);
    if (process.env.SHOW_DELAYS)
      console.log(
        `the alarm came ${alerts.at(-1).arrivedAt - Date.parse(alerts.at(-1).timestamp)} ms after it was due`,
      );
    await probe.send('f/real', { temp: 0 });
    await expect.poll(() => alerts.at(-1).type, SLOW).toBe('DELETE');
  };
  do await raiseAndClear();
  while ((await input()).rejected === 0);
  // Now that the source is full, a freezer that it knows is still watched.
  await raiseAndClear();

  expect((await input()).latestRejection.cause).toMatch(/a source may have [\d,]+ elements/);
  const peakMB =
    Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${gateway.program.child.pid}/status`, 'utf8'))[1]) / 1024;
  if (process.env.SHOW_DELAYS) console.log(`at most ${Math.round(peakMB)} MB resident`);
  expect(peakMB).toBeLessThan(RESIDENT_MB);
});
