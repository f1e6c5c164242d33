// A date and a time of day from named fields, as a map or a text gives them, laid over an optional base.
import { EvaluationError } from '../errors.js';
import {
  addMonths,
  civilDateOf,
  dayOfWeek,
  epochDayOf,
  isoWeekOf,
  MAX_YEAR,
  NANOS_PER_SECOND,
  startOfQuarter,
  startOfWeekYear,
} from './calendar.js';

/** The four ways to name a day within a year, each from its larger field to its smaller. */
const CALENDARS = [['month', 'day'], ['week', 'dayOfWeek'], ['quarter', 'dayOfQuarter'], ['ordinalDay']] as const;
const FRACTIONS = [
  ['millisecond', 1e6],
  ['microsecond', 1e3],
  ['nanosecond', 1],
] as const;

export const DATE_FIELDS = ['year', ...CALENDARS.flat()] as const;
export const TIME_FIELDS = ['hour', 'minute', 'second', 'millisecond', 'microsecond', 'nanosecond'] as const;

type Field = (typeof DATE_FIELDS)[number] | (typeof TIME_FIELDS)[number];
export type Fields = Partial<Record<Field, number>>;

function read(fields: Fields, field: Field, min: number, max: number): number | undefined {
  const value = fields[field];
  if (value === undefined || (value >= min && value <= max)) return value;
  throw new EvaluationError(`${field} must be from ${min} to ${max}, not ${value}`);
}

/** Only the smallest fields may be left out. */
function needLarger(fields: Fields, largestFirst: readonly Field[]): void {
  largestFirst.forEach((field, i) => {
    const larger = largestFirst[i - 1];
    if (larger && fields[field] !== undefined && fields[larger] === undefined) {
      throw new EvaluationError(`${field} cannot be given without ${larger}`);
    }
  });
}

/** The day at `field` within the span from `first` up to `next`. */
function dayWithin(fields: Fields, field: Field, first: number, next: number): number | undefined {
  const day = read(fields, field, 1, next - first);
  return day === undefined ? undefined : first + day - 1;
}

export function epochDayFrom(fields: Fields, baseDay?: number): number {
  const used = CALENDARS.filter((calendar) => calendar.some((field) => fields[field] !== undefined));
  if (used.length > 1)
    throw new EvaluationError(`a date cannot be given both by ${used[0]?.[0]} and by ${used[1]?.[0]}`);
  const calendar = used[0] ?? CALENDARS[0];
  const givenYear = read(fields, 'year', -MAX_YEAR, MAX_YEAR);
  if (baseDay === undefined) {
    if (givenYear === undefined) throw new EvaluationError('a date needs a year');
    needLarger(fields, calendar);
  }
  if (calendar[0] === 'week') return weekDateFrom(fields, baseDay ?? startOfWeekYear(0));

  const base = civilDateOf(baseDay ?? 0);
  const year = givenYear ?? base.year;
  const baseQuarter = Math.ceil(base.month / 3);
  const quarter = read(fields, 'quarter', 1, 4) ?? baseQuarter;
  const month = read(fields, 'month', 1, 12) ?? base.month + (quarter - baseQuarter) * 3;
  return (
    dayWithin(fields, 'day', epochDayOf(year, month, 1), epochDayOf(year, month + 1, 1)) ??
    dayWithin(fields, 'dayOfQuarter', startOfQuarter(year, quarter), startOfQuarter(year, quarter + 1)) ??
    dayWithin(fields, 'ordinalDay', epochDayOf(year, 1, 1), epochDayOf(year + 1, 1, 1)) ??
    addMonths(baseDay ?? 0, (year - base.year) * 12 + month - base.month)
  );
}

function weekDateFrom(fields: Fields, baseDay: number): number {
  const base = isoWeekOf(baseDay);
  const year = fields.year ?? base.weekYear;
  const first = startOfWeekYear(year);
  const weeks = (startOfWeekYear(year + 1) - first) / 7;
  const week = read(fields, 'week', 1, weeks) ?? Math.min(base.week, weeks);
  return first + (week - 1) * 7 + (read(fields, 'dayOfWeek', 1, 7) ?? dayOfWeek(baseDay)) - 1;
}

export function nanoOfDayFrom(fields: Fields, baseNanos?: number): number {
  const fractions = FRACTIONS.filter(([field]) => fields[field] !== undefined);
  if (baseNanos === undefined) needLarger(fields, ['hour', 'minute', 'second', fractions[0]?.[0] ?? 'nanosecond']);
  const baseSeconds = Math.floor((baseNanos ?? 0) / NANOS_PER_SECOND);
  const hour = read(fields, 'hour', 0, 23) ?? Math.floor(baseSeconds / 3600);
  const minute = read(fields, 'minute', 0, 59) ?? Math.floor(baseSeconds / 60) % 60;
  const second = read(fields, 'second', 0, 59) ?? baseSeconds % 60;

  let nanos = fractions.length > 0 ? 0 : (baseNanos ?? 0) % NANOS_PER_SECOND;
  // Each fraction must stay below the unit of the one before it.
  let room = NANOS_PER_SECOND;
  for (const [field, unit] of fractions) {
    nanos += (read(fields, field, 0, room / unit - 1) ?? 0) * unit;
    room = unit;
  }
  return (hour * 3600 + minute * 60 + second) * NANOS_PER_SECOND + nanos;
}
