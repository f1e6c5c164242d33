// V8 is set for a desktop. These settings are for a small board that runs for years.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { collectGarbage } from '../engine/heap.js';

/** How far the heap may grow between full collections. V8 would let it reach four times what is live. */
const GROWTH_PERCENT = 40;
/**
 * What senders have kept comes in a flood after a start, and makes the young generation grow. V8 counts that against a small
 * heap's room, and would collect it twice over while its compiler needs the cores.
 */
const BACKLOG = { roomBytes: 30 * 2 ** 20, ms: 30_000 };

const allowGrowth = (percent: number): void => setFlagsFromString(`--heap-growing-percent=${Math.round(percent)}`);

/** Comes before the gateway's code is loaded. `tuneForReadings` follows once it has started. */
export function tuneForStart(): void {
  allowGrowth(GROWTH_PERCENT);
  // It would take the objects of an inventory's one large transaction, which all last, for a sample of every reading's.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // What a start makes lasts too, and would swell the young generation by 30 MB that only a flood of readings can use.
  setFlagsFromString('--semi-space-growth-factor=1');
}

export function tuneForReadings(): void {
  allowGrowth(Math.max(GROWTH_PERCENT, (100 * BACKLOG.roomBytes) / getHeapStatistics().used_heap_size));
  setTimeout(allowGrowth, BACKLOG.ms, GROWTH_PERCENT).unref();
  // A start leaves the heap close to its next full collection, which would otherwise fall among the first alerts.
  collectGarbage();
  setFlagsFromString('--semi-space-growth-factor=2');
  // A reading passes through hundreds of small functions. Its compiler would copy each into its callers, and each loop
  // twice, which makes them no faster, and takes the cores from the backlog that comes after a start.
  setFlagsFromString('--max-inlined-bytecode-size=120');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=400');
  setFlagsFromString('--no-turbo-loop-peeling');
}
