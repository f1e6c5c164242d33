import { describe, expect, it } from 'vitest';
import { mqttClient, startBroker } from '../../support/mqtt.js';
import { networkSite, TEMPS, WARM } from '../../support/network-site.js';
import { freePort } from '../../support/ports.js';
import { scriptedBroker } from '../../support/scripted-broker.js';

const ALERTS = { id: 'alerts', kind: 'mqtt', queries: ['warm'], topic: 'alerts/{{queryId}}/{{data.id}}' };

/** What a subscriber to the standing rows believes: `rows()` now, and `ever` each row that it was told of. */
async function watchState(port) {
  const client = await mqttClient(port);
  await client.subscribeAsync('stillwatch/test/state/#', { qos: 1 });
  const describeRow = ({ text }) => `${JSON.parse(text).queryId} ${JSON.parse(text).data.id}`;
  const latest = () => [...new Map(client.heard.map((message) => [message.topic, message])).values()];
  const describeAll = (messages) =>
    messages
      .filter(({ text }) => text !== '')
      .map(describeRow)
      .sort();
  return { heard: client.heard, rows: () => describeAll(latest()), ever: () => describeAll(client.heard) };
}

describe('on the embedded broker', () => {
  it('publishes each event to its topic, and keeps the rows that stand', async () => {
    const site = await networkSite({ queries: [WARM], reactions: [ALERTS] });
    const [pager, state] = [await mqttClient(site.port), await watchState(site.port)];
    await pager.subscribeAsync('alerts/#', { qos: 1 });
    for (const [id, temp] of [
      ['a', 35],
      ['b', 40],
      ['a', 36],
      ['a', 0],
    ])
      await site.send(`f/${id}`, { temp });
    await expect
      .poll(() => pager.heard.map(({ topic, text }) => `${topic} ${JSON.parse(text).type}`))
      .toEqual(['alerts/warm/a ADD', 'alerts/warm/b ADD', 'alerts/warm/a UPDATE', 'alerts/warm/a DELETE']);
    await expect.poll(state.rows).toEqual(['warm b']);
    await site.restart();
    const afterRestart = await watchState(site.port);
    await expect.poll(afterRestart.rows).toEqual(['warm b']);
  });

  it('follows its payload, retain, only and state keys', async () => {
    const payload = '{{#if (eq type "ADD")}}ON{{/if}}';
    const lamp = { ...ALERTS, topic: 'lamp', payload, retain: true, only: ['ADD', 'DELETE'], state: false };
    const site = await networkSite({ queries: [WARM], reactions: [lamp] });
    const listener = await mqttClient(site.port);
    await listener.subscribeAsync('lamp');
    for (const temp of [35, 36]) await site.send('f/a', { temp });
    await expect.poll(() => site.broker.retainedTopics()).toEqual(['lamp']);
    await site.send('f/a', { temp: 0 });
    await expect.poll(() => listener.heard.map(({ text }) => text)).toEqual(['ON', '']);
    expect(site.broker.retainedTopics()).toEqual([]);
  });

  it("clears a removed query's rows at a reload, and never blinks another's", async () => {
    const temps = { ...ALERTS, id: 'readings', queries: ['temps'] };
    const site = await networkSite({ queries: [WARM, TEMPS], reactions: [ALERTS, temps] });
    const state = await watchState(site.port);
    await site.send('f/a', { temp: 35 });
    await expect.poll(state.rows).toEqual(['temps a', 'warm a']);
    await site.reload({ queries: [WARM, TEMPS], reactions: [ALERTS, temps] });
    await site.reload({ queries: [WARM], reactions: [ALERTS] });
    await expect.poll(state.rows).toEqual(['warm a']);
    expect(state.heard.filter(({ text }) => text === '').map(({ topic }) => topic.split('/')[3])).toEqual(['temps']);
  });
});

it.each(['autoReset', 'autoSkipGap'])('the standing rows are right after a gap under %s', async (recoveryPolicy) => {
  const site = await networkSite({
    queries: [{ ...WARM, outboxCapacity: 2 }],
    reactions: [{ ...ALERTS, recoveryPolicy }],
  });
  const [pager, state] = [await mqttClient(site.port), await watchState(site.port)];
  await site.send('f/cleared', { temp: 40 });
  await expect.poll(state.rows).toEqual(['warm cleared']);
  await pager.subscribeAsync('alerts/warm/_');
  await site.gateway.stopReaction('alerts');
  await site.send('f/cleared', { temp: 0 });
  for (let temp = 40; temp < 45; temp++) await site.send('f/stands', { temp });
  await site.gateway.startReaction('alerts');
  await expect.poll(() => pager.heard.map(({ text }) => JSON.parse(text).type)).toEqual(['GAP']);
  await expect.poll(state.rows).toEqual(['warm stands']);
});

describe('on another broker', () => {
  const remote = (port) => ({ ...ALERTS, url: `mqtt://127.0.0.1:${port}` });
  const otherBroker = (port) => startBroker({ port }, { gatewayId: 'other' });

  it('a backlog is delivered, and brings back no alarm that has cleared', async () => {
    const port = await freePort();
    const site = await networkSite({ queries: [WARM], reactions: [remote(port)] });
    for (let round = 0; round < 150; round++) await site.send('f/cleared', { temp: 40 + round });
    await site.send('f/cleared', { temp: 0 });
    await site.send('f/stands', { temp: 40 });
    await site.gateway.stopReaction('alerts');
    const { broker } = await otherBroker(port);
    const topics = [];
    broker.consume(({ topic }) => void topics.push(topic));
    const state = await watchState(port);
    await site.gateway.startReaction('alerts');
    await expect.poll(() => topics.filter((topic) => topic.startsWith('alerts/')).length).toBe(152);
    await expect.poll(state.rows).toEqual(['warm stands']);
    expect(state.ever()).not.toContain('warm cleared');
  });

  it('gives the rows again to a broker that has restarted, with no new result', async () => {
    const first = await otherBroker(await freePort());
    const site = await networkSite({ queries: [WARM], reactions: [remote(first.port)] });
    await site.send('f/a', { temp: 35 });
    await expect.poll(() => first.broker.retainedTopics()).toHaveLength(1);
    await first.broker.close();
    await expect.poll(() => site.component('alerts').status).toBe('error');
    const second = await otherBroker(first.port);
    await expect.poll(() => second.broker.retainedTopics()).toEqual(first.broker.retainedTopics());
    await expect.poll(() => site.component('alerts').status).toBe('running');
  });

  it('sends each alarm once even if the broker refuses the standing rows', async () => {
    const broker = await scriptedBroker({ protocolVersion: 5 });
    broker.onPacket = ({ cmd, topic, messageId }, { write }) => {
      if (cmd !== 'publish') return;
      write({ cmd: 'puback', messageId, reasonCode: topic.startsWith('alerts/') ? 0 : 135 });
    };
    const site = await networkSite({ queries: [WARM], reactions: [{ ...ALERTS, url: broker.url, version: '5' }] });
    await site.send('f/a', { temp: 35 });
    await expect.poll(() => site.component('alerts').reason).toMatch(/Not authorized/);
    await site.send('f/b', { temp: 35 });
    await expect.poll(() => site.component('alerts').backlog).toBe(0);
    const sent = broker.connections
      .flatMap(({ of }) => of('publish'))
      .filter(({ topic }) => topic.startsWith('alerts/'));
    expect(sent.map(({ topic }) => topic)).toEqual(['alerts/warm/a', 'alerts/warm/b']);
  });
});
