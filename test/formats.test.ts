// Data of every released format must open whole, so a fixture is never made again.
import { cpSync, createReadStream, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadEditable } from '../gateway/config/edits/origin.js';
import { YamlFile } from '../gateway/config/yaml-file.js';
import { ControlClient } from '../gateway/control/client.js';
import { ManualClock } from '../gateway/index.js';
import { verify } from '../gateway/records/chain/verify.js';
import { catalog } from '../gateway/service/catalog.js';
import { Service } from '../gateway/service/service.js';
import { LevelDisk } from '../gateway/store/disk.js';
import { restoreBackup } from '../gateway/store/restore.js';
import { memoryLog } from './support/log.js';
import { freePort } from './support/ports.js';
import { scratch } from './support/scratch.js';
import { uplinkPeer } from './support/site.js';

const at = (time) => `2026-03-02T${time}:00.000Z`;

function copyOf(fixture) {
  const directory = scratch();
  cpSync(new URL(`fixtures/${fixture}`, import.meta.url), directory, { recursive: true });
  return directory;
}

async function restoredFrom(fixture) {
  const directory = copyOf(fixture);
  rmSync(join(directory, 'state'), { recursive: true });
  await restoreBackup(createReadStream(join(directory, 'site.backup')), join(directory, 'state'));
  return directory;
}

async function open(directory, time, env) {
  const clock = new ManualClock(Date.parse(at(time)));
  const config = await loadEditable(YamlFile.readSync(join(directory, 'stillwatch.yaml')), catalog, {
    BROKER_PORT: String(await freePort()),
    ...env,
  });
  const service = await Service.start(config, { clock, log: memoryLog() });
  onTestFinished(() => service.stop());
  const client = new ControlClient(config.gateway.dataDir);
  return { service, clock, client, api: (path) => client.get(`/api/${path}`) };
}

// Killed at 12:00 UTC, after two hours of readings each minute, with its uplink down throughout.
test('format 1 opens with its graph, waits, backlog, incidents, history and journal', async () => {
  const uplink = await uplinkPeer();
  const { service, clock, api } = await open(copyOf('format-1'), '12:05', { UPLINK_URL: uplink.reaction().url });

  expect((await api('status')).store).toMatchObject({ state: 'ok', damage: [] });
  expect(service.gateway.rows('earlier')).toEqual([{ room: 'back', before: -20.5, temp: -21.5 }]);

  const { incidents, silences } = await api('incidents');
  expect(incidents.filter(({ alarm }) => alarm === 'too-warm' || alarm === 'door-open')).toMatchObject([
    { id: '2', subject: 'warm', onsetAt: at('11:10'), alarmedAt: at('11:25'), active: true, note: 'Engineer called' },
    { id: '1', alarm: 'door-open', subject: 'cold', endedAt: at('10:20'), acknowledged: false },
  ]);
  expect(silences).toMatchObject([{ subject: 'cold', until: at('13:50') }]);

  const { entries } = await api('journal?from=2026&to=2026');
  const types = ['config', 'opened', 'ended', 'opened', 'acknowledged', 'opened', 'silenced', 'outage'];
  expect(entries.slice(0, types.length).map(({ type }) => type)).toEqual(types);
  const [cold] = (await api('report?from=2026-03-02&id=cold')).series;
  expect(cold).toMatchObject({ setup: { certificate: 'CAL-1', offset: -0.5 }, total: { min: -21.5, max: -20.5 } });
  expect(cold.total.mean).toBeCloseTo(-21, 1);
  expect(cold.gaps.filter(({ from }) => from >= at('10:00') && from < at('11:55'))).toEqual([]);

  const chained = await verify(service.records.archive.pages());
  expect(chained).toMatchObject({ faults: [], adoptedUpTo: 8 });
  expect(chained.sealedBlocks).toBeGreaterThan(0);

  clock.advance(5 * 60_000);
  await expect
    .poll(() => uplink.events.map(({ sequence, type, data, timestamp }) => [sequence, type, data.id, timestamp]))
    .toEqual([
      [1, 'ADD', 'warm', at('11:25')],
      // The rule has gained a column.
      [2, 'UPDATE', 'warm', expect.any(String)],
      [3, 'ADD', 'waiting', at('12:10')],
    ]);
});

// Started an hour slow, and set at 10:00. Two sensors then fell silent, which was one incident. Its acknowledgement at
// 10:35 had not reached the journal when the backup was taken and the gateway killed.
describe('format 1, with an incident about two sensors,', () => {
  async function expectWhole(directory) {
    const { api, client, service } = await open(directory, '10:40');
    const shared = {
      active: true,
      acknowledgedBy: 'night shift',
      onsetAt: at('10:00'),
      notes: [{ text: 'Bus unplugged' }],
    };
    const { incidents } = await api('incidents');
    expect(incidents).toMatchObject([
      { ...shared, id: '1', subject: 'a', message: 'No readings from a (temp)' },
      { ...shared, id: '2', subject: 'b', message: 'No readings from b (temp)', group: incidents[0].group },
    ]);
    expect([service.gateway.rows('siren'), service.gateway.rows('notify')]).toEqual([[], []]);
    await client.post('/api/mute', { by: 'night shift', requestId: 'r1' });
    const { entries } = await api('journal?from=2026&to=2026');
    expect(entries.filter(({ type }) => type !== 'outage' && type !== 'config').map((it) => [it.type, it.at])).toEqual([
      ['clock-step', at('10:00')],
      ['opened', at('10:30')],
      ['acknowledged', at('10:35')],
    ]);
    expect(entries[0]).toMatchObject({ type: 'config', at: at('10:00') });
    expect((await api('status')).store.damage).toEqual([]);
    expect(await verify(service.records.archive.pages())).toMatchObject({
      faults: [],
      adoptedUpTo: expect.any(Number),
    });
    await service.stop();
  }

  test('becomes one for each, and opens the same again', async () => {
    const directory = copyOf('format-1-dead-bus');
    await expectWhole(directory);
    await expectWhole(directory);
  });

  test('does so from its backup', async () => {
    await expectWhole(await restoredFrom('format-1-dead-bus'));
  });

  test.each([0, 1, 2, 3, 4])('comes to no harm if only the first %i writes reach the disk', async (count) => {
    const directory = copyOf('format-1-dead-bus');
    const { write } = LevelDisk.prototype;
    let writes = 0;
    const cut = vi.spyOn(LevelDisk.prototype, 'write').mockImplementation(function (batch) {
      return writes++ < count ? write.call(this, batch) : Promise.reject(new Error('no power'));
    });
    onTestFinished(() => cut.mockRestore());
    await (await open(directory, '10:40')).service.stop();
    cut.mockRestore();
    await expectWhole(directory);
  });
});

// Backed up and killed at 11:00 UTC, after an hour of readings each minute, with its uplink down throughout.
test.each([
  ['data directory', copyOf],
  ['backup', restoredFrom],
])("format 2's %s opens with its readings, waits, backlog, edits, checks and records", async (_, prepare) => {
  const uplink = await uplinkPeer();
  const env = { UPLINK_URL: uplink.reaction().url, NTFY_URL: `http://127.0.0.1:${await freePort()}` };
  const { service, clock, api } = await open(await prepare('format-2'), '11:05', env);

  expect((await api('status')).store).toMatchObject({ state: 'ok', damage: [] });
  expect(service.gateway.rows('earlier')).toEqual([{ room: 'back', before: -20.5, temp: -21.5 }]);
  expect((await api('site')).assets.at(-1)).toMatchObject({ id: 'cold', properties: { high: -18 }, edited: ['high'] });
  expect((await api('incidents')).incidents.filter(({ alarm }) => alarm === 'too-warm')).toMatchObject([
    { subject: 'warm', onsetAt: at('10:10'), alarmedAt: at('10:25'), active: true, note: 'Engineer called' },
  ]);
  const { entries } = await api('journal?from=2026&to=2026');
  expect(entries.map(({ type }) => type)).toEqual(
    expect.arrayContaining(['checked', 'edit', 'opened', 'paged', 'acknowledged']),
  );
  const [cold] = (await api('report?from=2026-03-02&id=cold')).series;
  expect(cold.total).toMatchObject({ min: -21.5, max: -20.5 });
  expect((await verify(service.records.archive.pages())).faults).toEqual([]);

  clock.advance(5 * 60_000);
  await expect
    .poll(() => uplink.events.map(({ type, data, timestamp }) => [type, data.id, timestamp]))
    .toEqual([
      ['ADD', 'warm', at('10:25')],
      ['ADD', 'waiting', at('11:10')],
    ]);
});
