// Durations from amounts that may have fractions. The amounts are exact ratios, read from their decimal digits, so
// that 0.3 seconds is 300 ms. What is left of a month runs over into days, and what is left of a day into time.
import { EvaluationError } from '../errors.js';
import { wrongType } from '../values/types.js';
import type { Value, ValueMap } from '../values/value.js';
import { DAY, Duration, HOUR, MINUTE, MONTH, SECOND } from './duration.js';
import { readKeys } from './keys.js';

type Ratio = readonly [numerator: bigint, denominator: bigint];
type Parts = Record<'months' | 'days' | 'nanos', bigint>;

const UNITS = {
  years: ['months', 12n],
  quarters: ['months', 3n],
  months: ['months', 1n],
  weeks: ['days', 7n],
  days: ['days', 1n],
  hours: ['nanos', HOUR],
  minutes: ['nanos', MINUTE],
  seconds: ['nanos', SECOND],
  milliseconds: ['nanos', 1_000_000n],
  microseconds: ['nanos', 1000n],
  nanoseconds: ['nanos', 1n],
} as const;
type Unit = keyof typeof UNITS;
const UNIT_NAMES = Object.keys(UNITS) as Unit[];

function decimalRatio(text: string): Ratio {
  const [digits = '', exponent = 0] = text.split('e');
  const [whole, fraction = ''] = digits.split(/[.,]/);
  return [BigInt(whole + fraction), 10n ** BigInt(fraction.length - Number(exponent))];
}

function ratioOf(amount: Value, what: string): Ratio {
  if (typeof amount === 'bigint') return [amount, 1n];
  if (typeof amount !== 'number') throw wrongType(what, 'a number', amount);
  if (!Number.isFinite(amount)) throw new EvaluationError(`${what} needs a finite number, not ${amount}`);
  return Number.isInteger(amount) ? [BigInt(amount), 1n] : decimalRatio(String(amount));
}

/** Each part is divided by `divisor`, which is positive. The nanoseconds are rounded, with a half towards zero. */
function divided({ months, days, nanos }: Parts, divisor: bigint): Duration {
  if (divisor === 1n) return new Duration(Number(months), Number(days), nanos);
  const dayNanos = days * DAY + (months % divisor) * MONTH;
  const rest = nanos + (dayNanos % (DAY * divisor));
  const half = (divisor - 1n) / (rest < 0n ? -2n : 2n);
  return new Duration(Number(months / divisor), Number(dayNanos / (DAY * divisor)), (rest + half) / divisor);
}

function total(amounts: (readonly [Unit, Ratio])[]): Duration {
  const divisor = amounts.reduce((product, [, [, denominator]]) => product * denominator, 1n);
  const parts: Parts = { months: 0n, days: 0n, nanos: 0n };
  for (const [unit, [numerator, denominator]] of amounts) {
    const [part, size] = UNITS[unit];
    parts[part] += numerator * size * (divisor / denominator);
  }
  return divided(parts, divisor);
}

/** Null if any amount is. */
export function durationFromMap(map: ValueMap): Duration | null {
  const given = readKeys(map, UNIT_NAMES, 'a Duration');
  return given && total([...given].map(([unit, amount]) => [unit, ratioOf(amount, unit)]));
}

export function scaleDuration({ months, days, nanos }: Duration, factor: Value, operator: '*' | '/'): Duration {
  const [top, bottom] = ratioOf(factor, `${operator} on a Duration`);
  if (operator === '/' && top === 0n) throw new EvaluationError('division by zero');
  const [times, divisor] = operator === '*' ? [top, bottom] : top < 0n ? [-bottom, -top] : [bottom, top];
  return divided({ months: BigInt(months) * times, days: BigInt(days) * times, nanos: nanos * times }, divisor);
}

const amount = (unit: Unit): string => String.raw`(?:(?<${unit}>[+-]?\d{1,20}(?:[.,]\d{1,20})?)${unit[0]})?`;
const BY_UNITS = new RegExp(
  `^[+-]?P(?!$)${amount('years')}${amount('months')}${amount('weeks')}${amount('days')}` +
    `(?:T(?!$)${amount('hours')}${amount('minutes')}${amount('seconds')})?$`,
  'i',
);
const LIKE_A_DATE =
  /^[+-]?P(?<years>\d{4})-?(?<months>\d\d)-?(?<days>\d\d)(?:T(?<hours>\d\d):?(?<minutes>\d\d):?(?<seconds>\d\d(?:[.,]\d{1,9})?))?$/i;

export function parseDuration(text: string): Duration {
  const groups = (BY_UNITS.exec(text) ?? LIKE_A_DATE.exec(text))?.groups;
  if (!groups) throw new EvaluationError(`"${text.slice(0, 60)}" is not a Duration: write it like PT15M or P1DT12H`);
  const duration = total(UNIT_NAMES.map((unit) => [unit, decimalRatio(groups[unit] ?? '0')]));
  return text.startsWith('-') ? scaleDuration(duration, -1n, '*') : duration;
}
