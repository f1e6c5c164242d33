// Lengths and positions count Unicode characters, so an emoji is never cut in two.
import { EvaluationError } from '../errors.js';
import { type Budget, bounded, reserveText } from '../values/size.js';
import { define, INTEGER, optional, type Parameter, type ScalarFunction, STRING } from './define.js';

const SURROGATE = /[\ud800-\udfff]/;

export function characterCount(text: string): bigint {
  return BigInt(SURROGATE.test(text) ? [...text].length : text.length);
}

function cut(text: string, from: number, to?: number): string {
  return SURROGATE.test(text) ? [...text].slice(from, to).join('') : text.slice(from, to);
}

const COUNT: Parameter<number> = {
  types: INTEGER.types,
  read(value, what): number {
    const count = INTEGER.read(value, what);
    if (count < 0n) throw new EvaluationError(`${what} takes no negative position or length`);
    return Number(count);
  },
};

const split = (text: string, separator: string): string[] => (separator === '' ? [...text] : text.split(separator));

function replace(text: string, search: string, replacement: string, budget: Budget): string {
  const parts = search === '' ? ['', ...text, ''] : text.split(search);
  budget.charge(parts.length);
  reserveText(text.length + (parts.length - 1) * (replacement.length - search.length), budget);
  return parts.join(replacement);
}

const OF_ONE_STRING: Record<string, (text: string) => string> = {
  toUpper: (text) => text.toUpperCase(),
  toLower: (text) => text.toLowerCase(),
  trim: (text) => text.trim(),
  lTrim: (text) => text.trimStart(),
  rTrim: (text) => text.trimEnd(),
};

export const STRINGS: ScalarFunction[] = [
  ...Object.entries(OF_ONE_STRING).map(([name, f]) => define(name, [STRING], 'String', ([text]) => f(text))),
  ...['char_length', 'character_length'].map((name) =>
    define(name, [STRING], 'Integer', ([text]) => characterCount(text)),
  ),
  define('left', [STRING, COUNT], 'String', ([text, length]) => cut(text, 0, length)),
  define('right', [STRING, COUNT], 'String', ([text, length]) => (length === 0 ? '' : cut(text, -length))),
  define('substring', [STRING, COUNT, optional(COUNT)], 'String', ([text, start, length = text.length]) =>
    cut(text, start, start + length),
  ),
  define('replace', [STRING, STRING, STRING], 'String', ([text, search, by], budget) =>
    replace(text, search, by, budget),
  ),
  define('split', [STRING, STRING], { listOf: 'String' }, ([text, separator], budget) =>
    bounded(split(text, separator), budget),
  ),
  define('randomUUID', [], 'String', () => crypto.randomUUID(), { random: true }),
];
