import { describe, expect, it } from 'vitest';
import { reaction } from '../../../drivers/plug/driver.js';
import { mqttClient, startBroker } from '../../support/mqtt.js';
import { mistakesOf } from '../../support/settings.js';
import { runOutput } from '../../support/wired.js';

const PLUG = { topic: 'cmnd/siren/POWER', availability: 'tele/siren/LWT', refresh: '1h' };

/** A Tasmota plug that has just been switched on. */
async function plugIn(port) {
  const client = await mqttClient(port, { will: { topic: PLUG.availability, payload: 'Offline', retain: true } });
  await client.subscribeAsync(PLUG.topic, { qos: 1 });
  await client.send(PLUG.availability, 'Online', { retain: true });
  return Object.assign(client, { power: () => client.heard.at(-1)?.text });
}

describe.each(['embedded', 'remote'])('a plug on the %s broker', (where) => {
  async function start(keys) {
    const { broker, port } = await startBroker();
    const [own, options] = where === 'remote' ? [{ url: `mqtt://127.0.0.1:${port}` }, {}] : [{}, { broker }];
    return { port, ...(await runOutput(reaction, { ...PLUG, ...own, ...keys }, options)) };
  }

  it('follows the alarm, and gets its level for a stop', async () => {
    const { port, alarm, gateway } = await start({ on: 'on', off: 'off', onStop: 'inactive' });
    const plug = await plugIn(port);
    await expect.poll(plug.power).toBe('off');
    await alarm(true);
    await expect.poll(plug.power).toBe('on');
    await gateway.stop();
    await expect.poll(plug.power).toBe('off');
  });

  it('is reported while it is offline, and set again as soon as it returns', async () => {
    const { port, alarm, report } = await start({ retain: false });
    const plug = await plugIn(port);
    await alarm(true);
    await expect.poll(plug.power).toBe('ON');
    plug.stream.destroy();
    await expect.poll(report).toMatchObject({ status: 'error', reason: expect.stringMatching(/plug is offline/) });
    const back = await plugIn(port);
    await expect.poll(() => [back.power(), report().status]).toEqual(['ON', 'running']);
  });

  it('is set again at an interval, in case someone has pressed its button', async () => {
    const { port } = await start({ refresh: '100ms', availability: undefined });
    const plug = await plugIn(port);
    await expect.poll(() => plug.heard.filter(({ text }) => text === 'OFF').length).toBeGreaterThan(2);
  });
});

describe('a plug', () => {
  it('gets its level through a remote broker that has restarted', async () => {
    const { broker, port } = await startBroker();
    const { alarm, output } = await runOutput(reaction, { ...PLUG, url: `mqtt://127.0.0.1:${port}` });
    await broker.close();
    await alarm(true);
    await expect.poll(() => output.status).toBe('error');
    await startBroker({ port });
    await expect.poll((await plugIn(port)).power).toBe('ON');
  });

  it('takes one topic, not a filter', () => {
    expect(mistakesOf(reaction, { topic: 'cmnd/+/POWER' })).toEqual(['topic: must be one topic, without + or #']);
  });
});
