// Builds a date or time from a map of fields, which may take parts from other values: `{date: d, hour: 6}`.
import { EvaluationError } from '../errors.js';
import { wholeNumber, wrongType } from '../values/types.js';
import type { Value, ValueMap } from '../values/value.js';
import { DAY, SECOND } from './duration.js';
import { DATE_FIELDS, epochDayFrom, type Fields, nanoOfDayFrom, TIME_FIELDS } from './fields.js';
import { readKeys } from './keys.js';
import { hasDate, hasTime, hasZone, Moment, type MomentKind } from './moment.js';
import { atWallClock, carried, inZone, offsetAt, parseZone, type Zone, zoneOf } from './zones.js';

/** Drops the parts that `kind` lacks. */
export function narrowed(kind: MomentKind, moment: Moment): Moment {
  if (kind === moment.kind) return moment;
  const { epochDay, nanoOfDay, offsetSeconds } = moment;
  return new Moment(
    kind,
    hasDate(kind) ? epochDay : 0,
    hasTime(kind) ? nanoOfDay : 0,
    hasZone(kind) ? offsetSeconds : 0,
  );
}

export function fromEpochNanos(nanos: bigint): Moment {
  return carried('DateTime', Number(nanos / DAY), Number(nanos % DAY), 0);
}

export function zoneFrom(value: Value): Zone {
  if (typeof value !== 'string') throw wrongType('timezone', 'a String', value);
  return parseZone(value);
}

export function fieldNames(kind: MomentKind): string[] {
  return [...(hasDate(kind) ? DATE_FIELDS : []), ...(hasTime(kind) ? TIME_FIELDS : [])];
}

export function fieldsFrom(given: ValueMap): Fields {
  const fields: Fields = {};
  for (const field of [...DATE_FIELDS, ...TIME_FIELDS]) {
    const value = given.get(field);
    if (value !== undefined) fields[field] = Number(wholeNumber(value, field));
  }
  return fields;
}

function keysOf(kind: MomentKind): string[] {
  return [
    ...fieldNames(kind),
    ...(hasDate(kind) ? ['date'] : []),
    ...(hasTime(kind) ? ['time'] : []),
    ...(kind === 'DateTime' ? ['epochSeconds', 'epochMillis'] : []),
    'datetime',
    'timezone',
  ];
}

/** The value that `date` or `time`, or else `datetime`, selects that part from. */
function selected(given: ValueMap, part: 'date' | 'time'): Moment | undefined {
  const key = given.has(part) ? part : 'datetime';
  const value = given.get(key);
  if (value === undefined) return undefined;
  if (value instanceof Moment && (part === 'date' ? hasDate : hasTime)(value.kind)) return value;
  throw wrongType(key, `a value with a ${part}`, value);
}

function sinceEpoch(given: ValueMap, zone: Zone): Moment | undefined {
  const keys = ['epochSeconds', 'epochMillis'].filter((key) => given.has(key));
  const [key] = keys;
  if (key === undefined) return undefined;
  if (keys.length > 1 || ['date', 'time', 'datetime'].some((other) => given.has(other))) {
    throw new EvaluationError(`${key} cannot be given together with another instant`);
  }
  const unit = key === 'epochSeconds' ? SECOND : SECOND / 1000n;
  return inZone(fromEpochNanos(wholeNumber(given.get(key) ?? null, key) * unit), zone);
}

/** Null if any field is. A map with only a `timezone` means the present time there, which `now` gives in epoch ms. */
export function momentFromMap(kind: MomentKind, map: ValueMap, now: () => number): Moment | null {
  const given = readKeys(map, keysOf(kind), `a ${kind}`);
  if (given === null) return null;
  const timezone = given.get('timezone');
  const zone = timezone === undefined ? undefined : zoneFrom(timezone);
  if (zone !== undefined && given.size === 1) return narrowed(kind, inZone(Moment.fromEpochMs(now()), zone));
  if (zone !== undefined && !hasZone(kind)) throw new EvaluationError(`a ${kind} has no timezone`);

  const fields = fieldsFrom(given);
  const instant = sinceEpoch(given, zone ?? 0);
  const time = hasTime(kind) ? (instant ?? selected(given, 'time')) : undefined;
  if (!hasDate(kind) && !time && fields.hour === undefined) throw new EvaluationError('a time needs an hour');
  const epochDay = hasDate(kind) ? epochDayFrom(fields, (instant ?? selected(given, 'date'))?.epochDay) : 0;
  const nanoOfDay = nanoOfDayFrom(fields, time?.nanoOfDay);
  if (!hasZone(kind)) return new Moment(kind, epochDay, nanoOfDay);

  // A selected time that has a zone is read there, and then converted.
  const source = time && hasZone(time.kind) ? time : undefined;
  if (kind === 'Time') {
    const offset =
      typeof zone === 'string' ? offsetAt(zone, source?.kind === 'DateTime' ? source.epochMs : now()) : zone;
    const moment = new Moment(kind, 0, nanoOfDay, source?.offsetSeconds ?? offset);
    return inZone(moment, offset ?? moment.offsetSeconds);
  }
  if (!source) return atWallClock(epochDay, nanoOfDay, zone ?? 0);
  const moment = atWallClock(epochDay, nanoOfDay, zoneOf(source), source.offsetSeconds);
  return zone === undefined ? moment : inZone(moment, zone);
}
