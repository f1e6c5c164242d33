// Whether the heap has room to go on reading a file. Running out of it ends the process, and on a reload that process
// is watching freezers. What a file takes depends on its shape far more than on its size, so the heap is measured.
import { getHeapStatistics } from 'node:v8';
import { collectGarbage, HEAP_BYTES } from '../engine/heap.js';

const MB = 1024 * 1024;
/** Shares of the heap. The gap between them keeps a file that only just fits from causing a collection at every look. */
const COLLECT_ABOVE = 0.86;
const REFUSE_ABOVE = 0.8;

/** A reason to read no further, and the place in the text. */
export class TooMuchError extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** Whether `bytes` more would fit. `shrink` is called to free what it can before the answer is no. */
export function hasRoomFor(bytes: number, shrink?: () => void): boolean {
  // Young objects count too: from Node 24 on, they can be as many as a small heap has room for.
  const fitsIn = (share: number): boolean => getHeapStatistics().used_heap_size + bytes <= HEAP_BYTES * share;
  if (fitsIn(COLLECT_ABOVE)) return true;
  collectGarbage({ type: 'minor' });
  if (fitsIn((COLLECT_ABOVE + REFUSE_ABOVE) / 2)) return true;
  shrink?.();
  collectGarbage();
  return fitsIn(REFUSE_ABOVE);
}

/** `detail` says how much would fit. */
export function noRoom(detail: string): string {
  const remedy = `make it smaller, or raise --max-old-space-size from ${Math.round(HEAP_BYTES / MB)} in NODE_OPTIONS`;
  return `the file is too large for the memory that is free: ${detail}; ${remedy}`;
}
