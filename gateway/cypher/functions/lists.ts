import { EvaluationError } from '../errors.js';
import { equals, keyOf, order } from '../values/compare.js';
import { type Budget, bounded, reserveText, withinItems } from '../values/size.js';
import { isList, type List, type Value, type ValueMap } from '../values/value.js';
import { ANY, define, FLOAT, INTEGER, LIST, oneOf, optional, type ScalarFunction } from './define.js';
import { characterCount } from './strings.js';

const SEQUENCE = oneOf<List | string>('List', 'String');

function range(start: bigint, end: bigint, step: bigint, budget: Budget): List {
  if (step === 0n) throw new EvaluationError('range() needs a step other than 0');
  if (step > 0n ? end < start : end > start) return [];
  const length = withinItems(Number((end - start) / step) + 1);
  budget.charge(length);
  return Array.from({ length }, (_, i) => start + BigInt(i) * step);
}

function size(sequence: List | string, budget: Budget): bigint {
  if (typeof sequence !== 'string') return BigInt(sequence.length);
  reserveText(sequence.length, budget);
  return characterCount(sequence);
}

function reverse(sequence: List | string, budget: Budget): Value {
  budget.charge(sequence.length);
  return typeof sequence === 'string' ? [...sequence].reverse().join('') : sequence.toReversed();
}

/** Nulls are passed over, as in the aggregates. */
function extreme(list: List, sign: 1 | -1): Value {
  return list.reduce<Value>(
    (best, item) => (item !== null && (best === null || sign * order(item, best) > 0) ? item : best),
    null,
  );
}

function populationDeviation(list: List): number | null {
  const numbers = list.filter((item) => item !== null).map((item) => FLOAT.read(item, 'drasi.stdevp()'));
  if (numbers.length === 0) return null;
  const mean = (terms: number[]): number => terms.reduce((sum, term) => sum + term) / terms.length;
  const centre = mean(numbers);
  return Math.sqrt(mean(numbers.map((x) => (x - centre) ** 2)));
}

function distinct(list: List): List {
  const seen = new Set<string>();
  return list.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

function insert([list, index, item]: readonly [Value, Value, Value], budget: Budget): Value {
  if (list === null || index === null) return null;
  const [items, at] = [LIST.read(list, 'coll.insert()'), Number(INTEGER.read(index, 'coll.insert()'))];
  if (at < 0 || at > items.length)
    throw new EvaluationError(`coll.insert() needs an index from 0 to ${items.length}, not ${at}`);
  return bounded(items.toSpliced(at, 0, item), budget);
}

export const LISTS: ScalarFunction[] = [
  define('size', [SEQUENCE], 'Integer', ([sequence], budget) => size(sequence, budget), { cheap: true }),
  define(
    'isEmpty',
    [oneOf<List | string | ValueMap>('List', 'String', 'Map')],
    'Boolean',
    ([whole]) => (typeof whole === 'string' || isList(whole) ? whole.length : whole.size) === 0,
    { cheap: true },
  ),
  define('head', [LIST], 'item of first argument', ([list]) => list[0] ?? null, { cheap: true }),
  define('last', [LIST], 'item of first argument', ([list]) => list.at(-1) ?? null, { cheap: true }),
  define('tail', [LIST], 'first argument', ([list]) => list.slice(1)),
  define('reverse', [SEQUENCE], 'first argument', ([sequence], budget) => reverse(sequence, budget)),
  define(
    'range',
    [INTEGER, INTEGER, optional(INTEGER)],
    { listOf: 'Integer' },
    ([start, end, step = 1n], budget) => range(start, end, step, budget),
    { refusesFloatLiterals: true },
  ),
  define('drasi.listMin', [LIST], 'item of first argument', ([list]) => extreme(list, -1)),
  define('drasi.listMax', [LIST], 'item of first argument', ([list]) => extreme(list, 1)),
  define('drasi.stdevp', [LIST], 'Float', ([list]) => populationDeviation(list)),
  define('coll.distinct', [LIST], 'first argument', ([list]) => distinct(list)),
  define('coll.indexOf', [LIST, ANY], 'Integer', ([list, wanted]) =>
    BigInt(list.findIndex((item) => equals(item, wanted))),
  ),
  define('coll.insert', [{ ...ANY, types: LIST.types }, { ...ANY, types: INTEGER.types }, ANY], 'List', insert, {
    takesNull: true,
  }),
];
