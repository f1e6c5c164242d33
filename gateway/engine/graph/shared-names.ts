const MAX_SHARED = 1000;
const MAX_SHARED_CHARACTERS = 2000;
const shared = new Map<string, readonly string[]>();

/** Interns a list of labels, or of other names. A site has a handful, which then stay in the processor's cache. */
export function sharedNames(names: readonly string[]): readonly string[] {
  const key = JSON.stringify(names);
  const known = shared.get(key);
  if (known) return known;
  if (shared.size >= MAX_SHARED) shared.clear();
  if (key.length <= MAX_SHARED_CHARACTERS) shared.set(key, names);
  return names;
}
