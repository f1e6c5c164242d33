import type { DriverContext, Log } from '../../drivers/sdk/index.js';
import type { Clock } from './clock.js';
import type { Ledger } from './ledger.js';
import type { Timeline } from './timeline.js';

/** What a running gateway lends to the runner of each source and reaction. */
export interface Services {
  ledger: Ledger;
  timeline: Timeline;
  clock: Clock;
  log: Log;
  contextFor(componentId: string): DriverContext;
  statusChanged(): void;
}
