/**
 * `list` with one more item, to be used in its place. The first push onto an empty array allocates room for 17 items.
 * A reading mostly has one of everything, and would spend more memory on such arrays than on all else.
 */
export function appended<T>(list: T[], item: T): T[] {
  if (list.length === 0) return [item];
  list.push(item);
  return list;
}
