import { expect, test } from 'vitest';
import { consoleSite, FRIDGES, ODD_NAME, TOO_WARM_ALARM } from '../../support/console.js';
import { MINUTE } from '../../support/gateway.js';
import { mqttClient, startBroker } from '../../support/mqtt.js';

const reactions = (more) => [{ id: 'ha', kind: 'home-assistant', queries: ['too-warm'], every: '100ms', ...more }];

/** Follows discovery as Home Assistant's manual describes it. `states` is what it would show, by entity. */
async function homeAssistant(port) {
  const client = await mqttClient(port);
  await client.subscribeAsync(['homeassistant/#', 'stillwatch/#']);
  const latest = () => new Map(client.heard.map(({ topic, text }) => [topic, text]));
  const configs = () =>
    [...latest()]
      .filter(([topic, text]) => text && /^homeassistant\/(binary_)?sensor\/[\w-]+\/[\w-]+\/config$/.test(topic))
      .map(([, text]) => JSON.parse(text));
  const stateOf = ({ availability, state_topic }) =>
    availability.every(({ topic }) => latest().get(topic) === 'online') ? latest().get(state_topic) : 'unavailable';
  const states = () => Object.fromEntries(configs().map((it) => [`${it.device.name} ${it.name}`, stateOf(it)]));
  return { client, latest, configs, states };
}

test('values, alarms and availability, for a subscriber that comes late', async () => {
  const site = await consoleSite({ reactions: reactions() });
  await site.report('vaccines', { temp: 9.5, door: true });
  const { states, configs } = await homeAssistant(site.brokerPort);
  await expect.poll(states).toEqual({
    'test Alarm': 'OFF',
    'Vaccines Temperature': '9.5',
    'Vaccines Door': 'ON',
    'Vaccines Alarm': 'OFF',
    [`${ODD_NAME} Temperature`]: 'unavailable',
    [`${ODD_NAME} Alarm`]: 'OFF',
  });
  expect(configs().find(({ unique_id }) => unique_id.endsWith('vaccines__temperature'))).toMatchObject({
    device_class: 'temperature',
    unit_of_measurement: '°C',
    state_class: 'measurement',
    availability_mode: 'all',
    device: { via_device: 'stillwatch-test' },
  });

  site.clock.advance(15 * MINUTE);
  await expect.poll(states).toMatchObject({ 'test Alarm': 'ON', 'Vaccines Alarm': 'ON', [`${ODD_NAME} Alarm`]: 'OFF' });
  await site.report('vaccines', { temp: 85 });
  await expect.poll(states).toMatchObject({ 'Vaccines Temperature': 'unavailable', 'Vaccines Alarm': 'ON' });
  await site.report('vaccines', { temp: 0 });
  await expect.poll(states).toMatchObject({ 'Vaccines Temperature': '0', 'Vaccines Alarm': 'OFF' });
  site.clock.advance(31 * MINUTE);
  await expect.poll(states).toMatchObject({ 'Vaccines Temperature': 'unavailable', 'Vaccines Door': 'unavailable' });
  await site.reload({});
  await expect.poll(() => states()['test Alarm']).toBe('unavailable');
});

test('an incident is an alarm with no query named, and stays one when acknowledged', async () => {
  const site = await consoleSite({ queries: [TOO_WARM_ALARM], reactions: reactions({ queries: [] }) });
  const { states, latest } = await homeAssistant(site.brokerPort);
  await site.report('vaccines', { temp: 9 });
  site.clock.advance(15 * MINUTE);
  await expect.poll(() => states()['Vaccines Alarm']).toBe('ON');
  expect((await site.call('/api/acknowledge', { body: { by: 'a', all: true } })).status).toBe(200);
  await site.report('vaccines', { temp: 10 });
  await expect.poll(states).toMatchObject({ 'Vaccines Temperature': '10', 'Vaccines Alarm': 'ON' });
  expect(JSON.parse(latest().get('stillwatch/test/home-assistant/freezer__vaccines/alarm/attributes'))).toEqual({
    count: 1,
    alarms: [{ kind: 'too-warm', severity: 'warning', message: 'Vaccines is too warm' }],
  });
  await site.report('vaccines', { temp: 4 });
  await expect.poll(() => states()['test Alarm']).toBe('OFF');
});

test('ids that differ only in what discovery forbids stay apart, and what has not changed is sent once', async () => {
  const nodes = ['a/b', 'a b', 'a_b', 'é'.repeat(90)].map((id) => ({ label: 'Freezer', id }));
  const sources = [{ ...FRIDGES[0], nodes: [...nodes, ...FRIDGES[0].nodes] }, FRIDGES[1]];
  const site = await consoleSite({ sources, reactions: reactions() });
  const { configs, states, client } = await homeAssistant(site.brokerPort);
  for (const temp of [3, 4]) {
    await site.report('vaccines', { temp });
    await expect.poll(() => states()['Vaccines Temperature']).toBe(`${temp}`);
  }
  expect(new Set(configs().map(({ unique_id }) => unique_id)).size).toBe(13);
  expect(client.heard.filter(({ topic }) => topic.endsWith('/config'))).toHaveLength(13);
});

test('on another broker: a will, removal of what went while it was off, and all again after the broker restarts', async () => {
  const { broker, port } = await startBroker({}, { gatewayId: 'other' });
  const remote = { reactions: reactions({ url: `mqtt://127.0.0.1:${port}` }) };
  const site = await consoleSite(remote);
  const first = await homeAssistant(port);
  await expect.poll(() => first.states()['Vaccines Alarm']).toBe('OFF');
  await site.stop();
  await expect.poll(() => first.states()['Vaccines Alarm']).toBe('unavailable');

  await site.start({ ...remote, sources: [{ ...FRIDGES[0], nodes: FRIDGES[0].nodes.slice(0, 1) }, FRIDGES[1]] });
  const expected = { 'test Alarm': 'OFF', 'Vaccines Alarm': 'OFF', 'Vaccines Temperature': 'unavailable' };
  await expect.poll(first.states).toEqual(expected);

  await broker.close();
  const status = () => site.service.gateway.report().components.find(({ id }) => id === 'ha').status;
  await expect.poll(status).toBe('error');
  await startBroker({ port }, { gatewayId: 'other' });
  await expect.poll((await homeAssistant(port)).states).toEqual(expected);
  await expect.poll(status).toBe('running');
});
