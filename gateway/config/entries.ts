// The entries under `sources` and `reactions`: finding each one's driver, and letting it read its own keys.
import { resolve } from 'node:path';
import * as z from 'zod';
import { didYouMean } from '../../drivers/kit/suggest.js';
import { type DriverModule, messageOf, type Site } from '../../drivers/sdk/index.js';
import { formatCount } from '../engine/limits.js';
import { inTurnOfItsOwn } from '../runtime/async.js';
import { reactionProblem } from '../runtime/topology.js';
import type { Catalog, ChannelEntry, Entry, ReactionEntry, SourceEntry } from './config.js';
import { fingerprintOf } from './fingerprint.js';
import { readInTurns } from './read-in-turns.js';
import type { Reader } from './reader.js';
import { itemsOf } from './references.js';
import { reactionKeys, sourceKeys } from './schema.js';
import type { Path } from './yaml-file.js';

export interface EntryContext {
  reader: Reader;
  site: Site;
  catalog: Catalog<unknown>;
}

type Role = keyof DriverModule;

const MAX_ENTRIES = 10_000;

/** Each entry takes milliseconds to check, and a reload holds up the gateway for that long. Throws a ConfigError. */
export function limitEntries(reader: Reader): void {
  for (const section of ['sources', 'queries', 'reactions']) {
    if (itemsOf(reader, [section]).length > MAX_ENTRIES) {
      const message = `there are more than the limit of ${formatCount(MAX_ENTRIES)} ${section}: let one serve many devices`;
      throw reader.file.refusal(reader.file.placeOf([section, MAX_ENTRIES]), message);
    }
  }
}

/** One after the other, so that a file which is refused half-way is read no further. */
export async function readEach<T>(
  section: string,
  read: (path: Path, context: EntryContext) => Promise<T>,
  context: EntryContext,
): Promise<T[]> {
  const entries: T[] = [];
  for (const path of itemsOf(context.reader, [section])) entries.push(await read(path, context));
  return entries;
}

export async function readSource(path: Path, context: EntryContext): Promise<SourceEntry | undefined> {
  const common = context.reader.read(z.object(sourceKeys), path);
  const entry = await readEntry('source', path, Object.keys(sourceKeys), context);
  if (!common || !entry) return undefined;
  const source = { ...entry, params: { id: common.id, autoStart: common.autoStart } };
  return attempt(path, context, () => source.driver.create(source.params, source.settings, context.site)) && source;
}

export async function readReaction(path: Path, context: EntryContext): Promise<ReactionEntry | undefined> {
  const common = context.reader.read(z.object(reactionKeys), path);
  const entry = await readEntry('reaction', path, Object.keys(reactionKeys), context);
  if (!common || !entry) return undefined;
  const { kind: _kind, module: _module, ...params } = common;
  const reaction = attempt(path, context, () => entry.driver.create(params, entry.settings, context.site));
  const problem = reaction && reactionProblem(reaction, true);
  if (problem) context.reader.report(path, `the reaction "${params.id}" ${problem}`);
  return reaction && { ...entry, params };
}

export async function readChannel(name: string, context: EntryContext): Promise<ChannelEntry | undefined> {
  const path = ['channels', name];
  const entry = await readEntry('channel', path, ['kind', 'module'], context);
  const params = { id: name };
  if (!entry || !attempt(path, context, () => entry.driver.create(params, entry.settings, context.site)))
    return undefined;
  return { ...entry, params, fingerprint: fingerprintOf([path, entry.fingerprint]) };
}

/** Constructors do no work, so making one costs nothing, and shows now what would otherwise fail at start. */
function attempt<T>(path: Path, { reader }: EntryContext, create: () => T): T | undefined {
  try {
    return create();
  } catch (error) {
    reader.report(path, messageOf(error));
    return undefined;
  }
}

async function readEntry<R extends Role>(
  role: R,
  path: Path,
  commonKeys: string[],
  context: EntryContext,
): Promise<Omit<Entry<NonNullable<DriverModule[R]>, never>, 'params'> | undefined> {
  const { reader, site } = context;
  const found = await findDriver(role, path, context);
  const driver = found?.module[role];
  if (!found || !driver) return undefined;
  const settings = await readInTurns(reader, driver.schema(site), path, commonKeys);
  if (settings === undefined) return undefined;
  for (const warning of driver.warnings?.(settings) ?? [])
    reader.report([...path, ...warning.path], warning.message, 'warning');
  // The settings too, since they hold the text of the files that the entry names.
  const fingerprint = await inTurnOfItsOwn(() =>
    fingerprintOf([reader.valueAt(path), settings, reader.valueAt(['gateway', 'timezone'])]),
  );
  return { kind: found.kind, driver, settings, fingerprint };
}

async function findDriver(
  role: Role,
  path: Path,
  { reader, site, catalog }: EntryContext,
): Promise<{ kind: string; module: DriverModule } | undefined> {
  const file = reader.valueAt([...path, 'module']);
  // A channel's name is its kind, unless it says otherwise.
  const kind =
    reader.valueAt([...path, 'kind']) ?? (role === 'channel' && file === undefined ? path.at(-1) : undefined);
  const kinds = new Map(Object.entries(catalog[`${role}s`]));
  const names = [...kinds.keys()];
  if (typeof kind === 'string' && file === undefined) {
    const load = kinds.get(kind);
    if (load) return { kind, module: await load() };
    const hint = didYouMean(kind, names) || `; the kinds are ${names.join(', ')}`;
    reader.report([...path, 'kind'], `there is no ${role} of the kind "${kind}"${hint}`);
  } else if (typeof file === 'string' && kind === undefined) {
    try {
      const module = await catalog.loadModule(resolve(site.directory, file));
      if (module[role]) return { kind: 'module', module };
      reader.report([...path, 'module'], `the module exports no ${role}`);
    } catch (error) {
      reader.report([...path, 'module'], `the module cannot be loaded: ${messageOf(error)}`);
    }
  } else {
    reader.report(path, `a ${role} needs either a kind (${names.join(', ')}) or a module of your own`);
  }
  return undefined;
}
