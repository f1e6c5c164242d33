import { truth } from '../../cypher/index.js';
import { type Delta, EVERYTHING, UNTRACKED } from './delta.js';
import type { Execution } from './execution.js';
import { Operator } from './operator.js';
import { type Compiled, type Row, RowState } from './row.js';

/** WHERE. */
export class Filter extends Operator {
  override readonly forwardsDelta = true;
  readonly #passed = new RowState<true>(this.execution);
  readonly #condition: Compiled;
  readonly #reads: Delta;
  #passedCount = 0;

  constructor(execution: Execution, condition: Compiled, reads = EVERYTHING) {
    super(execution);
    this.#condition = condition;
    this.#reads = reads;
  }

  put(row: Row, changed: boolean, delta = UNTRACKED): void {
    const hasPassed = this.#passed.get(row) === true;
    let passes = hasPassed;
    if ((this.#reads & delta) !== 0) {
      try {
        passes = truth(this.#condition(row.values, row), 'WHERE') === true;
      } catch (error) {
        this.fail(row, error);
        return;
      }
      this.recover(row);
    }
    if (!passes) this.retract(row, undefined);
    else if (hasPassed) this.next.put(row, changed, delta);
    else {
      this.#passed.set(row, true);
      if (this.#passedCount++ === 0) this.execution.openings++;
      this.next.put(row, changed, delta | UNTRACKED);
    }
  }

  override ignores(delta: Delta): boolean {
    return (this.#reads & delta) === 0 && (this.#passedCount === 0 || this.next.ignores(delta));
  }

  protected retract(row: Row, heldBy: string | undefined): void {
    if (!this.#passed.take(row)) return;
    this.#passedCount--;
    this.next.drop(row, heldBy);
  }
}
