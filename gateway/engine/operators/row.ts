import { type Context, type Evaluator, Node, type Relationship, type Value } from '../../cypher/index.js';
import type { GraphNode } from '../graph/element.js';
import { endKeys, NEVER } from '../graph/synthetic-join.js';
import type { Order } from '../order.js';
import { ROW_WORK } from './budget.js';
import type { Execution } from './execution.js';
import type { Operator } from './operator.js';

export type Compiled = Evaluator<Row>;

/**
 * A row of one stage, from its match until its removal. The same object passes through every operator that maps rows
 * one to one, and each finds its own results and state in it by index, so that an update costs no lookup by key.
 */
export class Row implements Context {
  /**
   * By slot. Every variable and intermediate result of the query has one, written by a single operator. After the
   * slots come the operators' states, which only RowState reads: a second array would double a row's cache misses.
   */
  readonly values: Value[];
  /** The latest change time among the elements that it was built from. */
  stamp = NEVER;
  failedAt: Operator | undefined = undefined;
  /** The row that its subquery, or the query, started from. */
  readonly origin: Row;

  constructor(
    readonly execution: Execution,
    /** Its identity: unique within its stage, and the same after a restart. */
    readonly key: string,
    public order: Order,
    origin: Row | undefined,
  ) {
    this.values = execution.blankRow();
    this.origin = origin ?? this;
  }

  /** Takes the first `width` slots from the row that it is made from. */
  inherit(parent: Row, width: number): void {
    this.execution.charge(ROW_WORK + (this.values.length >> 4));
    const { values } = this;
    for (let slot = 0; slot < width; slot++) values[slot] = parent.values[slot] as Value;
    this.stamp = parent.stamp;
  }

  /**
   * A scan keeps back the versions of a node that its rows would ignore. Whatever comes to a row by another way
   * catches up. A row lasts no longer than the nodes in its scans' slots, so their numbers are still theirs.
   */
  refresh(): this {
    const { graph, scanSlots } = this.execution;
    for (const slot of scanSlots) {
      const seen = this.values[slot] as GraphNode | null;
      if (!seen) continue;
      const node = graph.numbered(seen.number);
      this.values[slot] = node;
      this.stamp = Math.max(this.stamp, node.changedAt);
    }
    return this;
  }

  get now(): number {
    return this.execution.now;
  }

  transactionTime(): number {
    return this.stamp === NEVER ? this.execution.now : this.stamp;
  }

  charge(units: number): void {
    this.execution.charge(units);
  }

  endNode(relationship: Relationship, end: 'from' | 'to'): Node | null {
    const node = this.execution.graph.find(endKeys(relationship)[end === 'from' ? 0 : 1]);
    return node instanceof Node ? node : null;
  }
}

/** One operator's state for each row, stored in the row itself. */
export class RowState<T> {
  readonly #fromEnd: number;

  constructor(execution: Execution) {
    this.#fromEnd = ++execution.stateCount;
  }

  get({ values }: Row): T | undefined {
    return (values[values.length - this.#fromEnd] ?? undefined) as T | undefined;
  }

  set({ values }: Row, state: T): T {
    values[values.length - this.#fromEnd] = state as Value;
    return state;
  }

  take(row: Row): T | undefined {
    const state = this.get(row);
    row.values[row.values.length - this.#fromEnd] = null;
    return state;
  }
}
