import { EvaluationError } from '../errors.js';
import { equals } from '../values/compare.js';
import { textOf } from '../values/convert.js';
import { fitsInteger, NUMBERS, TEMPORALS, type TypeName, typeName } from '../values/types.js';
import type { Value } from '../values/value.js';
import { ANY, define, LIST, oneOf, type ScalarFunction } from './define.js';

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

function toFloat(value: Value): number | null {
  if (typeof value !== 'string') return Number(value);
  const text = value.trim();
  return DECIMAL.test(text) || /^(NaN|[+-]?Infinity)$/.test(text) ? Number(text) : null;
}

/** Undefined for a number that no Integer can hold. */
function toInteger(value: Value): bigint | null | undefined {
  if (typeof value === 'bigint') return value;
  const exact = typeof value === 'string' && /^[+-]?\d{1,30}$/.test(value.trim());
  const number = exact ? BigInt(value.trim()) : toFloat(value);
  if (number === null || Number.isNaN(number)) return null;
  if (number === Infinity || number === -Infinity) return undefined;
  const integer = typeof number === 'bigint' ? number : BigInt(Math.trunc(number));
  return fitsInteger(integer) ? integer : undefined;
}

function toBoolean(value: Value): boolean | null {
  if (typeof value !== 'string') return Boolean(value);
  const text = value.trim().toLowerCase();
  return text === 'true' ? true : text === 'false' ? false : null;
}

/** `toX` fails on a type that it does not take; `toXOrNull`, and `toXList` for each item, give null instead. */
function family(target: TypeName, sources: TypeName[], convert: (value: Value) => Value | undefined): ScalarFunction[] {
  const orNull = (value: Value): Value => (sources.includes(typeName(value)) ? (convert(value) ?? null) : null);
  const orFail = (value: Value): Value => {
    const result = convert(value);
    if (result === undefined)
      throw new EvaluationError(`${textOf(value)?.slice(0, 60)} is out of range for to${target}()`);
    return result;
  };
  return [
    define(`to${target}`, [oneOf(...sources)], target, ([value]) => orFail(value)),
    define(`to${target}OrNull`, [ANY], target, ([value]) => orNull(value)),
    define(`to${target}List`, [LIST], { listOf: target }, ([list]) => list.map(orNull)),
  ];
}

export const CONVERSIONS: ScalarFunction[] = [
  ...family('Boolean', ['Boolean', 'String', 'Integer'], toBoolean),
  ...family('Integer', [...NUMBERS, 'String', 'Boolean'], toInteger),
  ...family('Float', [...NUMBERS, 'String'], toFloat),
  ...family('String', [...NUMBERS, 'String', 'Boolean', ...TEMPORALS], textOf),
  define('nullIf', [ANY, ANY], 'first argument', ([value, unwanted]) => (equals(value, unwanted) ? null : value), {
    takesNull: true,
  }),
];
