import { isList, keyOf, type List, type Value } from '../../cypher/index.js';
import { unchanged } from '../equality.js';
import { Order } from '../order.js';
import { type Delta, EVERYTHING, UNTRACKED } from './delta.js';
import type { Execution } from './execution.js';
import { Operator } from './operator.js';
import { type Compiled, Row, RowState } from './row.js';

export interface UnwindStep {
  list: Compiled;
  reads?: Delta;
  /** Where the item goes. The input's slots are those before it. */
  slot: number;
  /** How many items of a list can matter to the next clause. */
  maxItems?: number;
}

const NONE: readonly Row[] = [];

/** UNWIND. A row's key is its value and that value's occurrence number, so it survives a move within the list. */
export class Unwind extends Operator {
  override readonly forwardsDelta = true;
  /** Each input row's output rows, in the order of its list. */
  readonly #children = new RowState<readonly Row[]>(this.execution);
  readonly #step: Required<UnwindStep>;
  #childCount = 0;

  constructor(execution: Execution, { list, reads = EVERYTHING, slot, maxItems = Infinity }: UnwindStep) {
    super(execution);
    this.#step = { list, reads, slot, maxItems };
  }

  put(parent: Row, changed: boolean, delta = UNTRACKED): void {
    const { list, reads, slot, maxItems } = this.#step;
    const old = this.#children.get(parent) ?? NONE;
    if ((reads & delta) !== 0) {
      let value: Value;
      try {
        value = list(parent.values, parent);
      } catch (error) {
        this.fail(parent, error);
        return;
      }
      this.recover(parent);
      const all = isList(value) ? value : value === null ? [] : [value];
      const items = all.length > maxItems ? all.slice(0, maxItems) : all;
      const isInPlace = ({ order, values }: Row, position: number): boolean =>
        order.major === parent.order && unchanged(values[slot] as Value, items[position] as Value);
      if (old.length !== items.length || !old.every(isInPlace)) {
        this.#arrange(parent, items, old, changed, delta | UNTRACKED);
        return;
      }
    }
    for (const row of old) {
      row.inherit(parent, slot);
      this.next.put(row, changed, delta);
    }
  }

  override ignores(delta: Delta): boolean {
    return (this.#step.reads & delta) === 0 && (this.#childCount === 0 || this.next.ignores(delta));
  }

  protected retract(parent: Row, heldBy: string | undefined): void {
    const children = this.#children.take(parent) ?? NONE;
    this.#hold(-children.length);
    for (const row of children) this.next.drop(row, heldBy);
  }

  #hold(children: number): void {
    if (this.#childCount === 0 && children > 0) this.execution.openings++;
    this.#childCount += children;
    this.execution.hold(children);
  }

  #arrange(parent: Row, items: List, old: readonly Row[], changed: boolean, delta: Delta): void {
    const { slot } = this.#step;
    this.#hold(items.length - old.length);
    const leaving = new Map(old.map((row) => [row.key, row]));
    const occurrences = new Map<string, number>();

    const children = items.map((item, position) => {
      const valueKey = keyOf(item);
      const occurrence = occurrences.get(valueKey) ?? 0;
      occurrences.set(valueKey, occurrence + 1);
      const key = `${parent.key}#${occurrence}:${valueKey}`;
      const known = leaving.get(key);
      leaving.delete(key);
      const isInPlace = known?.order.major === parent.order && known.order.minor === position;
      const order = isInPlace ? known.order : new Order(parent.order, position);
      const row = known ?? new Row(this.execution, key, order, parent.origin);
      const differs = !known || !unchanged(row.values[slot] as Value, item);
      row.order = order;
      row.inherit(parent, slot);
      row.values[slot] = item;
      this.next.put(row, changed || differs, delta);
      return row;
    });
    this.#children.set(parent, children);
    for (const row of leaving.values()) this.next.drop(row, undefined);
  }
}
