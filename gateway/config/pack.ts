// A `pack` under `queries` stands for every rule that is of use on this site.
import * as z from 'zod';
import { section } from '../../drivers/kit/settings.js';
import type { AssetKind, Assets } from '../../drivers/sdk/asset.js';
import { FREEZER } from '../assets/freezer.js';
import { isAlarmQuery } from '../incidents/settings.js';
import { CHECKS_RULE } from '../records/checks/nodes.js';
import { inSlices } from '../runtime/async.js';
import { type CheckedQuery, checkQuery } from './queries.js';
import type { Reader } from './reader.js';
import { itemsOf } from './references.js';
import { PACKS, type Pack, packRules, ruleId, ruleName } from './rule-file.js';
import { DEFAULT_OUTBOX_CAPACITY } from './schema.js';
import type { Supplies } from './supplies.js';
import type { Path } from './yaml-file.js';

/** A cold room without this rule is a mistake, so it stays, and `check` says what it lacks. */
const ESSENTIAL = 'too-warm';

/** What each other kind of asset gets. Freezers have too-warm and too-cold in place of the first. */
const FOR_OTHER_ASSETS = ['out-of-range', 'sensor-silent', 'probe-fault'];

/** What head office takes from the other pack: without it, nobody would know that it hears no site. */
const FOR_HEAD_OFFICE = 'gateway-unwell';

/** It comes with any source that gives what it needs. */
const SITE_INCIDENT = { rule: 'site-incident', label: 'SiteIncident' };

const packSchema = section({ pack: z.enum(PACKS), except: z.array(ruleName).default([]) });

export const isPack = (reader: Reader, path: Path): boolean => reader.valueAt([...path, 'pack']) !== undefined;

/**
 * An alarm rule is taken if the sources give what it needs, and any rule if a reaction names it. An entry of its own
 * with the same id takes a rule's place. `idle` names the alarm rules that could never fire here.
 */
export async function readPack(
  path: Path,
  reader: Reader,
  supplies: Supplies,
  taken: ReadonlySet<unknown>,
  assets: Assets,
): Promise<{ queries: CheckedQuery[]; idle: string[] }> {
  const { pack = 'cold-chain', except = [] } = reader.read(packSchema, path) ?? {};
  const named = itemsOf(reader, ['reactions'])
    .flatMap((reaction) => itemsOf(reader, [...reaction, 'queries']))
    .map((item) => reader.valueAt(item));
  const queries: CheckedQuery[] = [];
  const idle: string[] = [];
  const others = assets.kinds.filter(({ label }) => label !== FREEZER);
  await inSlices(rulesOf(pack, others, named), ({ rule, asset }) => {
    const id = ruleId(rule, asset);
    if (taken.has(id) || except.includes(rule)) return;
    const query = checkQuery({ id, rule, asset, outboxCapacity: DEFAULT_OUTBOX_CAPACITY }, path, reader, assets);
    if (!query) return;
    const isWanted =
      pack === 'fleet' ||
      (others.length === 0 ? rule === ESSENTIAL : rule === FOR_OTHER_ASSETS[0]) ||
      named.includes(id);
    if (!isWanted && !isAlarmQuery(query.inspection)) return;
    if (isWanted || !query.header?.needs.some((need) => !supplies.meet(need))) queries.push(query);
    else idle.push(id);
  });
  return { queries, idle };
}

/** `others` are the kinds of asset beside freezers, and `named` the queries that reactions name. */
function rulesOf(pack: Pack, others: AssetKind[], named: unknown[]): { rule: string; asset: string }[] {
  const plain = (rules: string[]): { rule: string; asset: string }[] => rules.map((rule) => ({ rule, asset: FREEZER }));
  const coldChain = packRules('cold-chain').filter((rule) => rule !== FOR_OTHER_ASSETS[0] && rule !== CHECKS_RULE);
  if (pack === 'fleet')
    return plain([...packRules(pack), ...coldChain.filter((rule) => rule === FOR_HEAD_OFFICE || named.includes(rule))]);
  return [
    ...plain(coldChain),
    ...others.flatMap(({ label }) => FOR_OTHER_ASSETS.map((rule) => ({ rule, asset: label }))),
  ];
}

/** The rules that a config has without naming them, unless their id is `taken`. */
export function impliedRules(reader: Reader, supplies: Supplies, taken: ReadonlySet<unknown>): CheckedQuery[] {
  const { rule, label } = SITE_INCIDENT;
  if (taken.has(rule) || !supplies.labels.has(label)) return [];
  const query = checkQuery({ id: rule, rule, outboxCapacity: DEFAULT_OUTBOX_CAPACITY }, ['sources'], reader);
  return query ? [query] : [];
}
