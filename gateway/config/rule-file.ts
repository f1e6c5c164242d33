// A rule is a .cypher file whose comments declare its parameters, and what it cannot fire without:
//   // @param delay 15m  Its meaning.
//   // @needs Freezer.temp Freezer.high|low
// The default's spelling gives a parameter's type, so the file is the one place that has it.
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { didYouMean, type Input, parseDuration } from '../../drivers/sdk/index.js';
import { duration, section } from '../../drivers/sdk/settings.js';

const EXTENSION = '.cypher';
const LONGEST_MS = 366 * 86_400_000;

/** Some node with this label must have one of these properties. */
export interface Need {
  label: string;
  anyOf: string[];
}

export interface RuleHeader {
  needs: Need[];
  /** Fills in the defaults, and gives durations as milliseconds. */
  params: z.ZodType<Record<string, Input>>;
}

function paramSchema(fallback: string): z.ZodType<Input> {
  const durationMs = parseDuration(fallback);
  if (durationMs !== undefined) return duration({ minMs: 0, maxMs: LONGEST_MS }).default(durationMs);
  if (/^-\d+(\.\d+)?$/.test(fallback)) return z.number().default(Number(fallback));
  if (/^\d+(\.\d+)?$/.test(fallback)) return z.number().min(0).default(Number(fallback));
  if (fallback === 'true' || fallback === 'false') return z.boolean().default(fallback === 'true');
  if (fallback.startsWith('[')) return z.array(z.string()).default(fallback.match(/[^[\],]+/g) ?? []);
  return z.string().default(fallback);
}

/** Undefined for a plain query, which declares nothing. */
export function headerOf(text: string): RuleHeader | undefined {
  const params = Array.from(text.matchAll(/^\/\/ @param (\w+) +(\S+)/gm), ([, name = '', fallback = '']) => [
    name,
    paramSchema(fallback),
  ]);
  const needs = Array.from(text.matchAll(/^\/\/ @needs (.*)/gm), ([, line = '']) => line.trim().split(/ +/))
    .flat()
    .map((need) => need.split('.'))
    .map(([label = '', names = '']) => ({ label, anyOf: names.split('|') }));
  if (params.length === 0 && needs.length === 0) return undefined;
  const shape: Record<string, z.ZodType<Input>> = Object.fromEntries(params);
  return { needs, params: section(shape).prefault({}) };
}

/** The files are not compiled, so they are found from the package's root, whether this runs from dist/ or not. */
function packFolder(): string {
  return join(dirname(createRequire(import.meta.url).resolve('#package')), 'queries');
}

export function packRules(): string[] {
  return readdirSync(packFolder())
    .filter((file) => file.endsWith(EXTENSION))
    .map((file) => basename(file, EXTENSION))
    .sort();
}

export const packFile = (rule: string): string => join(packFolder(), `${rule}${EXTENSION}`);

export const ruleName = z.string().superRefine((name, context) => {
  const names = packRules();
  if (!names.includes(name))
    context.addIssue(`there is no rule "${name}"${didYouMean(name, names) || `; the rules are ${names.join(', ')}`}`);
});
