// A whole service in this process, on a clock that the test moves, with a source that the test speaks through.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import * as z from 'zod';
import { Feed, NodeMapping } from '../../drivers/kit/mapping/index.js';
import { loadEditable } from '../../gateway/config/edits/origin.js';
import { loadConfig } from '../../gateway/config/load.js';
import { YamlFile } from '../../gateway/config/yaml-file.js';
import { ControlClient } from '../../gateway/control/client.js';
import { ManualClock } from '../../gateway/index.js';
import { runtime } from '../../gateway/runtime/gateway.js';
import { catalog } from '../../gateway/service/catalog.js';
import { Service } from '../../gateway/service/service.js';
import { crashCopy } from './crash-copy.js';
import { MINUTE, NOON, Probes, Recorder } from './gateway.js';
import { memoryLog } from './log.js';
import { scratch } from './scratch.js';

export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Above 8 for five minutes; critical above 20. */
export const WARM = {
  id: 'warm',
  query: `MATCH (f:Freezer) WHERE drasi.trueFor(f.temp > 8, duration({minutes: 5}))
    RETURN 'too-warm' AS alarm, f.id AS id, f.id + ' is at ' + toString(f.temp) AS message, 300 AS delaySeconds,
      CASE WHEN f.temp > 20 THEN 'critical' ELSE 'warning' END AS severity, f.temp AS value`,
};
/** Above 8 at once. */
export const HOT = { id: 'hot', query: `MATCH (f:Freezer) WHERE f.temp > 8 RETURN 'hot' AS alarm, f.id AS id` };
export const RULES = [{ rule: 'siren' }, { rule: 'notify' }, { rule: 'unacknowledged' }];

export const inventory = (...properties) => ({
  id: 'site',
  kind: 'inventory',
  nodes: ['a', 'b'].map((id, index) => ({
    label: 'Freezer',
    id,
    properties: { unit: 'C', low: 2, high: 8, ...properties[index] },
  })),
});

/** Freezers `a` and `b`. `rung` has the text of each message that a phone on `notify` would get. `kinds` go into the catalog. */
export async function coldRoom({
  at = NOON,
  directory = scratch(),
  isSynchronised,
  kinds,
  isEditable,
  ...config
} = {}) {
  const [clock, log, rung] = [new ManualClock(at), memoryLog(), []];
  Object.assign(clock, { isSynchronised });
  const dataDir = join(directory, 'data');
  const client = new ControlClient(dataDir);
  const probes = new Probes();
  const phone = (params) =>
    Object.assign(new Recorder(params.queries, params), {
      handle: async ({ results }) =>
        void rung.push(...results.filter(({ type }) => type !== 'DELETE').map(({ data }) => data.text)),
    });
  const drivers = {
    ...catalog,
    ...kinds,
    sources: {
      ...catalog.sources,
      probes: async () => ({ source: { schema: () => z.object({}), create: () => probes } }),
    },
    reactions: { phone: async () => ({ reaction: { schema: () => z.object({}), create: phone } }) },
  };
  const load = ({ site = inventory(), timezone = 'UTC', queries = [WARM], rules = RULES, ...rest }) => {
    const file = join(directory, 'stillwatch.yaml');
    const sources = [site, { id: 'probes', kind: 'probes' }];
    const reactions = [{ id: 'phone', kind: 'phone', queries: ['notify'] }];
    writeFileSync(
      file,
      stringify(
        { gateway: { id: 'test', timezone }, sources, queries: [...queries, ...rules], reactions, ...rest },
        { lineWidth: 0 },
      ),
    );
    return isEditable ? loadEditable(YamlFile.readSync(file), drivers, process.env) : loadConfig(file, drivers);
  };
  const service = await Service.start(await load(config), { clock, log });
  onTestFinished(() => service.stop());
  const run = service.gateway[runtime];
  const fields = { temp: { type: 'number' }, button: { type: 'boolean' } };
  const mapping = new NodeMapping({ label: 'Freezer', fields }, { timezone: 'UTC', into: 'site' });
  const feed = new Feed(probes, probes.context);

  const room = {
    ...{
      service,
      load: (next) => load({ ...config, ...next }),
      run,
      clock,
      log,
      client,
      probes,
      rung,
      directory,
      dataDir,
    },
    /** Through the mapping, so `nan` is a fault. Nothing waits for it. */
    read(id, temp, more = {}) {
      const reading = mapping.read((name) => ({ temp, ...more })[name], mapping.addressOf(new Map([['id', id]])));
      void feed.write('', [reading], { lazy: true });
    },
    /** One message with readings as [epoch ms, temp]. Resolves once it is on disk. */
    upload(id, ...readings) {
      const read = ([at, temp]) => ({
        ...mapping.read((name) => ({ temp })[name], mapping.addressOf(new Map([['id', id]]))),
        measuredAt: at,
      });
      return feed.write('', readings.map(read));
    },
    /** Resolves once every reaction has caught up. */
    async settle() {
      do await run.ledger.commits.commitOrFail().then(() => nextTurn());
      while (
        run
          .report()
          .components.some(({ backlog, status }) => backlog > 0 && status === 'running' && !run.ledger.commits.failure)
      );
    },
    async report(id, temp) {
      room.read(id, temp);
      await room.settle();
    },
    async pass(ms) {
      clock.advance(ms);
      await room.settle();
    },
    get: (path) => client.get(`/api/${path}`),
    async text(path) {
      return Buffer.concat(await (await client.stream(`/api/${path}`)).toArray()).toString();
    },
    async act(name, request) {
      const list = await client.post(`/api/${name}`, { by: 'tester', ...request });
      await room.settle();
      return list;
    },
    incidents: () => service.incidents.list().incidents,
    siren: () => service.gateway.rows('siren').map(({ id }) => id),
    journal: async () => (await room.get('journal?from=2020&to=2029&limit=10000')).entries,
    /** The types of its entries, but for the first, which is the config. */
    told: async () => (await room.journal()).slice(1).map(({ type }) => type),
    /** Resolves once the journal has every entry on disk. */
    journaled: () => expect.poll(() => run.ledger.kept.journal.items.size).toBe(0),
    async reload(next) {
      await service.reload(await load({ ...config, ...next }));
      await room.settle();
    },
    /** Another room on these files, `afterMs` later. */
    async restart(afterMs, next) {
      await service.stop();
      const again = await coldRoom({ ...config, ...next, kinds, directory, at: clock.wallMs() + afterMs });
      await again.settle();
      return again;
    },
    /** A folder with the files as they are at this instant, which is what a crash would leave. */
    copy() {
      const copy = scratch();
      crashCopy(dataDir, join(copy, 'data'));
      return copy;
    },
  };
  await room.settle();
  return room;
}
