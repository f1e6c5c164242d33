// Values share their parts, so `[x, x]` doubles what must later be compared or stored at no cost now. Whatever builds
// a list, a map or a string therefore measures it as if nothing were shared, and pays for that.
import { EvaluationError } from '../errors.js';
import { CHARACTERS_PER_ITEM, LIMITS } from '../limits.js';
import { isList, isMap, type Value } from './value.js';

export interface Budget {
  /** Called for work of about `units` list items. Throws once too much has been asked for. */
  charge(units: number): void;
}

/** How many items it holds at any depth, with text counted by its length. Throws past the limits. */
function weigh(value: Value, depth = 0): number {
  if (typeof value === 'string') return Math.floor(value.length / CHARACTERS_PER_ITEM);
  if (typeof value !== 'object' || !(isList(value) || isMap(value))) return 0;
  if (depth >= LIMITS.valueDepth) throw new EvaluationError(`a value is nested more than ${LIMITS.valueDepth} deep`);
  let items = 0;
  for (const item of value.values()) items = withinItems(items + 1 + weigh(item, depth + 1));
  return items;
}

/** Gives back a value that was just built or is about to be gone through, once it is paid for and within the limits. */
export function bounded<T extends Value>(value: T, budget: Budget): T {
  const items = weigh(value);
  if (items > 0) budget.charge(items);
  return value;
}

export function withinItems(items: number): number {
  if (items > LIMITS.valueItems) throw new EvaluationError(`a list may hold at most ${LIMITS.valueItems} items`);
  return items;
}

/** To be called before a string of this length is built. */
export function reserveText(characters: number, budget: Budget): void {
  if (characters > LIMITS.stringCharacters) {
    throw new EvaluationError(`a string may hold at most ${LIMITS.stringCharacters} characters`);
  }
  if (characters >= CHARACTERS_PER_ITEM) budget.charge(Math.floor(characters / CHARACTERS_PER_ITEM));
}
