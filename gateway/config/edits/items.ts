// What staff may edit, as flat items: each asset, person, rota and account is a name with keys and values.
import { hash } from 'node:crypto';
import { roleOf } from '../../console/access/roles.js';
import type { Value } from '../../console/edit-types.js';
import { inSlices, inTurnOfItsOwn } from '../../runtime/async.js';
import { readsVariable } from '../environment.js';
import { ruleId } from '../rule-file.js';
import type { EditableConfig } from './origin.js';

/** The last two are the installer's alone. They are listed so that the journal can tell of their changes. */
export type Section = 'asset' | 'person' | 'rota' | 'account' | 'inventory' | 'rule';
export type Values = Record<string, Value>;

export interface Name {
  section: Section;
  name: string;
  /** Of an asset. */
  inventory?: string;
  label?: string;
}

export interface Item extends Name {
  /** Its place in the file. */
  path: (string | number)[];
  /** As it is written, so a secret is `${NAME}`. */
  own: Values;
  /** With what follows from a preset or a default. */
  inForce: Values;
}

/** By `keyOf`. */
export type Items = ReadonlyMap<string, Item>;

/** The keys of an asset that are written beside its `properties`. */
export const BESIDE_PROPERTIES = ['preset', 'sensor'];

/** The parts of a file that is known to be good. */
interface Written {
  sources?: { preset?: string; unit?: string; nodes?: (Values & { properties?: Values })[] }[];
  queries?: { id?: string; rule?: string; asset?: string; params?: Values }[];
  people?: Values[];
  rotas?: { shifts: Values[]; swaps?: Values[] }[];
}

export const keyOf = ({ section, name, inventory, label }: Name): string =>
  JSON.stringify([section, name, inventory, label]);

/** What messages and the journal call it. */
export const subjectOf = ({ section, name }: Name): string => (section === 'asset' ? name : `${section}/${name}`);

export const nameOf = ({ section, name, inventory, label }: Name): Name => ({ section, name, inventory, label });

/** It starts with a letter that no spreadsheet reads as part of a number. */
export function versionOf({ inForce }: Item): string {
  const sorted = Object.entries(inForce).sort(([a], [b]) => (a < b ? -1 : 1));
  return `v${hash('sha256', JSON.stringify(sorted)).slice(0, 10)}`;
}

export async function itemsOf(config: EditableConfig): Promise<Items> {
  const written: Written = await inTurnOfItsOwn(() => JSON.parse(config.origin.written));
  const items = new Map<string, Item>();
  for (const some of [assets, others]) await inSlices(some(config, written), (item) => items.set(keyOf(item), item));
  return items;
}

export function withoutUndefined(values: Record<string, unknown>): Values {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Values;
}

function* assets({ sources, site }: EditableConfig, written: Written): Iterable<Item> {
  const labels = site.assets.kinds.map(({ label }) => label);
  for (const [sourceIndex, { driver, params, settings }] of sources.entries()) {
    const entry = written.sources?.[sourceIndex];
    if (!driver.inventory || !entry) continue;
    const path = ['sources', sourceIndex];
    yield plain('inventory', params.id, path, withoutUndefined({ preset: entry.preset, unit: entry.unit }));
    for (const [index, { label, properties, sensor }] of driver.inventory.elements(settings).entries()) {
      const node = entry.nodes?.[index];
      if (!node || !labels.includes(label)) continue;
      const { id, ...rest } = properties;
      const inForce = withoutUndefined({ ...rest, sensor });
      const own = withoutUndefined({ ...node.properties, preset: node.preset, sensor: node.sensor });
      for (const [key, value] of Object.entries(own)) {
        if (readsVariable(value)) inForce[key] = value;
        // YAML may have guessed another type than the schema wants.
        else if (!JSON.stringify(value).includes('${')) own[key] = inForce[key] ?? null;
      }
      const name = { section: 'asset' as const, name: String(id), inventory: params.id, label };
      yield { ...name, path: [...path, 'nodes', index], own, inForce };
    }
  }
}

function* others({ paging, console }: EditableConfig, written: Written): Iterable<Item> {
  const { people = [], rotas = [] } = paging?.routing.settings ?? {};
  for (const [index, person] of people.entries()) {
    const contacts = person.contacts.map(({ channel, address }) => {
      const typed = written.people?.[index]?.[channel];
      return { channel, address: typeof typed === 'string' ? typed : address };
    });
    yield plain('person', person.name, ['people', index], { contacts });
  }
  for (const [index, { name }] of rotas.entries()) {
    const { shifts, swaps } = written.rotas?.[index] ?? {};
    yield plain('rota', name, ['rotas', index], { shifts: withLists(shifts), swaps: withLists(swaps) });
  }
  for (const [index, user] of (console?.users ?? []).entries()) {
    const own = { role: roleOf(user), password: user.passwordHash };
    yield plain('account', user.name, ['console', 'users', index], own);
  }
  for (const [index, { id, rule, asset, params }] of (written.queries ?? []).entries()) {
    if (rule) yield plain('rule', id ?? ruleId(rule, asset), ['queries', index], params ?? {});
  }
}

function plain(section: Section, name: string, path: Item['path'], own: Values): Item {
  return { section, name, path, own, inForce: own };
}

/** In the file, one value stands for a list of one. */
function withLists(entries?: Values[] | null): Values[] {
  const list = (value: Value | undefined): Value | undefined =>
    value === undefined ? value : [value].flat().map(String);
  return (entries ?? []).map((entry) => withoutUndefined({ ...entry, days: list(entry.days), tell: list(entry.tell) }));
}
