import { dirname, resolve } from 'node:path';
import type { Site } from '../../drivers/sdk/index.js';
import type { Catalog, Config } from './config.js';
import { consoleSchema } from './console-schema.js';
import { checkCoverage } from './coverage.js';
import { readReaction, readSource } from './entries.js';
import type { Environment } from './environment.js';
import { ConfigError } from './problem.js';
import { readQuery } from './queries.js';
import { Reader } from './reader.js';
import { checkReferences, itemsOf } from './references.js';
import { dataDirSchema, fileSchema, gatewaySchema } from './schema.js';
import { YamlFile } from './yaml-file.js';

/** Reads and checks a whole file. Throws a ConfigError that lists every mistake in it. */
export async function loadConfig<Broker>(
  name: string,
  catalog: Catalog<Broker>,
  environment: Environment = process.env,
): Promise<Config<Broker>> {
  const file = new YamlFile(name);
  // A file that is caught half saved would otherwise, on a reload, remove every source and its timers.
  if (file.document.contents === null)
    file.add(file.placeAt(0), 'the file is empty; `stillwatch init` writes one to start from');
  const reader = new Reader(file, environment);
  const has = (key: string): boolean => reader.valueAt([key]) !== undefined;
  const directory = dirname(resolve(name));
  reader.read(fileSchema, []);
  const gateway = reader.read(gatewaySchema(directory), ['gateway']);
  const site: Site = {
    directory,
    hasBroker: has('broker'),
    // Asked only when a driver needs it, since the time zone tables cost several megabytes.
    get timezone() {
      return gateway?.timezone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone;
    },
  };

  const context = { reader, site, catalog };
  const broker = has('broker') ? reader.read(catalog.brokerSchema(site), ['broker']) : undefined;
  const console = has('console') ? reader.read(consoleSchema(site), ['console']) : undefined;
  const sources = await Promise.all(itemsOf(reader, ['sources']).map((path) => readSource(path, context)));
  const queries = itemsOf(reader, ['queries']).map((path) => readQuery(path, reader, site));
  const reactions = await Promise.all(itemsOf(reader, ['reactions']).map((path) => readReaction(path, context)));
  checkReferences(reader, sources);
  if (sources.every(isThere)) checkCoverage(sources, queries, reader);

  file.throwIfWrong();
  if (!gateway) throw new ConfigError(file.problems);
  return {
    file: name,
    site,
    gateway,
    broker,
    console,
    sources: sources.filter(isThere),
    queries: queries.filter(isThere).map(({ definition }) => definition),
    reactions: reactions.filter(isThere),
    warnings: file.problems,
  };
}

/** Reads `gateway.dataDir` alone, so that a command finds the running gateway without its secrets or drivers. */
export function findDataDir(name: string, environment: Environment = process.env): string {
  const file = new YamlFile(name);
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
