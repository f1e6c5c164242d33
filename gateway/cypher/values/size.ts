// Values share their parts, so `[x, x]` doubles what must later be compared or stored at no cost now. Whatever builds
// a list, a map or a string therefore measures it as if nothing were shared, and pays for that.
import { EvaluationError } from '../errors.js';
import { CHARACTERS_PER_ITEM, LIMITS } from '../limits.js';
import { Moment } from '../temporal/moment.js';
import { isList, isMap, type Value } from './value.js';

export interface Budget {
  /** Called for work of about `units` list items. Throws once too much has been asked for. */
  charge(units: number): void;
}

/** Charges the budget for a value's items at any depth, with text counted by its length. Returns their number. */
function weigh(value: Value, budget: Budget, depth: number): number {
  if (typeof value === 'string') return payForText(value.length, budget);
  if (typeof value !== 'object' || !(isList(value) || isMap(value))) return 0;
  if (depth >= LIMITS.valueDepth) throw new EvaluationError(`a value is nested more than ${LIMITS.valueDepth} deep`);
  const parts = isList(value) ? value : [...value.values()];
  let items = parts.length;
  budget.charge(items);
  for (const part of parts) items = withinItems(items + weigh(part, budget, depth + 1));
  return items;
}

function payForText(characters: number, budget: Budget): number {
  const items = Math.floor(characters / CHARACTERS_PER_ITEM);
  if (items > 0) budget.charge(items);
  return items;
}

/** Charges the budget for a value's size, checks it against the limits, and returns the value. */
export function bounded<T extends Value>(value: T, budget: Budget): T {
  weigh(value, budget, 0);
  return value;
}

/** Looking up a named zone's rules takes as long as about this many items. */
const ZONE_UNITS = 500;

export function payForZone<T extends Value>(value: T, budget: Budget): T {
  if (value instanceof Moment && value.zone !== undefined) budget.charge(ZONE_UNITS);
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
  payForText(characters, budget);
}
