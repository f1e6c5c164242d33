import { connect } from 'node:net';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mqttClient, rawClient, startBroker } from '../../../support/mqtt.js';

const QOS_1 = { qos: 1, retain: false };
const PERSISTENT = { clientId: 'pager', clean: false };
const subscribe = (topic) => ({ cmd: 'subscribe', messageId: 1, subscriptions: [{ topic, qos: 1 }] });
const textsOf = (client) => client.of('publish').map(({ payload }) => String(payload));

/** Leaves a persistent session behind. */
async function subscribeAndLeave({ broker, port }, options = PERSISTENT) {
  const client = await mqttClient(port, options);
  await client.subscribeAsync('t', { qos: 1 });
  await client.endAsync();
  await expect.poll(() => broker.report().clients).toBe(0);
}

describe('subscribers', () => {
  const mixed = Array.from({ length: 300 }, (_, index) => ({
    text: `${index}`,
    qos: (index + 1) % 2,
    retain: index % 3 === 0,
  }));

  it.each([true, false])('get mixed QoS and retain whole and in order (clean session: %s)', async (clean) => {
    const { broker, port } = await startBroker();
    const listener = await mqttClient(port, { clientId: 'listener', clean });
    await listener.subscribeAsync('t', { qos: 1 });
    await Promise.all(mixed.map(({ text, ...options }) => broker.publish('t', text, options)));
    const packets = mixed.map(({ text, ...options }) => ({
      cmd: 'publish',
      topic: 't',
      payload: text,
      messageId: 1,
      ...options,
    }));
    (await rawClient(port)).write(...packets);
    await expect
      .poll(() => listener.heard.map(({ text }) => text))
      .toEqual([...mixed, ...mixed].map(({ text }) => text));
  });

  it('hear what they publish straight after subscribing', async () => {
    const client = await rawClient((await startBroker()).port);
    client.write(subscribe('$own/t'), { cmd: 'publish', topic: '$own/t', payload: 'echo' });
    await expect.poll(() => textsOf(client)).toEqual(['echo']);
  });

  it('are not held up by one that is frozen, which is disconnected', async () => {
    const { broker, port, refusal } = await startBroker({ limits: { unsentBytes: 100_000 } });
    const [frozen, pager] = [await rawClient(port), await mqttClient(port)];
    frozen.write(subscribe('bulk'));
    await frozen.ping();
    frozen.socket.pause();
    await pager.subscribeAsync('alarm');
    while (!refusal()) await broker.publish('bulk', 'x'.repeat(50_000), QOS_1);
    expect(refusal()).toMatch(/does not read/);
    await broker.publish('alarm', 'warm', QOS_1);
    await expect.poll(() => pager.heard).toMatchObject([{ text: 'warm' }]);
  });
});

describe('a persistent session', () => {
  it('keeps messages until they are acknowledged', async () => {
    const started = await startBroker();
    await subscribeAndLeave(started);
    for (const text of ['1', '2', '3']) await started.broker.publish('t', text, QOS_1);
    const first = await rawClient(started.port, PERSISTENT);
    await expect.poll(() => textsOf(first)).toEqual(['1', '2', '3']);
    first.write({ cmd: 'puback', messageId: first.of('publish')[0].messageId });
    await first.ping();
    const second = await rawClient(started.port, PERSISTENT);
    await expect.poll(() => textsOf(second)).toEqual(['2', '3']);
  });

  it.each([{ queued: 3 }, { queuedBytes: 35 }])('is ended past %j, and its client is told', async (limits) => {
    const started = await startBroker({ limits });
    await subscribeAndLeave(started);
    for (let count = 0; count < 4; count++) await started.broker.publish('t', '0123456789', QOS_1);
    expect(started.refusal()).toMatch(/session ended/);
    const back = await rawClient(started.port, PERSISTENT);
    await back.ping();
    expect(back.got).toMatchObject([{ cmd: 'connack', sessionPresent: false }, { cmd: 'pingresp' }]);
  });

  it('gives way to a newer one at the limit', async () => {
    const started = await startBroker({ limits: { sessions: 1 } });
    await subscribeAndLeave(started);
    await subscribeAndLeave(started, { clientId: 'newer', clean: false });
    expect((await rawClient(started.port, PERSISTENT)).got[0].sessionPresent).toBe(false);
    expect((await rawClient(started.port, { clientId: 'newer', clean: false })).got[0].sessionPresent).toBe(true);
  });
});

describe('limits', () => {
  it('on retained messages bind clients, and not the standing rows', async () => {
    const { broker, port, refusal } = await startBroker({ limits: { retained: 2 } });
    const client = await mqttClient(port);
    for (const topic of ['a', 'b', 'c', 'a']) await client.send(topic, 1, { retain: true });
    await broker.publish('stillwatch/test/state/q/1', 'row', { qos: 1, retain: true });
    expect(refusal()).toMatch(/not retained/);
    await client.send('b', '', { retain: true });
    await client.send('d', 1, { retain: true });
    await client.subscribeAsync('#');
    await expect
      .poll(() => client.heard.map(({ topic }) => topic).sort())
      .toEqual(['a', 'd', 'stillwatch/test/state/q/1']);
  });

  it('refuse a long packet by its header alone', async () => {
    const { port, refusal } = await startBroker();
    const client = await rawClient(port);
    client.socket.write(Buffer.of(0x30, 0x80, 0x80, 0x80, 0x30));
    await expect.poll(() => client.socket.destroyed).toBe(true);
    expect(refusal()).toMatch(/100663296 bytes; the limit is 1048576/);
  });

  it('refuse a connection or a subscription too many', async () => {
    const { port, refusal } = await startBroker({ limits: { connections: 1, subscriptions: 1 } });
    const client = await mqttClient(port);
    await expect(mqttClient(port)).rejects.toThrow();
    expect(refusal()).toMatch(/limit of 1 connections/);
    await client.subscribeAsync('a');
    await expect(client.subscribeAsync('b')).rejects.toThrow();
  });
});

it('outlives any bytes, before CONNECT and after it', async () => {
  const { port } = await startBroker();
  const packet = fc
    .tuple(fc.nat(255), fc.uint8Array({ maxLength: 12, max: 4 }))
    .map(([first, body]) => Buffer.of(first, body.length, ...body));
  const noise = fc.array(fc.oneof(packet, fc.uint8Array()), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(fc.boolean(), noise, async (isConnected, pieces) => {
    const socket = isConnected ? (await rawClient(port)).socket : connect(port, '127.0.0.1').on('error', () => {});
    await new Promise((done) => socket.end(Buffer.concat(pieces), done));
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
  expect(await (await mqttClient(port)).send('t', 1)).toMatchObject({ topic: 't' });
});
