import { closeSync, constants, openSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { Pty } from '../../../../hardware-sim/pty.js';
import { background } from '../../../support/programs.js';
import { scratch } from '../../../support/scratch.js';
import { CLI } from '../../../support/site.js';

const [HOME, DOWN, LEAVE] = ['\x1b[H', '\x1b[B', '\x1b[?1049l'];

test('on a terminal the site is shown live, and keys cause faults', async () => {
  const directory = scratch();
  const terminal = new Pty(join(directory, 'terminal')).plug();
  onTestFinished(() => terminal.unplug());
  let shown = '';
  terminal.onData = (bytes) => (shown += bytes);
  const fd = openSync(terminal.path, constants.O_RDWR | constants.O_NOCTTY);
  const args = [CLI, 'sim', '-c', 'examples/site/stillwatch.yaml', '--speed', '300'];
  const sim = background(process.execPath, args, {
    stdio: [fd, fd, 'pipe'],
    env: { ...process.env, TMPDIR: directory },
  });
  closeSync(fd);
  /** The last frame that is whole. */
  const screen = () => stripVTControlCharacters(shown.split(HOME).at(-2) ?? '');

  await expect.poll(screen).toMatch(/siren +GPIO line 17 +low/);
  expect(screen().split('\n')).toHaveLength(24);
  terminal.write('d');
  await expect.poll(screen).toMatch(/> walk-in .* door-open/);
  await expect.poll(screen).toMatch(/door-lamp +coil 0 of unit 9 +on \(ALARM\)/);
  await expect.poll(screen).toMatch(/ROWS: 3.*\s+\S+ .*id="walk-in"/);
  terminal.write(`${DOWN}pb `);
  await expect
    .poll(screen)
    .toMatch(/paused +POWER-CUT.*> ice-cream +\S+ °C +none .* probe-unplugged.*line 17 +unpowered/s);

  terminal.write('q');
  expect(await sim.closed).toEqual([0, null]);
  await expect.poll(() => shown.split(LEAVE)[1] ?? '').toMatch(/door-open at walk-in begins.*Rehearsed/s);
});
