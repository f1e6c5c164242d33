// Holds parts of a YAML file against zod schemas. YAML guesses a scalar's type from its spelling, so `007` is a
// number and `"1883"` is text. Here the schema decides: a scalar of the wrong type is read again as the type
// that is wanted, where that is beyond doubt, and only then is it a mistake.
import type * as z from 'zod';
import { didYouMean } from '../../drivers/kit/suggest.js';
import { messageOf } from '../../drivers/sdk/index.js';
import { conceal, type Environment, substitute } from './environment.js';
import { HeapFullError, HeapWatch } from './heap-watch.js';
import { MAX_PROBLEMS, type Problem } from './problem.js';
import type { Path, YamlFile } from './yaml-file.js';

type Issue = z.core.$ZodIssue;
type Container = Record<PropertyKey, unknown>;

const BOOLEANS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));
const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys with values',
  record: 'keys with values',
};

export class Reader {
  readonly file: YamlFile;
  readonly #secrets: Map<string, string>;
  readonly #root: Container;
  readonly #heap = new HeapWatch();

  constructor(file: YamlFile, environment: Environment) {
    this.file = file;
    this.#secrets = substitute(file, environment);
    try {
      this.#root = { file: file.document.toJS() };
    } catch (error) {
      throw file.refusal(file.placeAt(0), messageOf(error));
    }
  }

  valueAt(path: Path): unknown {
    return path.reduce<unknown>((value, step) => (value as Container | undefined)?.[step], this.#root.file);
  }

  report(path: Path, message: string, severity?: Problem['severity']): void {
    this.file.add(this.file.placeOf(path), conceal(message, this.#secrets), severity);
  }

  /** Undefined if there are problems, which are then reported. `omit` names keys that another schema reads. */
  read<T>(schema: z.ZodType<T>, path: Path, omit: readonly string[] = []): T | undefined {
    const retyped = new Set<string>();
    for (;;) {
      const result = this.#parse(schema, without(this.valueAt(path), omit), path);
      if (result.success) return result.data;
      const before = retyped.size;
      for (const issue of result.error.issues) this.#retype(issue, path, retyped);
      if (retyped.size > before) continue;
      return this.#refuse(result.error, path);
    }
  }

  /** Checks what another schema has made of the value at `path`. Scalars of the wrong type need `reread` to mend them. */
  check<T>(schema: z.ZodType<T>, value: unknown, path: Path, reread: () => T | undefined): T | undefined {
    const result = this.#parse(schema, value, path);
    if (result.success) return result.data;
    return result.error.issues.every(({ code }) => code === 'custom') ? this.#refuse(result.error, path) : reread();
  }

  #refuse({ issues }: z.ZodError, path: Path): undefined {
    for (const issue of issues.slice(0, MAX_PROBLEMS + 1)) this.#reportIssue(issue, [...path, ...issue.path]);
  }

  #parse<T>(schema: z.ZodType<T>, value: unknown, path: Path): z.ZodSafeParseResult<T> {
    try {
      return this.#heap.during(value, () => schema.safeParse(value, { error: plainWords }));
    } catch (error) {
      if (error instanceof HeapFullError) throw this.file.refusal(this.file.placeOf(path), error.message);
      // zod passes a list's issues as the arguments of one call.
      if (!(error instanceof RangeError && error.message.includes('call stack'))) throw error;
      throw this.file.refusal(this.file.placeOf(path), 'there are too many mistakes here to list: try a part of it');
    }
  }

  #retype(issue: Issue, base: Path, retyped: Set<string>): void {
    const path = [...base, ...issue.path];
    if (issue.code === 'invalid_union') for (const inner of issue.errors.flat()) this.#retype(inner, path, retyped);
    if (issue.code !== 'invalid_type' || retyped.has(JSON.stringify(path))) return;
    const value = this.valueAt(path);
    const wanted = asType(issue.expected, value, this.file.scalarAt(path)?.source ?? String(value));
    const parent = path.length === 0 ? this.#root : this.valueAt(path.slice(0, -1));
    if (wanted === undefined || typeof parent !== 'object') return;
    (parent as Container)[path.at(-1) ?? 'file'] = wanted;
    retyped.add(JSON.stringify(path));
  }

  #reportIssue(issue: Issue, path: Path): void {
    if (issue.code === 'unrecognized_keys') {
      const messages = issue.message.split('\n');
      for (const [index, key] of issue.keys.entries()) {
        this.file.add(this.file.placeOf([...path, key], 'key'), messages[index] ?? `unknown key "${key}"`);
      }
      return;
    }
    const name = path.findLast((step) => typeof step === 'string');
    const isMissing = this.valueAt(path) === undefined && issue.code !== 'custom';
    const { message } = (issue.code === 'invalid_key' && issue.issues[0]) || issue;
    this.report(path, isMissing ? `"${name}" is missing` : name === undefined ? message : `${name}: ${message}`);
  }
}

function asType(expected: string, value: unknown, typed: string): unknown {
  if (value === null) return { object: {}, record: {}, array: [] }[expected];
  if (typeof value === 'object' || value === undefined) return undefined;
  if (expected === 'string') return typed;
  if (expected === 'boolean') return BOOLEANS.get(typed.toLowerCase());
  return expected === 'number' && /^[-+]?\d+(\.\d+)?$/.test(typed) ? Number(typed) : undefined;
}

export function plainWords(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}${typeHint(issue.expected, issue.input)}`;
    case 'invalid_value': {
      const names = issue.values.map(String);
      return `"${issue.input}" is none of ${names.join(', ')}${didYouMean(String(issue.input), names)}`;
    }
    case 'too_small':
      if (issue.origin !== 'number') return Number(issue.minimum) === 1 ? 'must not be empty' : undefined;
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return issue.origin === 'number'
        ? `must be ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`
        : undefined;
    default:
      return undefined;
  }
}

function typeHint(expected: string, input: unknown): string {
  if (input === null) return ', and is empty (after a space, # starts a comment)';
  if (expected === 'string' && typeof input === 'object') return ': put it in quotes if it starts with { or [';
  if (expected === 'array' && typeof input !== 'object') return ', such as [a, b]';
  if (expected === 'number' && /^[-+]?\d+,\d+$/.test(String(input))) return ', with a decimal point and no comma';
  return '';
}

function without(value: unknown, keys: readonly string[]): unknown {
  if (keys.length === 0) return value;
  return Object.fromEntries(Object.entries(value ?? {}).filter(([key]) => !keys.includes(key)));
}
