import { describe, expect, it } from 'vitest';
import { mqttClient, startBroker } from '../../support/mqtt.js';
import { networkSite, TEMPS, WARM, WIFI } from '../../support/network-site.js';
import { freePort } from '../../support/ports.js';
import { scriptedBroker } from '../../support/scripted-broker.js';

const NODES = {
  id: 'nodes',
  query: 'MATCH (f:Freezer) RETURN f.id AS id, f.temp AS temp, f.room AS room, f.door AS door, f.faults AS faults',
};
const HEARD = { id: 'heard', query: "MATCH (f:Freezer) RETURN f.id AS id, watch.reportedAt(f, 'temp') AS at" };
const nextMillisecond = () => new Promise((done) => setTimeout(done, 5));

describe('on the embedded broker', () => {
  it('every mapping that fits takes a message, as one transaction', async () => {
    const topics = [
      { topic: '{room}/{id}/#', label: 'Freezer', fields: { temp: {} } },
      { topic: '+/{id}/state', label: 'Freezer', fields: { door: { type: 'boolean' } } },
    ];
    const site = await networkSite({ sources: [{ ...WIFI, topics }], queries: [NODES] });
    await site.send('back/007/state', { temp: -18, door: 'ON' });
    expect(site.rows('nodes')).toEqual([{ id: '007', temp: -18, room: 'back', door: true, faults: [] }]);
    expect(site.gateway.report().queries[0].sequence).toBe(1);
  });

  it('bad values are faults: the value, its report time and a running wait all stay', async () => {
    const topics = [{ topic: 'f/{id}', label: 'Freezer', fields: { temp: { from: 't', max: 100 } } }];
    const query = 'MATCH (f:Freezer) WHERE drasi.trueFor(f.temp > 5, duration({milliseconds: 300})) RETURN f.id AS id';
    const site = await networkSite({ sources: [{ ...WIFI, topics }], queries: [NODES, HEARD, { id: 'warm', query }] });
    await site.send('f/a', '{"t":"9.5"}');
    const heard = site.rows('heard');
    // No pause in the bad readings is as long as the wait.
    do {
      for (const bad of ['{"t":""}', '{"t":nan}', '{"t":999}', 'nan']) {
        await site.send('f/a', bad);
        expect(site.rows('nodes')).toMatchObject([{ temp: 9.5, faults: ['temp'] }]);
      }
    } while (site.rows('warm').length === 0);
    expect(site.rows('heard')).toEqual(heard);
    expect(site.component('wifi').input.latestRejection).toMatchObject({
      example: 'f/a nan',
      cause: 'the payload has no value at t',
    });
  });

  it("a radio's new id, after a battery change, leaves the old node silent and is listed", async () => {
    const topics = [{ profile: 'rtl_433', where: { id: '20311' }, id: 'chest' }];
    const site = await networkSite({ sources: [{ ...WIFI, topics }], queries: [TEMPS, HEARD] });
    await site.send('rtl_433/pi/events', { model: 'Acurite-986', id: 20_311, temperature_F: -4 });
    const heard = site.rows('heard');
    await nextMillisecond();
    await site.send('rtl_433/pi/events', { model: 'Acurite-986', id: 777, temperature_F: 50 });
    expect([site.rows(), site.rows('heard')]).toEqual([[{ id: 'chest', temp: -20 }], heard]);
    expect(site.component('wifi').input.unknown).toEqual(['rtl_433/pi/events id=777']);
  });

  it('warm, then offline, then warm is one alarm', async () => {
    const online = { from: '$', type: 'boolean', values: { Online: true, Offline: false } };
    const topics = [...WIFI.topics, { topic: 'f/{id}/LWT', label: 'Freezer', fields: { online } }];
    const offline = { id: 'offline', query: 'MATCH (f:Freezer) WHERE NOT f.online RETURN f.id AS id' };
    const site = await networkSite({ sources: [{ ...WIFI, topics }], queries: [WARM, offline] });
    const sensor = await mqttClient(site.port, { will: { topic: 'f/a/LWT', payload: 'Offline', qos: 1 } });
    await sensor.send('f/a', { temp: 35 });
    sensor.stream.destroy();
    await expect.poll(() => site.rows('offline')).toEqual([{ id: 'a' }]);
    await site.send('f/a/LWT', 'Online');
    await site.send('f/a', { temp: 35 });
    expect(site.gateway.report().queries[0]).toMatchObject({ id: 'warm', sequence: 1, rows: 1 });
  });

  it('a reading at QoS 0 that starts nothing forces no sync', async () => {
    const site = await networkSite({});
    await site.send('f/a', { temp: 0 });
    const { commits } = site.gateway.report().store;
    for (let temp = 1; temp <= 20; temp++) await site.send('f/a', { temp }, { qos: 0 });
    await expect.poll(site.rows).toEqual([{ id: 'a', temp: 20 }]);
    expect(site.gateway.report().store.commits).toBe(commits);
  });
});

describe('on another broker', () => {
  it("a dead sensor's retained message does not make it look alive after a restart", async () => {
    const { port } = await startBroker();
    const sensor = await mqttClient(port);
    await sensor.send('f/dead', { temp: 1 }, { retain: true });
    const site = await networkSite({
      sources: [{ ...WIFI, url: `mqtt://127.0.0.1:${port}` }],
      queries: [TEMPS, HEARD],
    });
    await expect.poll(site.rows).toEqual([{ id: 'dead', temp: 1 }]);
    const [heard] = site.rows('heard');
    await site.stop();
    await sensor.send('f/meanwhile', { temp: 2 });
    await site.start();
    await expect.poll(() => site.component('wifi').status).toBe('running');
    await sensor.send('f/now', { temp: 3 });
    await expect.poll(() => site.rows().map(({ id }) => id)).toEqual(['dead', 'meanwhile', 'now']);
    expect(site.rows('heard')[0]).toEqual(heard);
  });

  it('tries again after a refusal and a lost connection, and shows no password', async () => {
    const broker = await scriptedBroker({ connack: { returnCode: 3 } });
    const url = broker.url.replace('//', '//me:hunter%232@');
    const site = await networkSite({ sources: [{ ...WIFI, url }] });
    await expect
      .poll(() => site.component('wifi').reason)
      .toBe(`${broker.url}: Connection refused: Server unavailable`);
    broker.connack = {};
    await expect.poll(() => site.component('wifi').status).toBe('running');
    const first = broker.connections.at(-1);
    expect(first.got[0]).toMatchObject({
      clientId: 'stillwatch-test-wifi',
      username: 'me',
      password: Buffer.from('hunter#2'),
    });
    first.socket.destroy();
    await expect.poll(() => broker.connections.at(-1) !== first && site.component('wifi').status).toBe('running');
    expect(JSON.stringify([site.gateway.report(), site.log.lines])).not.toContain('hunter');
  });

  it('fails over to the next address, and reads on beside a refused subscription', async () => {
    const broker = await scriptedBroker();
    const url = [`mqtt://127.0.0.1:${await freePort()}`, broker.url];
    const topics = [...WIFI.topics, { topic: 'denied', label: 'Freezer', id: 'x' }];
    const site = await networkSite({ sources: [{ ...WIFI, url, topics }] });
    await expect.poll(() => site.component('wifi').status).toBe('running');
    broker.connections[0].write({ cmd: 'publish', topic: 'f/a', payload: '{"temp":4}', qos: 1, messageId: 9 });
    await expect.poll(() => broker.connections[0].of('puback')).toMatchObject([{ messageId: 9 }]);
    expect(site.rows()).toEqual([{ id: 'a', temp: 4 }]);
    expect(site.log.lines.join('\n')).toMatch(/refuses the subscription to denied/);
  });
});
