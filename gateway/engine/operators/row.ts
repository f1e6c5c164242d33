import { type Context, type Evaluator, Node, type Relationship, type Value } from '../../cypher/index.js';
import { endKeys, NEVER } from '../graph/synthetic-join.js';
import type { Order } from '../order.js';
import type { Operator } from './operator.js';
import { ROW_WORK, type Run } from './run.js';

export type Compiled = Evaluator<Row>;

/**
 * One identity, for as long as it lasts. The same object passes through every operator that maps rows one to one,
 * and each finds its own results and state in it by index, so that an update costs no lookup by key.
 */
export class Row implements Context {
  /** By slot. Every variable and intermediate result of the query has one, written by a single operator. */
  readonly values: Value[];
  readonly state: unknown[];
  /** The latest change time among the elements that it was built from. */
  stamp = NEVER;
  failedAt: Operator | undefined = undefined;
  /** The row that its subquery, or the query, started from. */
  readonly origin: Row;

  constructor(
    readonly run: Run,
    /** Its identity: unique within its stage, and the same after a restart. */
    readonly key: string,
    public order: Order,
    origin: Row | undefined,
  ) {
    this.values = run.blankValues.slice();
    this.state = run.blankState.slice();
    this.origin = origin ?? this;
  }

  /** Takes the first `width` slots from the row that it is made from. */
  inherit(parent: Row, width: number): void {
    this.run.charge(ROW_WORK);
    const { values } = this;
    for (let slot = 0; slot < width; slot++) values[slot] = parent.values[slot] as Value;
    this.stamp = parent.stamp;
  }

  get now(): number {
    return this.run.now;
  }

  transactionTime(): number {
    return this.stamp === NEVER ? this.run.now : this.stamp;
  }

  charge(units: number): void {
    this.run.charge(units);
  }

  endNode(relationship: Relationship, end: 'from' | 'to'): Node | null {
    const node = this.run.graph.find(endKeys(relationship)[end === 'from' ? 0 : 1]);
    return node instanceof Node ? node : null;
  }
}

/** An operator's own place in every row. */
export class RowState<T> {
  private readonly index: number;

  constructor(run: Run) {
    this.index = run.blankState.push(undefined) - 1;
  }

  get(row: Row): T | undefined {
    return row.state[this.index] as T | undefined;
  }

  set(row: Row, state: T): T {
    row.state[this.index] = state;
    return state;
  }

  take(row: Row): T | undefined {
    const state = this.get(row);
    row.state[this.index] = undefined;
    return state;
  }
}
