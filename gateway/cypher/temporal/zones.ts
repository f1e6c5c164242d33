// Time zones. Only a named zone needs the Temporal library, which with its zone data costs about 10 MB, so it is
// loaded when the first name is met.
import { createRequire } from 'node:module';
import type { Temporal } from 'temporal-polyfill';
import { EvaluationError } from '../errors.js';
import { DAYS_PER_CYCLE, floorMod, MS_PER_DAY, NANOS_PER_DAY, NANOS_PER_SECOND } from './calendar.js';
import { hasDate, Moment, type MomentKind } from './moment.js';

/** A name, or a fixed offset in seconds. */
export type Zone = string | number;

const CYCLE_MS = DAYS_PER_CYCLE * MS_PER_DAY;
const MAX_OFFSET_SECONDS = 18 * 3600;

let temporal: typeof Temporal | undefined;

function zoned(name: string, epochMs: number): Temporal.ZonedDateTime {
  temporal ??= createRequire(import.meta.url)('temporal-polyfill').Temporal as typeof Temporal;
  // No zone had rules before 1570, and after 2370 they only repeat, as the calendar does.
  const inRangeMs = epochMs > CYCLE_MS ? CYCLE_MS + (epochMs % CYCLE_MS) : Math.max(epochMs, -CYCLE_MS);
  return temporal.Instant.fromEpochMilliseconds(inRangeMs).toZonedDateTimeISO(name);
}

/** Reads `Z`, `+01`, `-0130`, `+02:05:59` or a name such as `Europe/Oslo`. */
export function parseZone(text: string): Zone {
  if (/^z$/i.test(text)) return 0;
  const [, sign, hours, minutes = 0, seconds = 0] = /^([+-])(\d\d)(?::?([0-5]\d)(?::?([0-5]\d))?)?$/.exec(text) ?? [];
  const offset = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  if (offset <= MAX_OFFSET_SECONDS) return sign === '-' ? 0 - offset : offset;
  const unknown = new EvaluationError(
    `unknown time zone "${text.slice(0, 60)}": give an offset up to ±18:00 or a name such as Europe/Oslo`,
  );
  if (!/^[a-z][\w +/-]{1,60}$/i.test(text)) throw unknown;
  try {
    return zoned(text.replaceAll(' ', '_'), 0).timeZoneId;
  } catch (error) {
    throw error instanceof RangeError ? unknown : error;
  }
}

export function zoneOf(moment: Moment): Zone {
  return moment.zone ?? moment.offsetSeconds;
}

export function offsetAt(zone: Zone, epochMs: number): number {
  return typeof zone === 'number' ? zone : zoned(zone, epochMs).offsetNanoseconds / NANOS_PER_SECOND;
}

/** Carries whole days out of `nanos`, which may be negative. A kind without a date wraps at midnight. */
export function carried(kind: MomentKind, epochDay: number, nanos: number, offset: number, zone?: string): Moment {
  const nanoOfDay = nanos >= 0 && nanos < NANOS_PER_DAY ? nanos : floorMod(nanos, NANOS_PER_DAY);
  return new Moment(kind, hasDate(kind) ? epochDay + (nanos - nanoOfDay) / NANOS_PER_DAY : 0, nanoOfDay, offset, zone);
}

/** The same instant on another zone's clock. */
export function inZone(moment: Moment, zone: Zone): Moment {
  const offset = offsetAt(zone, moment.epochMs);
  const nanos = moment.nanoOfDay + (offset - moment.offsetSeconds) * NANOS_PER_SECOND;
  return carried(moment.kind, moment.epochDay, nanos, offset, typeof zone === 'string' ? zone : undefined);
}

/**
 * The DateTime at which a zone's clocks show this. A time that comes twice takes `preferredOffset` or else is the
 * earlier; one that is skipped moves on by the length of the gap.
 */
export function atWallClock(epochDay: number, nanoOfDay: number, zone: Zone, preferredOffset?: number): Moment {
  if (typeof zone === 'number') return new Moment('DateTime', epochDay, nanoOfDay, zone);
  const wallMs = epochDay * MS_PER_DAY + Math.floor(nanoOfDay / 1e6);
  const before = offsetAt(zone, wallMs - MS_PER_DAY);
  const candidates = [preferredOffset ?? before, before, offsetAt(zone, wallMs + MS_PER_DAY)];
  const offset = candidates.find((candidate) => offsetAt(zone, wallMs - candidate * 1000) === candidate);
  const moment = new Moment('DateTime', epochDay, nanoOfDay, offset ?? before, zone);
  return offset === undefined ? inZone(moment, zone) : moment;
}
