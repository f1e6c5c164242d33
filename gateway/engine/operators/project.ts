import { isList, type Value } from '../../cypher/index.js';
import { unchanged } from '../equality.js';
import type { Order } from '../order.js';
import { type Delta, EVERYTHING, UNTRACKED } from './delta.js';
import type { Execution } from './execution.js';
import { Operator } from './operator.js';
import { type Compiled, type Row, RowState } from './row.js';

export interface Column {
  slot: number;
  evaluate: Compiled;
  /** What `evaluate` reads, if that is known, and the bit of its own value, if it has one. */
  reads?: Delta;
  bit?: Delta;
}

/**
 * How a projection decides that a row has changed. `narrow`: by its columns, which are all that later stages can
 * see, so that a row whose columns and order are as they were goes no further. `relay`: by its columns, but the row
 * always goes on, as later stages read more than those. `extend`: the columns only add to the row.
 */
export type ProjectMode = 'narrow' | 'relay' | 'extend';

/** Evaluates expressions into slots. */
export class Project extends Operator {
  override readonly forwardsDelta = true;
  /** The order that each row had when it was last handed on. */
  readonly #orders = new RowState<Order>(this.execution);
  readonly #columns: readonly Required<Column>[];
  readonly #mode: ProjectMode;
  /** The bits of the variables that it hands on in the slots that they have. */
  readonly #kept: Delta;
  readonly #reads: Delta;

  constructor(execution: Execution, columns: readonly Column[], mode: ProjectMode, kept: Delta = 0) {
    super(execution);
    this.#columns = columns.map(({ slot, evaluate, reads = EVERYTHING, bit = UNTRACKED }) => ({
      slot,
      evaluate,
      reads,
      bit,
    }));
    this.#mode = mode;
    this.#kept = kept;
    this.#reads = this.#columns.reduce((all, { reads }) => all | reads, UNTRACKED);
  }

  put(row: Row, changed: boolean, given = UNTRACKED): void {
    let differs = (given & this.#kept) !== 0;
    let delta = given;
    if ((this.#reads & given) !== 0) {
      const { values } = row;
      const input = row.failedAt === this ? given | UNTRACKED : given;
      try {
        for (const { slot, evaluate, reads, bit } of this.#columns) {
          if ((reads & input) === 0) continue;
          const value = evaluate(values, row);
          if (unchanged(values[slot] as Value, value)) continue;
          this.#store(values, slot, value);
          differs = true;
          delta |= bit;
        }
      } catch (error) {
        this.fail(row, error);
        return;
      }
      this.recover(row);
      delta |= input;
    } else if (row.failedAt === this) return;

    const order = delta & UNTRACKED ? this.#orders.get(row) : row.order;
    differs ||= order === undefined;
    if (order !== row.order) this.#orders.set(row, row.order);
    else if (!differs && this.#mode === 'narrow') return;
    this.next.put(row, this.#mode === 'extend' ? changed : differs, delta);
  }

  override ignores(delta: Delta): boolean {
    if ((this.#reads & delta) !== 0) return false;
    return (this.#mode === 'narrow' && (this.#kept & delta) === 0) || this.next.ignores(delta);
  }

  protected retract(row: Row, heldBy: string | undefined): void {
    for (const { slot } of this.#columns) this.#store(row.values, slot, null);
    if (this.#orders.take(row)) this.next.drop(row, heldBy);
  }

  #store(values: Value[], slot: number, value: Value): void {
    const growth = bulk(value) - bulk(values[slot] as Value);
    values[slot] = value;
    if (growth !== 0) this.execution.hold(growth);
  }
}

/** About how many rows take as much memory as a long list or text. */
function bulk(value: Value): number {
  return typeof value === 'string' ? value.length >> 9 : isList(value) ? value.length >> 4 : 0;
}
