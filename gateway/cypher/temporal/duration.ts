import { EvaluationError } from '../errors.js';
import { MS_PER_DAY } from './calendar.js';

/** The Gregorian average, 30.436875 days. */
const SECONDS_PER_MONTH = 2_629_746;
export const SECOND = 1_000_000_000n;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;
export const DAY = 24n * HOUR;
export const MONTH = BigInt(SECONDS_PER_MONTH) * SECOND;

const MAX_NANOS = 2n ** 63n * SECOND;

/** Months, days and exact time, kept apart because neither a month nor a day has a fixed length. */
export class Duration {
  /** `nanos` again, as whole 24-hour spans and the rest, so that adding it to an instant needs no bigint. */
  readonly spanDays: number;
  readonly spanNanos: number;

  constructor(
    readonly months: number,
    readonly days: number,
    readonly nanos: bigint,
  ) {
    if (!Number.isSafeInteger(months) || !Number.isSafeInteger(days) || nanos >= MAX_NANOS || nanos <= -MAX_NANOS) {
      throw new EvaluationError('the duration is too long');
    }
    this.spanDays = Number(nanos / DAY);
    this.spanNanos = Number(nanos % DAY);
  }

  /** Its length with a day as 24 hours and a month as the average one. */
  get approximateMs(): number {
    return this.months * SECONDS_PER_MONTH * 1000 + (this.days + this.spanDays) * MS_PER_DAY + this.spanNanos / 1e6;
  }

  /** Orders by average length, then by parts. Zero only for equal values. */
  compare(other: Duration): number {
    const [months, days] = [this.months - other.months, this.days - other.days];
    const nanos = BigInt(months) * MONTH + BigInt(days) * DAY + this.nanos - other.nanos;
    return Number(nanos) || months || days;
  }

  /** ISO 8601, with a sign on each part. */
  toString(): string {
    const part = (amount: number | bigint, unit: string): string => (amount ? `${amount}${unit}` : '');
    const date = part(Math.trunc(this.months / 12), 'Y') + part(this.months % 12, 'M') + part(this.days, 'D');
    const time =
      part(this.nanos / HOUR, 'H') + part((this.nanos % HOUR) / MINUTE, 'M') + secondsText(this.nanos % MINUTE);
    return date || time ? `P${date}${time && 'T'}${time}` : 'PT0S';
  }
}

function secondsText(nanos: bigint): string {
  return nanos ? `${(Number(nanos) / 1e9).toFixed(9).replace(/\.?0+$/, '')}S` : '';
}
