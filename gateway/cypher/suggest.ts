import { closest, distance } from 'fastest-levenshtein';

/** The end of a message that offers the known name nearest to a mistyped one, or nothing if none is near. */
export function suggestion(typed: string, known: Iterable<string>): string {
  const spellings = new Map(Array.from(known, (name) => [name.toLowerCase(), name]));
  const wanted = typed.slice(0, 100).toLowerCase();
  const nearest = spellings.size > 0 ? closest(wanted, [...spellings.keys()]) : '';
  const near = distance(wanted, nearest) <= Math.min(Math.max(2, wanted.length / 3), nearest.length - 1);
  return near ? `; did you mean "${spellings.get(nearest)}"?` : '';
}
