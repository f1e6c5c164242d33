// Months and days move the wall clock, and the rest is exact time. So across a change to summer time a day is 23 hours.
import { addMonths, civilDateOf } from './calendar.js';
import { Duration } from './duration.js';
import { hasDate, hasZone, type Moment } from './moment.js';
import { atWallClock, carried, inZone, zoneOf } from './zones.js';

export function addDurations(a: Duration, b: Duration, sign: 1 | -1): Duration {
  return new Duration(a.months + sign * b.months, a.days + sign * b.days, a.nanos + BigInt(sign) * b.nanos);
}

/** A Date takes only the whole days of the time part, and a time of day only the time part. */
export function addToMoment(moment: Moment, duration: Duration, sign: 1 | -1): Moment {
  const { kind, nanoOfDay, offsetSeconds, zone } = moment;
  const day = hasDate(kind) ? addMonths(moment.epochDay, sign * duration.months) + sign * duration.days : 0;
  const [days, nanos] = [sign * duration.spanDays, kind === 'Date' ? 0 : sign * duration.spanNanos];
  if (zone === undefined) return carried(kind, day + days, nanoOfDay + nanos, offsetSeconds);
  const moved = day === moment.epochDay ? moment : atWallClock(day, nanoOfDay, zone, offsetSeconds);
  return inZone(carried(kind, moved.epochDay + days, moved.nanoOfDay + nanos, moved.offsetSeconds), zone);
}

/** As a DateTime, with the date and the zone that it lacks taken from `other`. */
function completed(moment: Moment, other: Moment): Moment {
  if (moment.kind === 'DateTime') return moment;
  const { epochDay } = hasDate(moment.kind) ? moment : other;
  return atWallClock(epochDay, moment.nanoOfDay, zoneOf(hasZone(moment.kind) ? moment : other));
}

/** The last day, going from `from` towards `to`, on which the time of day of `from` has been reached. */
function lastFullDay(from: Moment, to: Moment): number {
  const direction = Math.sign(to.epochDay - from.epochDay);
  return Math.sign(to.nanoOfDay - from.nanoOfDay) === -direction ? to.epochDay - direction : to.epochDay;
}

function wholeMonths(from: Moment, to: Moment): number {
  const [start, end] = [civilDateOf(from.epochDay), civilDateOf(lastFullDay(from, to))];
  const months = (end.year - start.year) * 12 + end.month - start.month;
  return Math.sign(end.day - start.day) === -Math.sign(months) ? months - Math.sign(months) : months;
}

/** The time from one value to another, in whole units of one kind or, by default, in months, days and the rest. */
export function between(first: Moment, second: Moment, only?: 'months' | 'days' | 'seconds'): Duration {
  const from = completed(first, second);
  const to = inZone(completed(second, first), zoneOf(from));
  const dated = hasDate(first.kind) && hasDate(second.kind) && only !== 'seconds';

  const months = dated && only !== 'days' ? wholeMonths(from, to) : 0;
  if (only === 'months') return new Duration(months, 0, 0n);
  const afterMonths = addToMoment(from, new Duration(months, 0, 0n), 1);
  const days = dated ? lastFullDay(afterMonths, to) - afterMonths.epochDay : 0;
  if (only === 'days') return new Duration(0, days, 0n);
  return new Duration(months, days, to.epochNanos - addToMoment(from, new Duration(months, days, 0n), 1).epochNanos);
}
