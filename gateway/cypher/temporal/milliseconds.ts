// The time functions work in whole milliseconds. Fractions round up, so that no wait ends before its time.
import { EvaluationError } from '../errors.js';
import { wrongType } from '../values/types.js';
import { isNumber, type Value } from '../values/value.js';
import { Duration } from './duration.js';
import { hasDate, Moment } from './moment.js';
import { parseMoment } from './moment-text.js';

/** Epoch ms from a date, a datetime, ISO 8601 text or a number. Without a zone, it is read as UTC. */
export function instantMs(value: Value, what: string): number | null {
  if (value === null) return null;
  if (isNumber(value)) return wholeMs(Number(value), what);
  const moment = typeof value === 'string' ? parseMoment('DateTime', value, () => 0) : value;
  if (moment instanceof Moment && hasDate(moment.kind)) return moment.epochMs + Math.sign(moment.nanoOfDay % 1e6);
  throw wrongType(what, 'a date, a datetime, ISO 8601 text or epoch milliseconds', value);
}

/** From a Duration or a number of milliseconds. A day is 24 hours, and a month the average one. */
export function durationMs(value: Value, what: string): number | null {
  if (value === null) return null;
  if (value instanceof Duration) return Math.ceil(value.approximateMs);
  if (isNumber(value)) return wholeMs(Number(value), what);
  throw wrongType(what, 'a Duration or milliseconds', value);
}

function wholeMs(ms: number, what: string): number {
  if (!Number.isFinite(ms)) throw new EvaluationError(`${what} needs a finite number, not ${ms}`);
  return Math.ceil(ms);
}
