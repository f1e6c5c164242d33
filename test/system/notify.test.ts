import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { background, needPackage } from '../support/programs.js';
import { site } from '../support/site.js';

test('systemd hears READY once the gateway answers, then its watchdog fed, then STOPPING', async () => {
  needPackage('socat');
  const box = await site();
  const socket = join(box.directory, 'notify');
  const systemd = background('socat', ['-u', `UNIX-RECV:${socket}`, 'STDOUT']);
  await expect.poll(() => existsSync(socket)).toBe(true);
  const gateway = box.spawn(['run'], { NOTIFY_SOCKET: socket, WATCHDOG_USEC: '200000' });
  await expect.poll(() => systemd.output).toContain('READY=1');
  expect((await box.get('/healthz')).status).toBe(200);
  await expect.poll(() => systemd.output).toMatch(/READY=1(WATCHDOG=1){3}/);
  await gateway.end('SIGTERM');
  await expect.poll(() => systemd.output).toContain('STOPPING=1');
});
