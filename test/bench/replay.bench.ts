// A million rows through three rules, from the start of the command to its end.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { CLI } from '../support/site.js';
import { report, round } from './measure.js';

const ROWS = 1_000_000;
const SITE = `sources: [{ id: site, kind: inventory, preset: freezer, nodes: [{ label: Freezer, id: a }] }]
queries: [{ rule: too-warm }, { rule: too-cold }, { rule: sensor-silent }]`;
const PRINT_USAGE = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

test('replay', { timeout: 600_000 }, async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'stillwatch.yaml'), SITE);
  const rows = Array.from({ length: ROWS }, (_, minute) => {
    const time = new Date(Date.UTC(2023, 0, 1, 0, minute)).toISOString().slice(0, 19).replace('T', ' ');
    return `${time},${minute % 10_000 < 30 ? -9 : (-20 + Math.sin(minute)).toFixed(1)}`;
  });
  const figures = [];
  for (const [order, lines] of Object.entries({ 'oldest first': rows, 'newest first': rows.toReversed() })) {
    writeFileSync(join(cwd, 'log.csv'), `Time,Temperature (°C)\n${lines.join('\n')}\n`);
    const startedAt = performance.now();
    const child = spawn(process.execPath, ['--import', PRINT_USAGE, CLI, 'replay', 'log.csv', '--timezone', 'UTC'], {
      cwd,
    });
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    expect(stdout).toContain(`100 alarms in ${ROWS} rows`);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
    figures.push({
      order,
      seconds: round((performance.now() - startedAt) / 1000, 1),
      'CPU seconds': round((userCPUTime + systemCPUTime) / 1e6, 1),
      'peak MB': round(maxRSS / 1024),
    });
  }
  report('A million rows through too-warm, too-cold and sensor-silent', figures);
});
