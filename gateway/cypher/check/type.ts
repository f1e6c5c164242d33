// What is known of a value before the query runs: the types that it may have. Anything may also be null, so null
// itself has none. An expression is refused only if no type that it may have will do.
import type { Returns } from '../functions/define.js';
import { ALL_TYPES, type TypeName, typeName } from '../values/types.js';
import type { Value } from '../values/value.js';

export interface Type {
  readonly may: readonly TypeName[];
  /** Of a list's items. Left out: anything. */
  readonly item?: Type;
}

export const UNKNOWN: Type = { may: ALL_TYPES };
export const NULL: Type = { may: [] };

export const only = (...may: TypeName[]): Type => ({ may });
export const listOf = (item: Type): Type => ({ may: ['List'], item });
export const itemType = (list: Type): Type => list.item ?? UNKNOWN;
export const typeOfValue = (value: Value): Type => (value === null ? NULL : only(typeName(value)));

export function mayBe({ may }: Type, allowed: readonly TypeName[]): boolean {
  return may.length === 0 || may.some((type) => allowed.includes(type));
}

export function mustBe({ may }: Type, allowed: readonly TypeName[]): boolean {
  return may.length > 0 && may.every((type) => allowed.includes(type));
}

/** Keeps the items' types for one level of lists only, so that types stay small. */
export function either(types: readonly Type[]): Type {
  const union = (all: readonly Type[]): TypeName[] => [...new Set(all.flatMap(({ may }) => may))];
  const lists = types.filter(({ may }) => may.includes('List'));
  return { may: union(types), item: lists.length > 0 ? { may: union(lists.map(itemType)) } : undefined };
}

export function returnType(returns: Returns, first: Type = UNKNOWN): Type {
  if (returns === 'first argument') return first;
  if (returns === 'item of first argument') return itemType(first);
  if (typeof returns === 'string') return only(returns);
  return 'listOf' in returns ? listOf(only(returns.listOf)) : { may: returns };
}
