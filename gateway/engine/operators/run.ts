import type { Value } from '../../cypher/index.js';
import type { Graph } from '../graph/graph.js';
import type { History } from '../graph/history.js';
import { formatCount, LIMITS, LimitError } from '../limits.js';
import type { Marks } from '../time/marks.js';
import type { Row } from './row.js';

/** Why the operators run. In a `build` or `shift` they are new, and the whole graph comes in as one change. */
export type Cause = 'change' | 'timer' | 'build' | 'shift';

/** What handling a row in one operator costs, in list items. */
export const ROW_WORK = 4;

/** What the operators of one query share: the instant, the budgets and the failing rows. */
export class Run {
  now = 0;
  cause: Cause = 'build';
  /** Why each failing row fails. */
  readonly failures = new Map<Row, string>();
  /** Whether a row has stopped failing in this step. */
  hasRecovery = false;
  /** The slots of a new row. Planning adds to them. */
  readonly blankValues: Value[] = [];
  readonly blankState: unknown[] = [];
  /** Done in this step, in list items. */
  work = 0;
  private rows = 0;

  constructor(
    readonly graph: Graph,
    readonly history: History,
    readonly marks: Marks,
  ) {}

  begin(cause: Cause, now: number): void {
    this.cause = cause;
    this.now = now;
    this.work = 0;
    this.hasRecovery = false;
  }

  charge(units: number): void {
    this.work += units;
    if (this.work > LIMITS.work) {
      throw new LimitError(`one change needs more than the limit of ${formatCount(LIMITS.work)} steps of work`);
    }
  }

  /** Counts rows, or things of their size, that are now held or, if negative, no longer. */
  hold(rows: number): void {
    this.rows += rows;
    if (this.rows > LIMITS.rows) {
      throw new LimitError(`it needs more than the limit of ${formatCount(LIMITS.rows)} rows and partial matches`);
    }
  }

  failingKeys(): Set<string> {
    return new Set(Array.from(this.failures.keys(), (row) => row.key));
  }
}
