// A rule is a .cypher file whose comments declare its parameters, and what it cannot fire without:
//   // @param delay 15m  Its meaning.
//   // @needs Freezer.temp Freezer.high|low
//   // @routine clearDelay
//   // @critical criticalDelay
// The default's spelling gives a parameter's type, so the file is the one place that has it.
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { parseDuration } from '../../drivers/kit/duration.js';
import { duration, section } from '../../drivers/kit/settings.js';
import { didYouMean } from '../../drivers/kit/suggest.js';
import type { AssetKind } from '../../drivers/sdk/asset.js';
import type { Input } from '../../drivers/sdk/index.js';
import { FREEZER, freezerKind } from '../assets/freezer.js';

const EXTENSION = '.cypher';
const LONGEST_MS = 366 * 86_400_000;

/** Some node with this label must have one of these properties. */
export interface Need {
  label: string;
  anyOf: string[];
}

/** By the parameter or variable that gives a wait its length. Any other wait on a condition is shown as counting down to an alarm. */
export interface Countdowns {
  /** The rule's own bookkeeping, which is not shown. */
  routine: string[];
  /** The waits that end in a critical alarm. */
  critical: string[];
  /** The longest that some cause holds back the warning for an asset above its `high` limit. */
  excuses: { param: string; cause: string }[];
}

export interface RuleHeader {
  countdowns: Countdowns;
  needs: Need[];
  /** Fills in the defaults, and gives durations as milliseconds. */
  params: z.ZodType<Record<string, Input>>;
}

function paramSchema(fallback: string, kind: AssetKind): z.ZodType<Input> {
  if (fallback === 'asset.readings') return z.array(z.string()).default(kind.readings.map(({ property }) => property));
  const durationMs = fallback === 'asset.silentAfter' ? kind.silentAfterMs : parseDuration(fallback);
  if (durationMs !== undefined) return duration({ minMs: 0, maxMs: LONGEST_MS }).default(durationMs);
  if (/^-\d+(\.\d+)?$/.test(fallback)) return z.number().default(Number(fallback));
  if (/^\d+(\.\d+)?$/.test(fallback)) return z.number().min(0).default(Number(fallback));
  if (fallback === 'true' || fallback === 'false') return z.boolean().default(fallback === 'true');
  if (fallback.startsWith('[')) return z.array(z.string()).default(fallback.match(/[^[\],]+/g) ?? []);
  return z.string().default(fallback);
}

/** Undefined for a plain query, which declares nothing. `kind` is what it watches where its text says Freezer. */
export function headerOf(text: string, kind = freezerKind): RuleHeader | undefined {
  const lines = Array.from(text.matchAll(/^\/\/ @(\w+) +(.*)/gm), ([, name, rest = '']) => ({
    name,
    words: rest.trim().split(/\s+/),
  }));
  const said = (directive: string): string[][] =>
    lines.filter(({ name }) => name === directive).map(({ words }) => words);
  const params = said('param').flatMap(([name = '', fallback]) =>
    fallback ? [[name, paramSchema(fallback, kind)]] : [],
  );
  const needs = said('needs')
    .flat()
    .map((need) => need.split('.'))
    .map(([label = '', names = '']) => {
      const anyOf = names.split('|').map((name) => (name === '@reading' ? kind.readings[0].property : name));
      return { label: label === FREEZER ? kind.label : label, anyOf };
    });
  if (params.length === 0 && needs.length === 0) return undefined;
  const shape: Record<string, z.ZodType<Input>> = Object.fromEntries(params);
  const excuses = said('excuse').map(([param = '', ...words]) => ({ param, cause: words.join(' ') }));
  const countdowns = { routine: said('routine').flat(), critical: said('critical').flat(), excuses };
  return { needs, countdowns, params: section(shape).prefault({}) };
}

/** The files are not compiled, so they are found from the package's root, whether this runs from dist/ or not. */
function packFolder(): string {
  return join(dirname(createRequire(import.meta.url).resolve('#package')), 'queries');
}

/** Each pack's own folder. */
const FOLDERS = { 'cold-chain': '.', fleet: 'fleet' };
export type Pack = keyof typeof FOLDERS;
export const PACKS = Object.keys(FOLDERS) as Pack[];

/** Without `pack`, those of every pack. No two have the same name. */
export function packRules(pack?: Pack): string[] {
  return (pack ? [pack] : PACKS)
    .flatMap((name) => readdirSync(join(packFolder(), FOLDERS[name])))
    .filter((file) => file.endsWith(EXTENSION))
    .map((file) => basename(file, EXTENSION))
    .sort();
}

/** The id of a rule's query, unless its entry gives one. */
export const ruleId = (rule: string, label = FREEZER): string =>
  label === FREEZER ? rule : `${label.toLowerCase()}-${rule}`;

export function packFile(rule: string): string {
  const pack = PACKS.find((name) => packRules(name).includes(rule)) ?? 'cold-chain';
  return join(packFolder(), FOLDERS[pack], `${rule}${EXTENSION}`);
}

export const ruleName = z.string().superRefine((name, context) => {
  const names = packRules();
  if (!names.includes(name))
    context.addIssue(`there is no rule "${name}"${didYouMean(name, names) || `; the rules are ${names.join(', ')}`}`);
});
