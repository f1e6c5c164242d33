import { existsSync, readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { TEMPS } from '../support/gateway.js';
import { site, uplinkPeer, warmFor } from '../support/site.js';
import { card } from './disk.js';

test('a wait that a QoS 0 reading began survives a cut, and fires with its due time', async () => {
  const { dataDir, cutPower } = card();
  const uplink = await uplinkPeer();
  const gateway = await site({
    gateway: { dataDir, flushInterval: '1m' },
    queries: [warmFor(4)],
    reactions: [uplink.reaction('warm')],
  });
  await gateway.start();
  const commits = async () => (await gateway.api('status')).store.commits;
  const before = await commits();
  await (await gateway.sensor()).send('f/a', { temp: 35 }, { qos: 0 });
  await expect.poll(commits).toBeGreaterThan(before);
  const { timers } = await gateway.api('timers');
  await cutPower(gateway.kill);
  await gateway.start();
  await expect.poll(() => uplink.events).toMatchObject([{ type: 'ADD', timestamp: timers[0].due, data: { id: 'a' } }]);
  expect((await gateway.api('status')).lastRun.clean).toBe(false);
});

test('a cut at any point of the first boot leaves a box that starts, with no damage', async () => {
  const { dataDir, cutPower } = card();
  for (const [round, delayMs] of [0, 1, 3, 8, 20].entries()) {
    const folder = `${dataDir}${round}`;
    const gateway = await site({ gateway: { dataDir: folder }, queries: [TEMPS] });
    const booting = gateway.spawn(['run']);
    await expect.poll(() => existsSync(folder) && readdirSync(folder).length > 0, { interval: 1 }).toBe(true);
    await sleep(delayMs);
    booting.child.kill('SIGSTOP');
    await cutPower(booting.end);
    await gateway.start();
    await (await gateway.sensor()).send('f/a', { temp: 1 });
    expect((await gateway.api('status')).store).toMatchObject({ state: 'ok', damage: [] });
    await gateway.kill();
  }
});
