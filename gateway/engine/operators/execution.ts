import type { Value } from '../../cypher/index.js';
import type { Graph } from '../graph/graph.js';
import type { History } from '../graph/history.js';
import type { Marks } from '../time/marks.js';
import { Budget } from './budget.js';
import type { Row } from './row.js';

/** Why the operators run. In a `build` or `shift` they are new, and the whole graph comes in as one change. */
export type Cause = 'change' | 'timer' | 'build' | 'shift';

/** The state that a pipeline's operators share as they execute: the instant, the budgets and the failing rows. */
export class Execution extends Budget {
  now = 0;
  cause: Cause = 'build';
  /** The end of the catch-up after an outage. A timer that sets itself again is put off until then. */
  skipTo = -Infinity;
  /** Why each failing row fails. */
  readonly failures = new Map<Row, string>();
  /** Whether a row has stopped failing in this step. */
  hasRecovery = false;
  /** Whether a timer has ended since the last step. */
  hasDue = false;
  /** Counted by planning. The first two are what each row has room for. */
  slotCount = 0;
  stateCount = 0;
  operatorCount = 0;
  /** How often an operator has come to heed deltas that it ignored, as a filter does when it passes its first row. */
  openings = 0;
  /** Where scans put their nodes. */
  readonly scanSlots: number[] = [];
  #blank: Value[] | undefined;

  constructor(
    readonly graph: Graph,
    readonly history: History,
    readonly marks: Marks,
  ) {
    super();
  }

  blankRow(): Value[] {
    this.#blank ??= Array.from({ length: this.slotCount + this.stateCount }, () => null);
    return this.#blank.slice();
  }

  begin(cause: Cause, now: number): void {
    this.cause = cause;
    this.now = now;
    this.beginStep(this.operatorCount * this.graph.size);
    this.hasRecovery = false;
    this.hasDue = false;
  }

  failingKeys(): Set<string> {
    return new Set(Array.from(this.failures.keys(), (row) => row.key));
  }
}
