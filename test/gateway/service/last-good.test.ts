import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../support/scratch.js';
import { site, stillwatch } from '../../support/site.js';

const warmerThan = (limit) => `MATCH (f:Freezer) WHERE f.temp > ${limit} RETURN f.id AS id`;

/** A site that is run as the package's unit runs it. */
async function packaged(more = {}) {
  const config = { gateway: { id: `\${SITE}` }, queries: [{ id: 'warm', file: 'rules/warm.cypher' }] };
  const gateway = await site({ ...config, ...more });
  const env = { STATE_DIRECTORY: scratch(), RUNTIME_DIRECTORY: scratch() };
  const keptFile = join(env.STATE_DIRECTORY, 'last-good-config.json');
  const save = (name, text) => writeFileSync(join(gateway.directory, name), text);
  mkdirSync(join(gateway.directory, 'rules'));
  save('rules/warm.cypher', warmerThan(32));
  save('secrets.txt', 'SITE=shop');
  return Object.assign(gateway, {
    env,
    save,
    mend: () => gateway.configure(config),
    kept: () => existsSync(keptFile) && readFileSync(keptFile, 'utf8'),
    async startService() {
      gateway.program = gateway.spawn(['run', '--last-good'], env);
      await expect.poll(() => gateway.program.output).toContain(' is running');
    },
  });
}

test('after a crash with every file broken, the config that last ran starts on its data, until a good one is reloaded', async () => {
  const gateway = await packaged();
  await gateway.startService();
  await (await gateway.sensor()).send('f/a', { temp: 20 });
  await expect.poll(gateway.kept).toBeTruthy();
  const first = gateway.kept();
  gateway.save('rules/warm.cypher', warmerThan(10));
  await gateway.reload();
  await expect.poll(gateway.kept).not.toBe(first);

  for (const name of ['stillwatch.yaml', 'secrets.txt', 'rules/warm.cypher']) gateway.save(name, '[ half');
  await gateway.reload();
  await gateway.kill();
  const released = await stillwatch(gateway.directory, ['output', 'release', '--last-good'], gateway.env);
  expect(released).toMatchObject({ status: 0, stderr: '' });
  await gateway.startService();
  expect(await gateway.rows('warm')).toEqual([{ id: 'a' }]);
  expect(await gateway.api('status')).toMatchObject({
    id: 'shop',
    notices: [expect.stringContaining('secrets.txt:1:1'), 'the last good config is running instead'],
  });

  gateway.mend();
  gateway.save('secrets.txt', 'SITE=shop');
  gateway.save('rules/warm.cypher', warmerThan(32));
  expect(await gateway.reload()).not.toContain('not reloaded');
  expect([(await gateway.api('status')).notices, await gateway.rows('warm')]).toEqual([[], []]);
});

test('with no config that has run, a broken one is refused', async () => {
  const gateway = await packaged();
  gateway.save('rules/warm.cypher', 'MATCH');
  expect(await stillwatch(gateway.directory, ['run', '--last-good'], gateway.env)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('warm.cypher:1:'),
  });
  expect(gateway.kept()).toBe(false);
});

test("under the last good config, a file source reads the live file in the config's folder, and not its copy", async () => {
  const paths = { a: 'kept.txt', b: 'later.json', c: 'rules/temp1' };
  const files = Object.entries(paths).map(([id, path]) => ({
    path,
    label: 'Freezer',
    id,
    fields: { temp: { from: '$' } },
  }));
  const gateway = await packaged({ sources: [{ id: 'probe', kind: 'file', every: '50ms', files }] });
  gateway.save(paths.a, '20');
  await gateway.startService();
  await expect.poll(gateway.kept).toBeTruthy();
  await gateway.kill();
  gateway.save('stillwatch.yaml', '[ half');
  for (const path of Object.values(paths)) gateway.save(path, '20');
  await gateway.startService();
  for (const path of Object.values(paths)) gateway.save(path, '40');
  await expect.poll(() => gateway.rows('warm')).toEqual([{ id: 'a' }, { id: 'b' }, { id: 'c' }]);
});
