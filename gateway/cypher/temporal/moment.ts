import { EvaluationError } from '../errors.js';
import { civilDateOf, epochDayOf, MAX_YEAR, MS_PER_DAY, NANOS_PER_DAY, NANOS_PER_SECOND } from './calendar.js';

export type MomentKind = 'Date' | 'LocalTime' | 'Time' | 'LocalDateTime' | 'DateTime';

const FIRST_DAY = epochDayOf(-MAX_YEAR, 1, 1);
const LAST_DAY = epochDayOf(MAX_YEAR, 12, 31);

export const hasDate = (kind: MomentKind): boolean => kind !== 'Time' && kind !== 'LocalTime';
export const hasTime = (kind: MomentKind): boolean => kind !== 'Date';
export const hasZone = (kind: MomentKind): boolean => kind === 'DateTime' || kind === 'Time';

/**
 * Any of Cypher's five temporal instants, as a wall clock shows it. The parts that its kind lacks are zero, so all
 * kinds compare and count alike. Every part is a whole number that a double holds exactly.
 */
export class Moment {
  constructor(
    readonly kind: MomentKind,
    /** Days since 1970-01-01. */
    readonly epochDay: number,
    readonly nanoOfDay: number,
    /** East of UTC. */
    readonly offsetSeconds = 0,
    /** A DateTime's named zone, such as Europe/Oslo. */
    readonly zone: string | undefined = undefined,
  ) {
    if (!(epochDay >= FIRST_DAY && epochDay <= LAST_DAY)) {
      throw new EvaluationError(`a year must be between -${MAX_YEAR} and ${MAX_YEAR}`);
    }
  }

  /** The DateTime in UTC. */
  static fromEpochMs(epochMs: number): Moment {
    const epochDay = Math.floor(epochMs / MS_PER_DAY);
    return new Moment('DateTime', epochDay, (epochMs - epochDay * MS_PER_DAY) * 1e6);
  }

  /** Rounded down. A kind without a zone is read as UTC. */
  get epochMs(): number {
    return this.epochDay * MS_PER_DAY + Math.floor(this.nanoOfDay / 1e6) - this.offsetSeconds * 1000;
  }

  get epochNanos(): bigint {
    const sinceMidnight = this.nanoOfDay - this.offsetSeconds * NANOS_PER_SECOND;
    return BigInt(this.epochDay) * BigInt(NANOS_PER_DAY) + BigInt(sinceMidnight);
  }

  /** Has the sign of the time from `other` to this. */
  since(other: Moment): number {
    const offsetNanos = (this.offsetSeconds - other.offsetSeconds) * NANOS_PER_SECOND;
    // The sum is inexact only when the days are so far apart that they alone settle its sign.
    return (this.epochDay - other.epochDay) * NANOS_PER_DAY + (this.nanoOfDay - other.nanoOfDay - offsetNanos);
  }

  /** Orders by instant; the same instant from west to east, then by zone name. Zero only for equal values. */
  compare(other: Moment): number {
    const byName = this.zone === other.zone ? 0 : (this.zone ?? '') < (other.zone ?? '') ? -1 : 1;
    return this.since(other) || this.offsetSeconds - other.offsetSeconds || byName;
  }

  /** ISO 8601, without the seconds when they are zero. */
  toString(): string {
    const date = hasDate(this.kind) ? dateText(this.epochDay) : '';
    const time = hasTime(this.kind) ? timeText(this.nanoOfDay) : '';
    const offset = hasZone(this.kind) ? offsetText(this.offsetSeconds) : '';
    return `${date}${date && time && 'T'}${time}${offset}${this.zone ? `[${this.zone}]` : ''}`;
  }
}

const pad = (value: number, digits = 2): string => String(value).padStart(digits, '0');

function dateText(epochDay: number): string {
  const { year, month, day } = civilDateOf(epochDay);
  return `${year < 0 ? '-' : year > 9999 ? '+' : ''}${pad(Math.abs(year), 4)}-${pad(month)}-${pad(day)}`;
}

function timeText(nanoOfDay: number): string {
  const seconds = Math.floor(nanoOfDay / NANOS_PER_SECOND);
  const nanos = nanoOfDay % NANOS_PER_SECOND;
  const text = `${pad(Math.floor(seconds / 3600))}:${pad(Math.floor(seconds / 60) % 60)}`;
  if (nanos === 0) return seconds % 60 === 0 ? text : `${text}:${pad(seconds % 60)}`;
  return `${text}:${pad(seconds % 60)}.${pad(nanos, 9).replace(/(000)+$/, '')}`;
}

export function offsetText(offsetSeconds: number): string {
  if (offsetSeconds === 0) return 'Z';
  return (offsetSeconds < 0 ? '-' : '+') + timeText(Math.abs(offsetSeconds) * NANOS_PER_SECOND);
}
