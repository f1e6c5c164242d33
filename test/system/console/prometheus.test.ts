import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { consoleSite, FRIDGES, ODD_NAME, TOO_WARM_ALARM } from '../../support/console.js';
import { MINUTE } from '../../support/gateway.js';
import { freePort, untilListening } from '../../support/ports.js';
import { background, needPackage } from '../../support/programs.js';

async function warmSite(console) {
  needPackage('prometheus');
  const nodes = [...FRIDGES[0].nodes, { label: 'Freezer', id: 'two\nlines', properties: { battery: 0, high: 0 } }];
  const reactions = [{ id: 'log', kind: 'log', queries: ['too-warm'] }];
  const sources = [{ ...FRIDGES[0], nodes }, FRIDGES[1]];
  const site = await consoleSite({ console, sources, queries: [TOO_WARM_ALARM], reactions });
  await site.report('dairy', { temp: 9.25, door: true });
  await site.report('vaccines', { temp: 4 });
  await site.report('vaccines', { temp: 85 });
  site.clock.advance(15 * MINUTE);
  return site;
}

test('promtool finds nothing wrong with the metrics', async () => {
  const site = await warmSite();
  const metrics = async () => (await site.call('/metrics')).body;
  await expect.poll(metrics).toContain('stillwatch_incidents_active{severity="warning"} 1\n');
  const input = await metrics();
  expect(input).toContain('stillwatch_input_rejected_total{source="wifi"} 1\n');
  expect(spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
});

test('Prometheus scrapes through the login, and gets names intact and no value from a faulty probe', async () => {
  const site = await warmSite({ password: 'shared' });
  const [port, file] = [await freePort(), join(site.directory, 'prometheus.yml')];
  const job = {
    job_name: 'stillwatch',
    scrape_interval: '1s',
    basic_auth: { username: 'prometheus', password: 'shared' },
    static_configs: [{ targets: [`127.0.0.1:${site.port}`] }],
  };
  writeFileSync(file, stringify({ scrape_configs: [job] }));
  const flags = [`--config.file=${file}`, `--web.listen-address=127.0.0.1:${port}`];
  background('prometheus', [...flags, `--storage.tsdb.path=${join(site.directory, 'tsdb')}`]);
  await untilListening(port);
  const temperatures = async () => {
    const response = await fetch(`http://127.0.0.1:${port}/api/v1/query?query=stillwatch_freezer_temperature`);
    return (await response.json()).data.result.map(({ metric, value }) => [metric.name, metric.unit, value[1]]);
  };
  await expect.poll(temperatures, { interval: 250, timeout: 60_000 }).toEqual([[ODD_NAME, 'C', '9.25']]);
});
