import type { Change, DeviceClock, DispatchOptions, Input, LateReading } from '../../sdk/index.js';
import { appended } from '../appended.js';

export type Update = Change & { properties: Record<string, Input> };

export interface Transaction extends DispatchOptions {
  changes: Update[];
  late: LateReading[] | undefined;
  clocks: Map<string, DeviceClock> | undefined;
}

/** What one input says, as one transaction for each source whose nodes it fills. */
export class Transactions {
  all: Transaction[] = [];
  readonly #lazy: boolean | undefined;

  constructor(lazy?: boolean) {
    this.#lazy = lazy;
  }

  /** Begins it if need be. */
  into(into: string | undefined): Transaction {
    for (const transaction of this.all) if (transaction.into === into) return transaction;
    const transaction = { into, lazy: this.#lazy, late: undefined, clocks: undefined, changes: [] };
    this.all = appended(this.all, transaction);
    return transaction;
  }
}

export function changeOf({ changes }: Transaction, id: string): Update | undefined {
  for (const change of changes) if (change.id === id) return change;
  return undefined;
}
