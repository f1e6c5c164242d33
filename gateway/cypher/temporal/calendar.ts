// The proleptic Gregorian calendar on day numbers, with 1970-01-01 as day 0. Cypher's years reach ±999,999,999, far
// past those of Date and Temporal, so a date is first moved by whole 400-year cycles, which repeat exactly.

export const NANOS_PER_SECOND = 1e9;
export const NANOS_PER_DAY = 86_400e9;
export const MS_PER_DAY = 86_400_000;
export const DAYS_PER_CYCLE = 146_097;
export const MAX_YEAR = 999_999_999;

export interface CivilDate {
  year: number;
  /** From 1. */
  month: number;
  day: number;
}

/** The remainder with the sign of the divisor. */
export function floorMod(dividend: number, divisor: number): number {
  return ((dividend % divisor) + divisor) % divisor;
}

/** A month outside 1 to 12 runs over into other years. */
export function epochDayOf(year: number, month: number, day: number): number {
  const cycles = Math.floor((year + (month - 1) / 12) / 400) - 5;
  return Date.UTC(2000, (year - cycles * 400 - 2000) * 12 + month - 1) / MS_PER_DAY + day - 1 + cycles * DAYS_PER_CYCLE;
}

export function civilDateOf(epochDay: number): CivilDate {
  const cycles = Math.floor(epochDay / DAYS_PER_CYCLE);
  const date = new Date((epochDay - cycles * DAYS_PER_CYCLE) * MS_PER_DAY);
  return { year: date.getUTCFullYear() + cycles * 400, month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

/** Keeps the day of the month, or takes the last day of a month that is too short for it. */
export function addMonths(epochDay: number, months: number): number {
  if (months === 0) return epochDay;
  const { year, month, day } = civilDateOf(epochDay);
  return Math.min(epochDayOf(year, month + months, day), epochDayOf(year, month + months + 1, 0));
}

/** Monday is 1 and Sunday 7. */
export function dayOfWeek(epochDay: number): number {
  return floorMod(epochDay + 3, 7) + 1;
}

/** The Monday of ISO week 1, which is the week of 4 January. */
export function startOfWeekYear(weekYear: number): number {
  const fourth = epochDayOf(weekYear, 1, 4);
  return fourth - dayOfWeek(fourth) + 1;
}

/** A week belongs to the year of its Thursday. */
export function isoWeekOf(epochDay: number): { weekYear: number; week: number } {
  const weekYear = civilDateOf(epochDay - dayOfWeek(epochDay) + 4).year;
  return { weekYear, week: Math.floor((epochDay - startOfWeekYear(weekYear)) / 7) + 1 };
}

export function startOfQuarter(year: number, quarter: number): number {
  return epochDayOf(year, quarter * 3 - 2, 1);
}
