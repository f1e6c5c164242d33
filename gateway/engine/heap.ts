import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const OLD_SPACE_FLAG = /--max[-_]old[-_]space[-_]size=(\d+)/g;
/** Where V8 sizes the heap itself, its young generation takes less than the rest of this. */
const DEFAULT_OLD_SHARE = 0.9;

/**
 * The most that long-lived objects can take. V8's `heap_size_limit` also counts the young generation, which stays at
 * 48 MB on Node 20 and 192 MB on Node 24 however small the old one is made.
 */
function oldSpaceBytes(): number {
  const flags = [process.env.NODE_OPTIONS ?? '', ...process.execArgv].join(' ');
  const megabytes = Number([...flags.matchAll(OLD_SPACE_FLAG)].at(-1)?.[1]);
  return megabytes > 0 ? megabytes * 2 ** 20 : getHeapStatistics().heap_size_limit * DEFAULT_OLD_SHARE;
}

export const HEAP_BYTES = oldSpaceBytes();

type Collect = (options?: { type: 'minor' }) => void;
let collect: Collect | undefined;

/** Nothing else runs meanwhile. With `minor`, only in the young generation. */
export function collectGarbage(...options: Parameters<Collect>): void {
  if (!collect) setFlagsFromString('--expose-gc');
  collect ??= runInNewContext('gc') as Collect;
  collect(...options);
}
