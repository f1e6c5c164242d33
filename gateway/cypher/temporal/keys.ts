import { EvaluationError } from '../errors.js';
import { suggestion } from '../suggest.js';
import type { Value, ValueMap } from '../values/value.js';

/** The names of temporal fields are not case-sensitive. `owner` is for the message, such as "a Date". */
export function knownKey<K extends string>(key: string, known: readonly K[], owner: string): K {
  const found = known.find((name) => name === key) ?? known.find((name) => name.toLowerCase() === key.toLowerCase());
  if (found === undefined) throw new EvaluationError(`${owner} has no "${key}"${suggestion(key, known)}`);
  return found;
}

/** The map under its keys' known spellings, or null if one of its values is null. */
export function readKeys<K extends string>(map: ValueMap, known: readonly K[], owner: string): Map<K, Value> | null {
  const given = new Map<K, Value>();
  let complete = true;
  for (const [key, value] of map) {
    given.set(knownKey(key, known, owner), value);
    if (value === null) complete = false;
  }
  if (given.size < map.size) throw new EvaluationError(`a field of ${owner} is given twice`);
  return complete ? given : null;
}
