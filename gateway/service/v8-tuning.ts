// V8 is set for a desktop. These settings are for a small board that runs for years.
import { setFlagsFromString } from 'node:v8';
import { collectGarbage } from '../engine/heap.js';

/** Comes before the gateway's code is loaded. `tuneForReadings` follows once it has started. */
export function tuneForStart(): void {
  // It would let garbage grow to three times the live heap before it collects.
  setFlagsFromString('--heap-growing-percent=40');
  // It would take the objects of an inventory's one large transaction, which all last, for a sample of every reading's.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // What a start makes lasts too, and would swell the young generation by 30 MB that only a flood of readings can use.
  setFlagsFromString('--semi-space-growth-factor=1');
}

export function tuneForReadings(): void {
  // A start leaves the heap close to its next full collection, which would otherwise fall among the first alerts.
  collectGarbage();
  setFlagsFromString('--semi-space-growth-factor=2');
  // A reading passes through hundreds of small functions. Its compiler would copy each into its callers, and each loop
  // twice, which makes them no faster, and takes the cores from the backlog that comes after a start.
  setFlagsFromString('--max-inlined-bytecode-size=120');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=400');
  setFlagsFromString('--no-turbo-loop-peeling');
}
