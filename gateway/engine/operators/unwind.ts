import { isList, keyOf, type List, type Value } from '../../cypher/index.js';
import { unchanged } from '../equality.js';
import { Order } from '../order.js';
import { type Delta, UNTRACKED } from './delta.js';
import type { Execution } from './execution.js';
import { Operator } from './operator.js';
import { type Compiled, Row, RowState } from './row.js';

/** UNWIND. A row's key is its value and that value's occurrence number, so it survives a move within the list. */
export class Unwind extends Operator {
  override readonly forwardsDelta = true;
  /** Each input row's output rows, by the suffix that they add to its key. */
  readonly #children = new RowState<Map<string, Row>>(this.execution);
  readonly #list: Compiled;
  /** Where the item goes. The input's slots are those before it. */
  readonly #slot: number;
  /** How many items of a list can matter to the next clause. */
  readonly #maxItems: number;

  constructor(execution: Execution, list: Compiled, slot: number, maxItems = Infinity) {
    super(execution);
    this.#list = list;
    this.#slot = slot;
    this.#maxItems = maxItems;
  }

  put(parent: Row, changed: boolean, delta = UNTRACKED): void {
    let value: Value;
    try {
      value = this.#list(parent.values, parent);
    } catch (error) {
      this.fail(parent, error);
      return;
    }
    this.recover(parent);
    const list = isList(value) ? value : value === null ? [] : [value];
    const items = list.length > this.#maxItems ? list.slice(0, this.#maxItems) : list;
    const old = this.#children.get(parent);
    if (old?.size !== items.length || !this.#areInPlace(old, items, parent)) {
      this.#arrange(parent, items, old, changed, delta | UNTRACKED);
      return;
    }
    for (const row of old.values()) {
      row.inherit(parent, this.#slot);
      this.next.put(row, changed, delta);
    }
  }

  protected retract(parent: Row, heldBy: string | undefined): void {
    const children = this.#children.take(parent);
    if (!children) return;
    this.execution.hold(-children.size);
    for (const row of children.values()) this.next.drop(row, heldBy);
  }

  #areInPlace(children: Map<string, Row>, items: List, parent: Row): boolean {
    let position = 0;
    for (const { order, values } of children.values())
      if (order.major !== parent.order || !unchanged(values[this.#slot] as Value, items[position++] as Value))
        return false;
    return true;
  }

  #arrange(parent: Row, items: List, old: Map<string, Row> | undefined, changed: boolean, delta: Delta): void {
    this.execution.hold(items.length - (old?.size ?? 0));
    const children = this.#children.set(parent, new Map());
    const occurrences = new Map<string, number>();

    items.forEach((item, position) => {
      const valueKey = keyOf(item);
      const occurrence = occurrences.get(valueKey) ?? 0;
      occurrences.set(valueKey, occurrence + 1);
      const key = `#${occurrence}:${valueKey}`;
      const known = old?.get(key);
      const isInPlace = known?.order.major === parent.order && known.order.minor === position;
      const order = isInPlace ? known.order : new Order(parent.order, position);
      const row = known ?? new Row(this.execution, parent.key + key, order, parent.origin);
      const differs = !known || !unchanged(row.values[this.#slot] as Value, item);
      children.set(key, row);
      row.order = order;
      row.inherit(parent, this.#slot);
      row.values[this.#slot] = item;
      this.next.put(row, changed || differs, delta);
    });
    for (const [key, row] of old ?? []) if (!children.has(key)) this.next.drop(row, undefined);
  }
}
