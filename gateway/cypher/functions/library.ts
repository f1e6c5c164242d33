import type { Expression } from '../syntax/ast.js';
import { CONVERSIONS } from './conversions.js';
import type { ScalarFunction } from './define.js';
import { GRAPH } from './graph.js';
import { LISTS } from './lists.js';
import { MATH } from './math.js';
import { STRINGS } from './strings.js';
import { TEMPORAL } from './temporal.js';

/** By documented name. `coalesce` is not here, since it does not evaluate all its arguments. */
export const SCALAR_FUNCTIONS: ReadonlyMap<string, ScalarFunction> = new Map(
  [...CONVERSIONS, ...GRAPH, ...LISTS, ...MATH, ...STRINGS, ...TEMPORAL].map((f) => [f.name, f]),
);

/** The time that this very node of a checked tree reads, if it is a call such as `datetime()`. */
export function clockOf(e: Expression): 'now' | 'transaction' | undefined {
  if (e.kind !== 'call') return undefined;
  const [source] = e.args;
  const onlyZone = source?.kind === 'map' && source.entries.every(({ key }) => key.name.toLowerCase() === 'timezone');
  // A constructor such as `date` reads no clock when it is given a value; `date.realtime` takes only a zone.
  return source === undefined || onlyZone || e.name.includes('.') ? SCALAR_FUNCTIONS.get(e.name)?.clock : undefined;
}

export function isRandom(e: Expression): boolean {
  return e.kind === 'call' && SCALAR_FUNCTIONS.get(e.name)?.random === true;
}
