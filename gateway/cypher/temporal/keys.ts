import { EvaluationError } from '../errors.js';
import { suggestion } from '../suggest.js';
import type { Value, ValueMap } from '../values/value.js';

/** The names of temporal fields are not case-sensitive. `what` is for the message, such as "a field of a Date". */
export function knownKey<K extends string>(key: string, known: readonly K[], what: string): K {
  const found = known.find((name) => name === key) ?? known.find((name) => name.toLowerCase() === key.toLowerCase());
  if (found !== undefined) return found;
  throw new EvaluationError(
    `"${key.slice(0, 60)}" is not ${what}${suggestion(key, known) || `: use ${known.join(', ')}`}`,
  );
}

/** The map under its keys' known spellings, or null if one of its values is null. */
export function readKeys<K extends string>(map: ValueMap, known: readonly K[], owner: string): Map<K, Value> | null {
  const given = new Map<K, Value>();
  let complete = true;
  for (const [key, value] of map) {
    given.set(knownKey(key, known, `a field of ${owner}`), value);
    if (value === null) complete = false;
  }
  if (given.size < map.size) throw new EvaluationError(`a field of ${owner} is given twice`);
  return complete ? given : null;
}
