import { dirname, resolve } from 'node:path';
import type { Site } from '../../drivers/sdk/index.js';
import { assetsOf } from '../assets/assets.js';
import { assetKindsSchema } from '../assets/settings.js';
import { correctiveSchema } from '../incidents/corrective/settings.js';
import { INCIDENTS_ID, isAlarmQuery } from '../incidents/settings.js';
import { CHECKS_ID, CHECKS_RULE } from '../records/checks/nodes.js';
import { recordsSchema } from '../records/settings.js';
import { inTurnOfItsOwn, mapInSlices } from '../runtime/async.js';
import type { Catalog, Config } from './config.js';
import { consoleSchema } from './console-schema.js';
import { checkCoverage } from './coverage.js';
import { checkDevices } from './devices.js';
import { limitEntries, readEach, readReaction, readSource } from './entries.js';
import type { Environment } from './environment.js';
import { addImpliedSources } from './implied.js';
import { checkAssets, checkEndReasons, checkHearing } from './oversights.js';
import { impliedRules, isPack, readPack } from './pack.js';
import { ConfigError } from './problem.js';
import { type CheckedQuery, checkQuery, readQuery } from './queries.js';
import { Reader } from './reader.js';
import { checkRecords } from './records.js';
import { checkReferences, idAt, itemsOf } from './references.js';
import { checkRowReads } from './row-reads.js';
import { DEFAULT_OUTBOX_CAPACITY, dataDirSchema, fileSchema, gatewaySchema, PAGING_KEYS } from './schema.js';
import { Supplies } from './supplies.js';
import { YamlFile } from './yaml-file.js';

/** Reads and checks a whole file. Throws a ConfigError that lists every mistake in it. */
export async function loadConfig<Broker>(
  name: string,
  catalog: Catalog<Broker>,
  environment: Environment = process.env,
): Promise<Config<Broker>> {
  return checkConfig(await YamlFile.read(name), catalog, environment);
}

export async function checkConfig<Broker>(
  file: YamlFile,
  catalog: Catalog<Broker>,
  environment: Environment,
): Promise<Config<Broker>> {
  const { name } = file;
  // A file that is caught half saved would otherwise, on a reload, remove every source and its timers.
  if (file.document.contents === null)
    file.add(file.placeAt(0), 'the file is empty; `stillwatch init` writes one to start from');
  // With thousands of assets some steps are long, so a running gateway gets its turns between them.
  const reader = await inTurnOfItsOwn(() => new Reader(file, environment));
  const has = (key: string): boolean => reader.valueAt([key]) !== undefined;
  const directory = dirname(resolve(name));
  limitEntries(reader);
  reader.read(fileSchema, []);
  const gateway = reader.read(gatewaySchema(directory), ['gateway']);
  const assets = assetsOf(reader.read(assetKindsSchema, ['assets']));
  const site = siteOf({ directory, name: gateway?.name, hasBroker: has('broker'), assets }, gateway?.timezone);

  const context = { reader, site, catalog };
  const broker = has('broker') ? reader.read(catalog.brokerSchema(site), ['broker']) : undefined;
  const console = has('console') ? reader.read(consoleSchema(site), ['console']) : undefined;
  const listed = await readEach('sources', readSource, context);
  const sources = listed.filter(isThere);
  // Holidays alone page nobody where the checks have a use for them.
  const hasPaging = PAGING_KEYS.some((key) => has(key) && !(key === 'holidays' && has('checks')));
  const checks = has('checks') ? (await import('./checks.js')).readChecks(sources, hasPaging, reader) : undefined;
  const corrective = reader.read(correctiveSchema(site.assets), ['correctiveAction']);
  const given = await inTurnOfItsOwn(() => Supplies.of(sources));
  const { queries, idleRules, isWhole } = await readQueries(reader, site, given, checks !== undefined);
  const reactions = await readEach('reactions', readReaction, context);
  const alarms = queries.filter(({ inspection }) => isAlarmQuery(inspection)).map(({ definition }) => definition.id);
  const paging = hasPaging ? await (await import('./paging.js')).readPaging(sources, context) : undefined;
  const channels = hasPaging ? paging?.channels : [];
  const reports =
    has('reports') && gateway
      ? (await import('./reports.js')).readReports({ sources, channels, dataDir: gateway.dataDir }, reader)
      : undefined;
  const records =
    has('records') || has('reports') || hasPaging || alarms.length > 0
      ? reader.read(recordsSchema(site.assets), ['records'])
      : undefined;
  await addImpliedSources(sources, queries, context);

  await checkReferences(context, listed, {
    sources: [
      ...sources.map(({ params }) => params.id),
      ...(records ? [INCIDENTS_ID] : []),
      ...(checks ? [CHECKS_ID] : []),
    ],
    queries: queries.map(({ definition }) => definition.id),
  });
  let watched = 0;
  // An entry with a mistake in it would look like one that is not there.
  if (listed.every(isThere)) {
    const supplies = await inTurnOfItsOwn(() => Supplies.of(sources, records !== undefined, checks !== undefined));
    checkCoverage(supplies, queries, reader);
    checkDevices(sources, queries, reader);
    if (records) checkRecords(records, site.assets, supplies, reader);
    if (isWhole) for (const kind of site.assets.kinds) watched += checkAssets(kind, sources, queries, supplies, reader);
  }
  checkEndReasons(queries, reader);
  if (isWhole && reactions.every(isThere)) checkHearing(queries, reactions, hasPaging, reader);
  checkRowReads(reactions, queries, reader);

  file.throwIfWrong();
  if (!gateway || !corrective) throw new ConfigError(file.problems);
  return {
    file: name,
    site,
    gateway,
    broker,
    console,
    sources,
    queries: queries.map(({ definition }) => definition),
    countdowns: new Map(queries.map(({ definition, header }) => [definition.id, header?.countdowns])),
    alarms,
    idleRules,
    watched,
    records,
    checks,
    reports,
    corrective,
    reactions: reactions.filter(isThere),
    paging,
    warnings: file.problems,
  };
}

/** A function of its own, or the getter would keep the whole parsed file in memory. */
function siteOf(known: Omit<Site, 'timezone'>, timezone: string | undefined): Site {
  return {
    ...known,
    // Asked only when a driver needs it, since the time zone tables cost several megabytes.
    get timezone() {
      return timezone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone;
    },
  };
}

/** `isWhole` says that every entry could be read. */
async function readQueries(
  reader: Reader,
  site: Site,
  supplies: Supplies,
  hasChecks: boolean,
): Promise<{ queries: CheckedQuery[]; idleRules: string[]; isWhole: boolean }> {
  const entries = itemsOf(reader, ['queries']);
  const single = entries.filter((path) => !isPack(reader, path));
  const own = await mapInSlices(single, (path) => readQuery(path, reader, site));
  const taken = new Set(single.map((path) => idAt(reader, path)));
  const missed = { id: CHECKS_RULE, rule: CHECKS_RULE, outboxCapacity: DEFAULT_OUTBOX_CAPACITY };
  if (hasChecks && !taken.has(CHECKS_RULE)) own.push(checkQuery(missed, ['checks'], reader));
  const [queries, idle, packs] = [[] as CheckedQuery[], [] as string[], new Set<unknown>()];
  for (const path of entries.filter((entry) => isPack(reader, entry))) {
    const name = reader.valueAt([...path, 'pack']);
    if (packs.has(name)) reader.report(path, 'the pack is there already');
    packs.add(name);
    const pack = await readPack(path, reader, supplies, taken, site.assets);
    for (const { definition } of pack.queries) taken.add(definition.id);
    queries.push(...pack.queries);
    idle.push(...pack.idle);
  }
  queries.push(...impliedRules(reader, supplies, taken));
  return { queries: [...queries, ...own.filter(isThere)], idleRules: idle, isWhole: own.every(isThere) };
}

/** Reads `gateway.dataDir` alone, so that a command finds the running gateway without its secrets or drivers. */
export function findDataDir(name: string, environment: Environment = process.env): string {
  const file = YamlFile.readSync(name);
  const path = ['gateway', 'dataDir'];
  const dataDir = new Reader(file, environment).read(dataDirSchema(dirname(resolve(name))), path);
  const { line, column } = file.placeOf(path);
  const problems = file.problems.filter((problem) => problem.line === line && problem.column === column);
  if (dataDir === undefined || problems.length > 0) throw new ConfigError(problems);
  return dataDir;
}

function isThere<T>(item: T | undefined): item is T {
  return item !== undefined;
}
