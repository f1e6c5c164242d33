import { connect } from 'node:net';
import { generate } from 'mqtt-packet';
import { describe, expect, it } from 'vitest';
import { mqttClient, rawClient, startBroker } from '../../../support/mqtt.js';

const publish = (messageId, more = {}) => ({
  cmd: 'publish',
  topic: 't',
  payload: `${messageId}`,
  qos: 1,
  messageId,
  ...more,
});
const idsOf = (packets) => packets.map(({ messageId }) => messageId);

/** A broker whose consumer stores nothing until the test says so. */
async function slowBroker(config = {}) {
  const started = await startBroker(config);
  const taken = [];
  started.broker.consume(
    ({ payload }) => new Promise((resolve, reject) => taken.push({ text: String(payload), resolve, reject })),
  );
  return { ...started, taken, texts: () => taken.map(({ text }) => text) };
}

describe('an acknowledgement', () => {
  it('waits for the store, and keeps the order of its messages', async () => {
    const { port, taken } = await slowBroker();
    const client = await rawClient(port);
    client.write(publish(1), publish(2, { qos: 2 }), publish(3));
    await client.ping();
    taken[2].resolve();
    taken[1].resolve();
    await client.ping();
    expect(client.got.filter(({ messageId }) => messageId)).toEqual([]);
    taken[0].resolve();
    await client.ping();
    const acks = client.got.filter(({ messageId }) => messageId).map(({ cmd, messageId }) => `${cmd} ${messageId}`);
    expect(acks).toEqual(['puback 1', 'pubrec 2', 'puback 3']);
    client.write({ cmd: 'pubrel', messageId: 2 });
    await expect.poll(() => idsOf(client.of('pubcomp'))).toEqual([2]);
  });

  it('waits for every consumer', async () => {
    const { broker, port, taken } = await slowBroker();
    broker.consume(() => Promise.resolve());
    const client = await rawClient(port);
    client.write(publish(1));
    await client.ping();
    expect(client.of('puback')).toEqual([]);
    taken[0].resolve();
    await expect.poll(() => idsOf(client.of('puback'))).toEqual([1]);
  });

  it('is never sent for a message that was not stored, nor for any after it', async () => {
    const { port, taken, refusal } = await slowBroker();
    const client = await rawClient(port);
    client.write(publish(1), publish(2));
    await client.ping();
    taken[1].resolve();
    taken[0].reject(new Error('stopped'));
    await expect.poll(() => client.socket.destroyed).toBe(true);
    expect(client.of('puback')).toEqual([]);
    expect(refusal()).toMatch(/not stored: stopped/);
  });

  it('is sent for a topic that nothing takes, which is listed', async () => {
    const { broker, port } = await startBroker();
    await (await mqttClient(port)).send('stray/topic', 1);
    expect(broker.report()).toMatchObject({ clients: 1, input: { unknown: ['stray/topic'] } });
  });
});

describe('while the store stalls', () => {
  it('readings still come in, pings are answered, and the same connection hears alarms', async () => {
    const { broker, port, taken } = await slowBroker();
    const client = await rawClient(port);
    client.write({ cmd: 'subscribe', messageId: 1, subscriptions: [{ topic: 'alarm', qos: 1 }] });
    for (let round = 0; round < 5; round++) {
      client.write(...Array.from({ length: 200 }, (_, index) => publish(round * 200 + index + 1)));
      await client.ping();
    }
    expect(taken).toHaveLength(1000);
    await broker.publish('alarm', 'warm', { qos: 1, retain: false });
    await expect.poll(() => client.of('publish').map(({ payload }) => String(payload))).toEqual(['warm']);
    expect(client.of('puback')).toEqual([]);
  });

  it('a sender that never waits is read no further than the limit', async () => {
    const { port, taken, texts } = await slowBroker({ limits: { unacknowledged: 3 } });
    const [sender, other] = [await rawClient(port), await rawClient(port)];
    for (let id = 1; id <= 5; id++) {
      sender.write(publish(id));
      await other.ping();
    }
    expect(texts()).toEqual(['1', '2', '3']);
    taken[0].resolve();
    await expect.poll(texts).toEqual(['1', '2', '3', '4']);
  });

  it('subscribers get a message whose publisher has left', async () => {
    const { port } = await slowBroker();
    const listener = await mqttClient(port);
    await listener.subscribeAsync('t');
    const sender = await rawClient(port);
    sender.write(publish(1));
    sender.socket.end();
    await expect.poll(() => listener.heard).toMatchObject([{ text: '1' }]);
  });
});

describe('a held broker', () => {
  it('keeps publishes and wills for its release, even of clients that have left', async () => {
    const { broker, port, texts } = await slowBroker();
    const [stays, leaves] = [await rawClient(port), await rawClient(port)];
    const dies = await rawClient(port, { will: { topic: 't', payload: 'will' } });
    broker.hold();
    stays.write(publish(1));
    leaves.write(publish(2, { qos: 0 }), { cmd: 'disconnect' });
    leaves.socket.end();
    dies.socket.destroy();
    await expect.poll(() => broker.report().clients).toBe(2);
    expect(texts()).toEqual([]);
    broker.release();
    await expect.poll(() => texts().sort()).toEqual(['1', '2', 'will']);
    await expect.poll(() => broker.report().clients).toBe(1);
  });

  it('sends no wills when it closes', async () => {
    const { broker, port, texts } = await slowBroker();
    const client = await rawClient(port, { will: { topic: 't', payload: 'will' } });
    await broker.close();
    await expect.poll(() => client.socket.destroyed).toBe(true);
    expect(texts()).toEqual([]);
  });
});

describe('a connection', () => {
  const session = [
    { cmd: 'connect', clientId: 'sleepy', will: { topic: 't', payload: 'will' } },
    publish(1, { qos: 0 }),
    publish(2, { payload: 'x'.repeat(200) }),
    { cmd: 'disconnect' },
  ];

  it.each([1, 1000])('may send all it has without waiting for CONNACK, %i bytes at a time', async (step) => {
    const { broker, port, texts } = await slowBroker();
    const socket = connect({ port, host: '127.0.0.1', noDelay: true }).resume();
    const bytes = Buffer.concat(session.map((packet) => generate(packet)));
    for (let start = 0; start < bytes.length; start += step) {
      socket.write(bytes.subarray(start, start + step));
      await new Promise(setImmediate);
    }
    socket.end();
    await expect.poll(texts).toEqual(['1', 'x'.repeat(200)]);
    await expect.poll(() => broker.report().clients).toBe(0);
    expect(texts()).not.toContain('will');
  });

  it('that floods gives way to timers and other clients', async () => {
    const { broker, port } = await startBroker();
    const runs = [0];
    broker.consume(() => {
      if (runs[runs.length - 1]++ === 0) setImmediate(() => runs.push(0));
    });
    const client = await rawClient(port);
    client.write(...Array(20_000).fill(publish(0, { qos: 0 })));
    await client.ping();
    expect(runs.reduce((sum, run) => sum + run)).toBe(20_000);
    expect(Math.max(...runs)).toBeLessThanOrEqual(1000);
  });

  it('lives on publishes alone, and ends with its will when it falls silent', async () => {
    const { port, texts } = await slowBroker();
    const client = await rawClient(port, { keepalive: 1, will: { topic: 't', payload: 'will' } });
    const beat = setInterval(() => client.write(publish(0, { qos: 0 })), 100);
    await expect.poll(() => texts().length).toBeGreaterThan(20);
    clearInterval(beat);
    expect(texts()).not.toContain('will');
    await expect.poll(texts).toContain('will');
  });
});
