import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { Temporal } from 'temporal-polyfill';
import { describe, expect, test } from 'vitest';
import { durationMs, instantMs, Moment } from '../../../gateway/cypher/index.js';
import { evaluate, json } from '../../support/cypher.js';

// Oslo's clocks went forward at 02:00 on 30 March 2025, and back at 03:00 on 26 October.
const oslo = (wall) => `datetime('2025-${wall}[Europe/Oslo]')`;

test.each([
  ['datetime()', '2025-03-04T12:30:00.250Z'],
  ['localtime.transaction("+01:00")', '13:29:00.250'],
  ['date({timezone: "Pacific/Auckland"})', '2025-03-05'],
  ['time({hour: 6, timezone: "Asia/Kolkata"})', '06:00+05:30'],
  [
    '[date("2020-W53-5"), date("2024366"), date("2025-Q2-31"), date("-0044-03-15"), date("+12345-06")]',
    ['2021-01-01', '2024-12-31', '2025-05-01', '-0044-03-15', '+12345-06-01'],
  ],
  ['datetime("2025-01-02 03:04:05,000006-0030")', '2025-01-02T03:04:05.000006-00:30'],
  ['datetime({epochMillis: -1.0})', '1969-12-31T23:59:59.999Z'],
  ['datetime({epochSeconds: 60, nanosecond: 7, timezone: "+01"})', '1970-01-01T01:01:00.000000007+01:00'],
  ['date({date: date("2024-01-31"), month: 2})', '2024-02-29'],
  ['date({year: 2025, month: null})', null],
  [oslo('03-30T02:30'), '2025-03-30T03:30+02:00[Europe/Oslo]'],
  [oslo('10-26T02:30'), '2025-10-26T02:30+02:00[Europe/Oslo]'],
  [`${oslo('10-26T02:30+01:00')} + duration('PT1M')`, '2025-10-26T02:31+01:00[Europe/Oslo]'],
  [`datetime.truncate('hour', ${oslo('10-26T02:30+01:00')})`, '2025-10-26T02:00+01:00[Europe/Oslo]'],
  [`${oslo('03-29T12:00')} + duration('P1D')`, '2025-03-30T12:00+02:00[Europe/Oslo]'],
  [`${oslo('03-29T12:00')} + duration('PT24H')`, '2025-03-30T13:00+02:00[Europe/Oslo]'],
  [
    `[duration.between(${oslo('03-29T12:00')}, localdatetime('2025-03-30T12:00')), duration.inSeconds(${oslo('10-26T00:00')}, localtime('04'))]`,
    ['P1D', 'PT5H'],
  ],
  [
    '[date("2025-01-31") + duration("P1M"), date("2025-01-31") - duration("PT47H"), localtime("23:30") + duration("P9DT1H")]',
    ['2025-02-28', '2025-01-30', '00:30'],
  ],
  [
    '[duration({seconds: 0.3}), duration({hours: 1.0 / 3}), duration({months: 0.5}), duration({days: 1, milliseconds: -1})]',
    ['PT0.3S', 'PT20M', 'P15DT5H14M33S', 'P1DT-0.001S'],
  ],
  [
    '[duration("P1Y1D") / 2, 1.5 * duration("PT1S"), -duration("P1DT-1H"), duration("-P1W") + duration("PT90M")]',
    ['P6MT12H', 'PT1.5S', 'P-1DT1H', 'P-7DT1H30M'],
  ],
  ['duration.inSeconds(date("-999999999-01-01"), date("+999999999-01-01"))', 'PT17531639982456H'],
  ['duration.between(date("2025-03-31"), localdatetime("2025-01-31T00:01"))', 'P-1M-27DT-23H-59M'],
  [
    '[d IN [duration("P14M9DT1H1M1.5S")] | [d.years, d.monthsOfYear, d.weeks, d.minutes, d.secondsOfMinute, d.milliseconds]]',
    [[1, 2, 1, 61, 1, 3661500]],
  ],
  [
    '[t IN [datetime("2021-01-03T04:05:06.007-01:30")] | [t.weekYear, t.week, t.dayOfWeek, t.microsecond, t.offsetMinutes, t.timezone]]',
    [[2020, 53, 7, 7000, -90, '-01:30']],
  ],
  [
    '[date.truncate("week", date("2025-01-01")), localtime.truncate("millisecond", time("01:02:03.456789"), {nanosecond: 1})]',
    ['2024-12-30', '01:02:03.456000001'],
  ],
  [
    '[a IN [datetime("2025-01-01T13:00+01:00")] | [b IN [datetime("2025-01-01T12:00Z")] | [a <= b, a >= b, a = b]]]',
    [[[true, true, false]]],
  ],
])('%s', (text, expected) => expect(json(text)).toEqual(expected));

test.each([
  ['date({year: 2025, day: 3})', /day cannot be given without month/],
  ['date({year: 2025, month: 1, week: 3})', /both by month and by week/],
  ['date({year: 2025, week: 53})', /week must be from 1 to 52/],
  ['date({year: 2025, hour: 3})', /"hour" is not a field of a Date/],
  ['localtime({hour: 1, minute: 1, second: 1, millisecond: 1, nanosecond: 1000000})', /from 0 to 999999/],
  ['datetime("03/04/2025")', /is not a DateTime: write it like/],
  ['datetime({year: 2025, timezone: "Europe/Olso"})', /unknown time zone/],
  ['time("12:00+19:00")', /unknown time zone/],
  [oslo('07-01T12:00+01:00'), /Europe\/Oslo is not at \+01:00/],
  ['duration("15m")', /write it like PT15M/],
  ['duration({days: 1e300})', /too long/],
  ['date() + duration({years: 1e9})', /a year must be between/],
  ['date() + duration({months: 9e15})', /a year must be between/],
])('%s fails', (text, cause) => expect(() => evaluate(text)).toThrow(cause));

describe('against the Temporal library', () => {
  const epochMs = fc.integer({ min: -2e14, max: 2e14 });
  const settings = { seed: 4, numRuns: 300 };

  test('dates have the same parts', () => {
    const agree = (ms) => {
      const t = Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO('UTC');
      const parts = json(
        '[t.year, t.month, t.day, t.ordinalDay, t.week, t.dayOfWeek, t.hour, t.epochMillis, datetime(toString(t)) = t]',
        { t: Moment.fromEpochMs(ms) },
      );
      expect(parts).toEqual([t.year, t.month, t.day, t.dayOfYear, t.weekOfYear, t.dayOfWeek, t.hour, ms, true]);
    };
    fc.assert(fc.property(epochMs, agree), settings);
  });

  test('adding in a zone gives the same instant, and duration.between leads back to it', () => {
    const amount = fc.integer({ min: 0, max: 400 });
    const zones = fc.constantFrom('Europe/Oslo', 'America/St_Johns', 'Australia/Lord_Howe');
    const agree = (ms, zone, months, days, hours) => {
      const start = Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(zone);
      // Where the clocks show a time twice, Cypher keeps the offset that it had.
      const wall = start.toPlainDateTime().add({ months, days });
      const expected = Temporal.ZonedDateTime.from(`${wall}${start.offset}[${zone}]`, { offset: 'prefer' }).add({
        hours,
      });
      const from = evaluate('datetime({epochMillis: ms, timezone: zone})', { ms, zone });
      const to = evaluate('t + duration({months: months, days: days, hours: hours})', { t: from, months, days, hours });
      expect(to.epochMs).toBe(expected.epochMilliseconds);
      expect(evaluate('a + duration.between(a, b) = b', { a: from, b: to })).toBe(true);
    };
    fc.assert(fc.property(fc.integer({ min: 1e12, max: 2e12 }), zones, amount, amount, amount, agree), settings);
  });
});

test('instants and durations become whole milliseconds, never too early', () => {
  const instants = evaluate(
    '[date("1970-01-02"), localdatetime("1970-01-01T00:00:00.0001"), "1970-01-01T01:00+01:00", 1.2, 5, null]',
  );
  expect(instants.map((value) => instantMs(value, 'it'))).toEqual([86_400_000, 1, 0, 2, 5, null]);
  const durations = evaluate('[duration("P1DT1M"), duration({microseconds: 1}), 250, null]');
  expect(durations.map((value) => durationMs(value, 'it'))).toEqual([86_460_000, 1, 250, null]);
  expect(() => instantMs(evaluate('time()'), 'it')).toThrow(/it needs a date.*not a Time/);
  expect(() => durationMs(Number.NaN, 'it')).toThrow(/finite/);
});

test('the libraries for zones and regular expressions load only when a query needs them', () => {
  const script = `
    import { createRequire } from 'node:module';
    import { check, parse } from './dist/gateway/cypher/index.js';
    for (const query of ["toString(datetime('2025-01-01T00:00+01:00') + duration({months: 1}))", "datetime('2025T00[UTC]')", "'a' =~ 'a'"]) {
      check(parse('RETURN ' + query), { params: new Map(), extensions: [] });
      const loaded = Object.keys(createRequire(import.meta.url).cache).join();
      console.log(loaded.includes('temporal-polyfill'), loaded.includes('re2js'));
    }`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    encoding: 'utf8',
    env: { NO_COLOR: '1' },
  });
  expect(output).toBe('false false\ntrue false\ntrue true\n');
});
