import type { Context } from '../eval/scope.js';
import { between } from '../temporal/arithmetic.js';
import { type Duration, SECOND } from '../temporal/duration.js';
import { durationFromMap, parseDuration } from '../temporal/duration-parts.js';
import { hasDate, hasTime, Moment, type MomentKind } from '../temporal/moment.js';
import { fromEpochNanos, momentFromMap, narrowed } from '../temporal/moment-map.js';
import { parseMoment } from '../temporal/moment-text.js';
import { truncate } from '../temporal/truncate.js';
import { inZone, parseZone } from '../temporal/zones.js';
import { payForZone } from '../values/size.js';
import { MOMENTS } from '../values/types.js';
import { isMap, type ValueMap } from '../values/value.js';
import { define, INTEGER, MAP, MOMENT, oneOf, optional, type ScalarFunction, STRING } from './define.js';

/** `date.realtime()` and its kin, which may be given a zone. */
function clockFunction(kind: MomentKind, suffix: string): ScalarFunction {
  const clock = suffix === 'transaction' ? 'transaction' : 'now';
  const read = ([zone]: readonly [string | undefined], context: Context): Moment => {
    const utc = Moment.fromEpochMs(clock === 'now' ? context.now : context.transactionTime());
    return narrowed(kind, zone === undefined ? utc : inZone(utc, parseZone(zone)));
  };
  return define(`${kind.toLowerCase()}.${suffix}`, [optional(STRING)], kind, read, { clock });
}

function construct(kind: MomentKind, source: string | ValueMap | Moment | undefined, context: Context): Moment | null {
  if (source === undefined) return narrowed(kind, Moment.fromEpochMs(context.now));
  if (typeof source === 'string') return parseMoment(kind, source, () => context.now);
  if (isMap(source)) return momentFromMap(kind, source, () => context.now);
  return narrowed(kind, source);
}

function momentFunctions(kind: MomentKind): ScalarFunction[] {
  const name = kind.toLowerCase();
  const sources = MOMENTS.filter(hasDate(kind) ? hasDate : hasTime);
  return [
    define(
      name,
      [optional(oneOf<string | ValueMap | Moment>('String', 'Map', ...sources))],
      kind,
      ([source], context) => construct(kind, source, context),
      { clock: 'now' },
    ),
    ...['realtime', 'statement', 'transaction'].map((suffix) => clockFunction(kind, suffix)),
    define(
      `${name}.truncate`,
      [STRING, oneOf<Moment>(...sources), optional(MAP)],
      kind,
      ([unit, moment, overrides = new Map()], context) => truncate(kind, unit, moment, overrides, () => context.now),
    ),
  ];
}

function difference(suffix: string, only?: 'months' | 'days' | 'seconds'): ScalarFunction {
  return define(`duration.${suffix}`, [MOMENT, MOMENT], 'Duration', ([from, to], budget) =>
    between(payForZone(from, budget), payForZone(to, budget), only),
  );
}

export const TEMPORAL: ScalarFunction[] = [
  ...MOMENTS.flatMap(momentFunctions),
  define('timestamp', [], 'Integer', (_, context) => BigInt(context.now), { clock: 'now' }),
  define('datetime.fromEpoch', [INTEGER, INTEGER], 'DateTime', ([seconds, nanos]) =>
    fromEpochNanos(seconds * SECOND + nanos),
  ),
  define('datetime.fromEpochMillis', [INTEGER], 'DateTime', ([ms]) => fromEpochNanos(ms * 1_000_000n)),
  define('duration', [oneOf<string | ValueMap | Duration>('String', 'Map', 'Duration')], 'Duration', ([source]) =>
    typeof source === 'string' ? parseDuration(source) : isMap(source) ? durationFromMap(source) : source,
  ),
  difference('between'),
  difference('inMonths', 'months'),
  difference('inDays', 'days'),
  difference('inSeconds', 'seconds'),
];
