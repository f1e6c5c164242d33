import { instantMs, type Value } from '../../cypher/index.js';
import { unchanged } from '../equality.js';
import type { Json } from '../facts.js';
import type { Cell, Table } from '../time/marks.js';
import type { Invocation, TimeFunction } from '../time/time-function.js';
import { Worklist } from '../worklist.js';
import { ROW_WORK } from './budget.js';
import { type Delta, UNTRACKED } from './delta.js';
import type { Execution } from './execution.js';
import { Operator } from './operator.js';
import type { Column } from './project.js';
import { type Compiled, type Row, RowState } from './row.js';

export interface CallSite {
  fn: TimeFunction;
  args: readonly Compiled[];
  /** Where its value goes. */
  slot: number;
  /** What makes it evaluate again, besides its timer, and the bit of its own value. */
  reads: Delta;
  bit: Delta;
  /** Only for a heartbeat (see plan/heartbeat.ts): what it reads besides its element's reports. */
  heartbeatReads: Delta | undefined;
  /** `FUNCTION.FINGERPRINT`, under which its marks are kept. */
  tableName: string;
  /** The call as the query has it, on one line. */
  text: string;
  /** The parameters and variables in its durations or instants. */
  lengths: string[];
  /** The earlier columns that read the clock. A timer brings them up to date, as it would if they stood in the call. */
  clockColumns: readonly Column[];
  /** Whether its instant or duration reads the clock, so that its timer sets itself again each time that it ends. */
  repeats: boolean;
  /** The slots of the variables in scope, which say what a row is about. */
  subjectSlots: readonly number[];
}

/**
 * One call of a time function. It is an operator of its own, ahead of the expression that holds the call, so it is
 * evaluated for every row whatever AND, OR or CASE stand around it.
 */
export class TimeCall extends Operator {
  override readonly forwardsDelta = true;
  readonly #table: Table;
  /** False for a row that has had nothing to keep, as most calls of a healthy freezer have not. */
  readonly #cells = new RowState<Cell | false>(this.execution);
  readonly #due = new Worklist<Cell>();
  readonly #call: RowInvocation;
  /** Only for a heartbeat: the rows whose timers are not running, so that a report may do more than put one off. */
  readonly #stopped: Set<Row> | undefined;

  constructor(
    execution: Execution,
    readonly site: CallSite,
  ) {
    super(execution);
    this.#table = execution.marks.use(site.tableName);
    this.#table.call = this;
    this.#call = new RowInvocation(site.args, execution);
    this.#stopped = site.heartbeatReads === undefined ? undefined : new Set();
  }

  /** The cell's timer has ended. */
  wake(cell: Cell): void {
    cell.isDue = true;
    this.execution.hasDue = true;
    this.#due.add(cell);
  }

  /** Puts off a heartbeat's timer by the reports that its row has not seen. */
  catchUp(cell: Cell): void {
    const { row } = cell;
    if (!this.#stopped || !row || cell.due === Infinity) return;
    try {
      const deadline = this.site.args[1]?.(row.refresh().values, row) ?? null;
      cell.due = Math.max(cell.due, instantMs(deadline, this.site.text) ?? cell.due);
    } catch {
      // The timer then ends early, and the row's own evaluation meets the error.
    }
  }

  put(row: Row, changed: boolean, delta = UNTRACKED): void {
    if ((this.site.reads & delta) === 0) {
      if (row.failedAt !== this) this.next.put(row, changed, delta);
      return;
    }
    const known = this.#cells.get(row);
    if (known === undefined) {
      const stored = this.#table.cells.has(row.key) && this.execution.marks.claim(this.#table, row);
      this.#evaluate(row, this.#cells.set(row, stored) || undefined, changed, delta | UNTRACKED);
    } else this.#evaluate(row, known || undefined, changed, delta);
  }

  override ignores(delta: Delta): boolean {
    const reads = this.#stopped?.size === 0 ? (this.site.heartbeatReads as Delta) : this.site.reads;
    return (reads & delta) === 0 && this.next.ignores(delta);
  }

  /** A due row that an earlier operator has put or dropped in this step has been dealt with. */
  override flush(): void {
    const { execution, site } = this;
    for (let cell = this.#due.take(); cell; cell = this.#due.take()) {
      if (!cell.isDue || !cell.row) continue;
      if (site.repeats && execution.skipTo > execution.now) {
        cell.isDue = false;
        execution.marks.update(cell, cell.mark, execution.skipTo);
      } else this.put(cell.row.refresh(), false);
    }
  }

  protected retract(row: Row, heldBy: string | undefined): void {
    const cell = this.#cells.take(row);
    if (cell === undefined) return;
    this.#stopped?.delete(row);
    if (cell) this.execution.marks.release(cell, heldBy);
    this.next.drop(row, heldBy);
  }

  #evaluate(row: Row, cell: Cell | undefined, changed: boolean, delta: Delta): void {
    const { execution, site } = this;
    execution.charge(ROW_WORK);
    const before = row.values[site.slot] as Value;
    const isDue = cell?.isDue;
    if (cell) cell.isDue = false;
    const call = this.#call.begin(row, cell, changed);
    call.mark ??= execution.marks.undo?.get(this.#table.prefix + row.key);
    try {
      if (isDue) for (const { slot, evaluate } of site.clockColumns) row.values[slot] = evaluate(row.values, row);
      row.values[site.slot] = site.fn.evaluate(call);
    } catch (error) {
      this.fail(row, error);
      return;
    }
    this.recover(row);
    if (cell || call.mark !== undefined || call.due !== Infinity || call.hasFired) this.#keep(row, cell, call);
    if (call.due !== Infinity) this.#stopped?.delete(row);
    else if (this.#stopped?.add(row).size === 1) execution.openings++;
    this.next.put(row, changed, unchanged(before, row.values[site.slot] as Value) ? delta : delta | site.bit);
  }

  #keep(row: Row, known: Cell | undefined, { mark, due, hasFired }: RowInvocation): void {
    const { marks } = this.execution;
    const cell = known ?? marks.claim(this.#table, row);
    if (!known) this.#cells.set(row, cell);
    cell.hasFired = hasFired;
    marks.update(cell, mark, due);
  }
}

/** One serves all of a call's evaluations. */
class RowInvocation implements Invocation<Json> {
  now = 0;
  isInTransaction = false;
  rowChanged = false;
  firedBeforeStep = false;
  mark: Json | undefined;
  due = Infinity;
  hasFired = false;
  readonly #args: readonly Compiled[];
  readonly #execution: Execution;
  #row!: Row;

  constructor(args: readonly Compiled[], execution: Execution) {
    this.#args = args;
    this.#execution = execution;
  }

  begin(row: Row, cell: Cell | undefined, changed: boolean): this {
    const { now, cause } = this.#execution;
    this.#row = row;
    this.now = now;
    this.isInTransaction = cause === 'change';
    this.rowChanged = changed && this.isInTransaction;
    this.firedBeforeStep = cause === 'shift' && cell?.hasFired === true;
    this.mark = cell?.mark;
    this.due = Infinity;
    this.hasFired = false;
    return this;
  }

  get arrivedAt(): number {
    const { cause } = this.#execution;
    return cause === 'build' || cause === 'shift' ? this.#row.transactionTime() : this.now;
  }

  argument(index: number, at?: number): Value {
    if (at === undefined) return this.#args[index]?.(this.#row.values, this.#row) ?? null;
    this.#execution.now = at;
    try {
      return this.argument(index);
    } finally {
      this.#execution.now = this.now;
    }
  }
}
