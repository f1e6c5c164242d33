// Two Integers give an Integer, or an error where it would not fit. A Float on either side gives a Float.
import { EvaluationError } from '../errors.js';
import type { ArithmeticOperator } from '../syntax/ast.js';
import { addDurations, addToMoment } from '../temporal/arithmetic.js';
import { Duration } from '../temporal/duration.js';
import { scaleDuration } from '../temporal/duration-parts.js';
import { Moment } from '../temporal/moment.js';
import { textOf } from '../values/convert.js';
import { type Budget, bounded, payForZone, reserveText } from '../values/size.js';
import {
  checkedInteger,
  describeTypes,
  MOMENTS,
  NUMBERS,
  type TypeName,
  typeName,
  wrongType,
} from '../values/types.js';
import { isList, isNumber, type Value } from '../values/value.js';

export type Operation = (a: Value, b: Value, budget: Budget) => Value;

const isMoment = (type: TypeName): boolean => MOMENTS.some((kind) => kind === type);

/** The type of `a operator b`, or undefined where the operations below fail. */
export function resultType(operator: ArithmeticOperator, a: TypeName, b: TypeName): TypeName | undefined {
  const [numberA, numberB] = [NUMBERS.includes(a), NUMBERS.includes(b)];
  if (numberA && numberB) return a === b && operator !== '^' ? a : 'Float';
  if (operator === '+') {
    if (a === 'List' || b === 'List') return 'List';
    if ((a === 'String' || numberA) && (b === 'String' || numberB)) return 'String';
    if (a === 'Duration' && isMoment(b)) return b;
  }
  if (operator === '+' || operator === '-') return b === 'Duration' && (a === b || isMoment(a)) ? a : undefined;
  if (operator === '*' && numberA && b === 'Duration') return b;
  return (operator === '*' || operator === '/') && a === 'Duration' && numberB ? a : undefined;
}

export function mismatch(operator: ArithmeticOperator, a: readonly TypeName[], b: readonly TypeName[]): string {
  const cause = `${operator} cannot be used on ${describeTypes(a)} and ${describeTypes(b)}`;
  if (operator === '-' && a.every(isMoment) && b.every(isMoment)) return `${cause}: use duration.between(from, to)`;
  return a.every(isMoment) && b.includes('Integer')
    ? `${cause}: use a duration, such as duration({minutes: 5})`
    : cause;
}

function operation(
  operator: ArithmeticOperator,
  onFloats: (a: number, b: number) => number,
  onIntegers?: (a: bigint, b: bigint) => bigint,
  onOthers?: (a: Value, b: Value, budget: Budget) => Value | undefined,
): Operation {
  return (a, b, budget) => {
    if (typeof a === 'number' && typeof b === 'number') return onFloats(a, b);
    if (a === null || b === null) return null;
    if (onIntegers && typeof a === 'bigint' && typeof b === 'bigint') return checkedInteger(onIntegers(a, b));
    if (isNumber(a) && isNumber(b)) return onFloats(Number(a), Number(b));
    const result = onOthers?.(a, b, budget);
    if (result === undefined) throw new EvaluationError(mismatch(operator, [typeName(a)], [typeName(b)]));
    return result;
  };
}

function shift(a: Value, b: Value, sign: 1 | -1, budget: Budget): Value | undefined {
  if (!(b instanceof Duration)) return undefined;
  return a instanceof Moment
    ? addToMoment(payForZone(a, budget), b, sign)
    : a instanceof Duration
      ? addDurations(a, b, sign)
      : undefined;
}

function concatenate(a: Value, b: Value, budget: Budget): Value | undefined {
  if (isList(a) || isList(b)) return bounded([...(isList(a) ? a : [a]), ...(isList(b) ? b : [b])], budget);
  const [left, right] = [a, b].map((part) => (typeof part === 'string' || isNumber(part) ? textOf(part) : undefined));
  if (left === undefined || right === undefined) return undefined;
  reserveText(left.length + right.length, budget);
  return left + right;
}

function scale(a: Value, b: Value, operator: '*' | '/'): Value | undefined {
  return a instanceof Duration && isNumber(b) ? scaleDuration(a, b, operator) : undefined;
}

function nonZero(divisor: bigint): bigint {
  if (divisor === 0n) throw new EvaluationError('division by zero');
  return divisor;
}

export const ARITHMETIC: Record<ArithmeticOperator, Operation> = {
  '+': operation(
    '+',
    (a, b) => a + b,
    (a, b) => a + b,
    (a, b, budget) => shift(a, b, 1, budget) ?? shift(b, a, 1, budget) ?? concatenate(a, b, budget),
  ),
  '-': operation(
    '-',
    (a, b) => a - b,
    (a, b) => a - b,
    (a, b, budget) => shift(a, b, -1, budget),
  ),
  '*': operation(
    '*',
    (a, b) => a * b,
    (a, b) => a * b,
    (a, b) => scale(a, b, '*') ?? scale(b, a, '*'),
  ),
  '/': operation(
    '/',
    (a, b) => a / b,
    (a, b) => a / nonZero(b),
    (a, b) => scale(a, b, '/'),
  ),
  '%': operation(
    '%',
    (a, b) => a % b,
    (a, b) => a % nonZero(b),
  ),
  '^': operation('^', (a, b) => a ** b),
};

export function signed(operator: '+' | '-', value: Value): Value {
  if (value === null) return null;
  if (!isNumber(value) && !(value instanceof Duration))
    throw wrongType(`the sign ${operator}`, 'a number or a Duration', value);
  if (operator === '+') return value;
  if (value instanceof Duration) return scaleDuration(value, -1n, '*');
  return typeof value === 'number' ? -value : checkedInteger(-value);
}
