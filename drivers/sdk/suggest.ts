import { distance } from 'fastest-levenshtein';

/** `; did you mean "x"?` for the known name nearest to a mistyped one, or nothing if none is near. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  let best: string | undefined;
  let bestDistance = Math.max(2, typed.length / 3) + 0.5;
  for (const name of known) {
    const edits = distance(typed.toLowerCase(), name.toLowerCase());
    if (edits < bestDistance && edits < name.length) [best, bestDistance] = [name, edits];
  }
  return best === undefined ? '' : `; did you mean "${best}"?`;
}
