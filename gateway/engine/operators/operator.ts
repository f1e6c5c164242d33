// A query is a chain of operators, and a step (one transaction, or one due instant) runs in three phases: operators
// that match the graph `notice` what it touched; each operator is flushed, first to last; the output is published.
//
// An operator hands each row on at most once in a step, with its final values. One that cannot know them until its
// input is complete collects what it is given and hands on in `flush`. So no stage ever sees half a transaction.
import { EvaluationError } from '../../cypher/index.js';
import type { Delta } from './delta.js';
import type { Execution } from './execution.js';
import type { Row } from './row.js';

export interface Receiver {
  /**
   * The row is new, or may have other values. `changed` is false if only its order or the time has moved. `delta` has
   * all that may differ since it was last put, and is UNTRACKED if left out.
   */
  put(row: Row, changed: boolean, delta?: Delta): void;
  /** The row is gone, if it was there at all. `heldBy` is the key of the failing row that is the reason, if one is. */
  drop(row: Row, heldBy: string | undefined): void;
  /** Whether putting any of its present rows with this delta would come to nothing, here and further on. */
  ignores(delta: Delta): boolean;
}

export abstract class Operator implements Receiver {
  /** Set by the plan. */
  next!: Receiver;
  /** Whether it hands on each row at once, with all of the delta that it was given. */
  readonly forwardsDelta: boolean = false;

  constructor(protected readonly execution: Execution) {}

  abstract put(row: Row, changed: boolean, delta?: Delta): void;

  drop(row: Row, heldBy: string | undefined): void {
    if (row.failedAt === this && heldBy !== undefined) this.execution.marks.handOver(row.key, heldBy);
    this.recover(row);
    this.retract(row, heldBy);
  }

  ignores(_delta: Delta): boolean {
    return false;
  }

  flush?(): void;

  /** Takes back what was handed on for the row, from what was kept of it: nothing is evaluated again. */
  protected abstract retract(row: Row, heldBy: string | undefined): void;

  /** Leaves the row out until it is put again. */
  protected fail(row: Row, error: unknown): void {
    if (!(error instanceof EvaluationError)) throw error;
    this.retract(row, row.key);
    row.failedAt = this;
    this.execution.failures.set(row, error.message);
  }

  protected recover(row: Row): void {
    if (row.failedAt !== this) return;
    row.failedAt = undefined;
    this.execution.failures.delete(row);
    this.execution.hasRecovery = true;
  }
}
