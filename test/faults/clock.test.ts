import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needPackage } from '../support/programs.js';
import { site, warmFor } from '../support/site.js';

/** libfaketime moves the wall clock of one process, and leaves its monotonic clock and the machine's alone. */
function wallClock(directory) {
  needPackage('faketime');
  const file = join(directory, 'clock-offset');
  const setOffset = (seconds) => {
    writeFileSync(`${file}.new`, `${seconds < 0 ? '' : '+'}${seconds}\n`);
    renameSync(`${file}.new`, file);
  };
  setOffset(0);
  const env = {
    LD_PRELOAD: '/usr/$LIB/faketime/libfaketimeMT.so.1',
    FAKETIME_TIMESTAMP_FILE: file,
    FAKETIME_NO_CACHE: '1',
    FAKETIME_DONT_FAKE_MONOTONIC: '1',
  };
  return { setOffset, env };
}

test('a box that boots a day in the past learns of its outage from the first step of its real clock', async () => {
  const gateway = await site({ queries: [warmFor(900)] });
  const { setOffset, env } = wallClock(gateway.directory);
  await gateway.start(env);
  await (await gateway.sensor()).send('f/before', { temp: 35 });
  await gateway.kill();
  setOffset(-86_400);
  await gateway.start(env);
  await (await gateway.sensor()).send('f/after', { temp: 35 });
  expect(await gateway.rows('warm')).toEqual([]);

  setOffset(3600);
  await expect.poll(() => gateway.rows('warm')).toEqual([{ id: 'before' }]);
  const { timers, now } = await gateway.api('timers');
  expect(timers).toMatchObject([{ subject: 'Freezer after' }]);
  expect(Date.parse(timers[0].due) - Date.parse(now)).toBeGreaterThan(800_000);
});
