// Reads ISO 8601 dates and times: calendar, week, quarter and ordinal dates, in the basic or the extended form.
import { EvaluationError } from '../errors.js';
import { epochDayFrom, type Fields, nanoOfDayFrom } from './fields.js';
import { hasDate, hasTime, hasZone, Moment, type MomentKind, offsetText } from './moment.js';
import { atWallClock, offsetAt, parseZone } from './zones.js';

// A year of other than four digits has a sign, and no digit may follow it, or it could be read in several ways.
const DATE =
  String.raw`(?<year>\d{4}|[+-]\d{1,9}(?!\d))` +
  String.raw`(?:-?(?:(?<month>\d\d)(?:-?(?<day>\d\d))?|W(?<week>\d\d)(?:-?(?<dayOfWeek>\d))?` +
  String.raw`|Q(?<quarter>\d)(?:-?(?<dayOfQuarter>\d\d))?|(?<ordinalDay>\d{3})))?`;
const TIME = String.raw`(?<hour>\d\d)(?::?(?<minute>\d\d)(?::?(?<second>\d\d)(?:[.,](?<fraction>\d{1,9}))?)?)?`;
const ZONE = String.raw`(?<offset>Z|[+-][\d:]{2,8})?(?:\[(?<name>[^\]]{1,60})\])?`;

const FORMS: Record<MomentKind, { pattern: RegExp; example: string }> = {
  Date: form(DATE, '2025-03-31'),
  LocalTime: form(`T?${TIME}`, '14:30:00'),
  Time: form(`T?${TIME}${ZONE}`, '14:30:00+01:00'),
  LocalDateTime: form(`${DATE}(?:[T ]${TIME})?`, '2025-03-31T14:30:00'),
  DateTime: form(`${DATE}(?:[T ]${TIME}${ZONE})?`, '2025-03-31T14:30:00Z'),
};

function form(source: string, example: string): { pattern: RegExp; example: string } {
  return { pattern: new RegExp(`^${source}$`, 'i'), example };
}

/** `now` gives the epoch ms at which a Time's named zone is looked up. */
export function parseMoment(kind: MomentKind, text: string, now: () => number): Moment {
  const { pattern, example } = FORMS[kind];
  const groups = pattern.exec(text)?.groups;
  if (!groups) throw new EvaluationError(`"${text.slice(0, 60)}" is not a ${kind}: write it like ${example}`);
  const number = (digits: string | undefined): number | undefined =>
    digits === undefined ? undefined : Number(digits);
  const fields: Fields = {
    year: number(groups.year),
    month: number(groups.month),
    day: number(groups.day),
    week: number(groups.week),
    dayOfWeek: number(groups.dayOfWeek),
    quarter: number(groups.quarter),
    dayOfQuarter: number(groups.dayOfQuarter),
    ordinalDay: number(groups.ordinalDay),
    hour: number(groups.hour),
    minute: number(groups.minute),
    second: number(groups.second),
    nanosecond: number(groups.fraction?.padEnd(9, '0')),
  };
  const epochDay = hasDate(kind) ? epochDayFrom(fields) : 0;
  const nanoOfDay = hasTime(kind) ? nanoOfDayFrom(fields) : 0;
  if (!hasZone(kind)) return new Moment(kind, epochDay, nanoOfDay);

  const offset = groups.offset === undefined ? undefined : Number(parseZone(groups.offset));
  const zone = groups.name === undefined ? (offset ?? 0) : parseZone(groups.name);
  if (kind === 'Time')
    return new Moment(kind, 0, nanoOfDay, offset ?? (typeof zone === 'number' ? zone : offsetAt(zone, now())));
  const moment = atWallClock(epochDay, nanoOfDay, zone, offset);
  if (offset !== undefined && offset !== moment.offsetSeconds) {
    throw new EvaluationError(`${zone} is not at ${offsetText(offset)} at that time`);
  }
  return moment;
}
