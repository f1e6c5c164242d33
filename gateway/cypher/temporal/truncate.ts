import type { ValueMap } from '../values/value.js';
import {
  civilDateOf,
  dayOfWeek,
  epochDayOf,
  floorMod,
  isoWeekOf,
  NANOS_PER_DAY,
  startOfQuarter,
  startOfWeekYear,
} from './calendar.js';
import { epochDayFrom, nanoOfDayFrom } from './fields.js';
import { knownKey, readKeys } from './keys.js';
import { hasDate, hasTime, hasZone, Moment, type MomentKind } from './moment.js';
import { fieldNames, fieldsFrom, zoneFrom } from './moment-map.js';
import { atWallClock, offsetAt, zoneOf } from './zones.js';

const years =
  (span: number) =>
  (epochDay: number): number => {
    const { year } = civilDateOf(epochDay);
    return epochDayOf(year - floorMod(year, span), 1, 1);
  };

/** The first day of the unit that holds a day. */
const DATE_UNITS = new Map<string, (epochDay: number) => number>([
  ['millennium', years(1000)],
  ['century', years(100)],
  ['decade', years(10)],
  ['year', years(1)],
  ['weekYear', (epochDay) => startOfWeekYear(isoWeekOf(epochDay).weekYear)],
  ['quarter', (epochDay) => startOfQuarter(civilDateOf(epochDay).year, Math.ceil(civilDateOf(epochDay).month / 3))],
  ['month', (epochDay) => epochDay - civilDateOf(epochDay).day + 1],
  ['week', (epochDay) => epochDay - dayOfWeek(epochDay) + 1],
]);

const UNIT_NANOS = new Map([
  ['day', NANOS_PER_DAY],
  ['hour', 3600e9],
  ['minute', 60e9],
  ['second', 1e9],
  ['millisecond', 1e6],
  ['microsecond', 1e3],
]);

/** The start of the unit that holds `moment`, with `overrides` set on it. A `timezone` there keeps the wall clock. */
export function truncate(
  kind: MomentKind,
  unitName: string,
  moment: Moment,
  overrides: ValueMap,
  now: () => number,
): Moment | null {
  const units = [...(hasDate(kind) ? DATE_UNITS.keys() : []), ...(hasTime(kind) ? UNIT_NANOS.keys() : ['day'])];
  const unit = knownKey(unitName, units, `a unit of a ${kind}`);
  const unitNanos = UNIT_NANOS.get(unit) ?? NANOS_PER_DAY;
  const given = readKeys(overrides, [...fieldNames(kind), ...(hasZone(kind) ? ['timezone'] : [])], `a ${kind}`);
  if (given === null) return null;

  const fields = fieldsFrom(given);
  const keptNanos = moment.nanoOfDay - (moment.nanoOfDay % unitNanos);
  // A finer fraction adds to the digits that were kept.
  if (unitNanos <= 1e6) fields.millisecond ??= Math.floor(keptNanos / 1e6) % 1000;
  if (unitNanos <= 1e3) fields.microsecond ??= Math.floor(keptNanos / 1e3) % 1000;
  const epochDay = hasDate(kind) ? epochDayFrom(fields, DATE_UNITS.get(unit)?.(moment.epochDay) ?? moment.epochDay) : 0;
  const nanoOfDay = nanoOfDayFrom(fields, keptNanos);
  if (!hasZone(kind)) return new Moment(kind, epochDay, nanoOfDay);

  const timezone = given.get('timezone');
  const zone = timezone === undefined ? undefined : zoneFrom(timezone);
  if (kind === 'DateTime') return atWallClock(epochDay, nanoOfDay, zone ?? zoneOf(moment), moment.offsetSeconds);
  return new Moment(
    kind,
    0,
    nanoOfDay,
    typeof zone === 'string' ? offsetAt(zone, now()) : (zone ?? moment.offsetSeconds),
  );
}
