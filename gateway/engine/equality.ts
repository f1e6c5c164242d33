import { Element, isList, isMap, Path, same, type Value } from '../cypher/index.js';

/** Whether a row that held `a` and now holds `b` is as it was. An element that was reported again is not. */
export function unchanged(a: Value, b: Value): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (a instanceof Element) return false;
  if (isList(a)) return isList(b) && a.length === b.length && a.every((item, i) => unchanged(item, b[i] ?? null));
  if (a instanceof Path) return b instanceof Path && unchanged(a.elements, b.elements);
  if (isMap(a)) {
    if (!isMap(b) || a.size !== b.size) return false;
    return [...a].every(([name, item]) => b.has(name) && unchanged(item, b.get(name) ?? null));
  }
  return same(a, b);
}

/** Whether two JSON values are equal, whatever the order of their keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Array.isArray(a) || Array.isArray(b)) {
    return Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, i) => sameJson(item, b[i]));
  }
  const entries = Object.entries(a);
  return (
    entries.length === Object.keys(b).length &&
    entries.every(([name, item]) => Object.hasOwn(b, name) && sameJson(item, Reflect.get(b, name)))
  );
}
