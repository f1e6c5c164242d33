import type { ValueMap } from '../../cypher/index.js';
import { Correlate } from '../operators/correlate.js';
import type { Execution } from '../operators/execution.js';
import type { Operator, Receiver } from '../operators/operator.js';
import type { Column } from '../operators/project.js';
import type { Compiled } from '../operators/row.js';
import { Inputs, type Tracking } from './inputs.js';

/** What planning knows of a variable. */
export interface Binding extends Tracking {
  slot: number;
}

export type Bindings = ReadonlyMap<string, Binding>;

/** The query's branch or the subquery that is being planned. */
export interface Block {
  head: Correlate;
  /** The variables that its origin has. */
  outer: Bindings;
  depth: number;
  /** The columns that read the clock and that rows still hold, in the order in which they are evaluated. */
  clockColumns: readonly Column[];
}

export const readSlot =
  (slot: number): Compiled =>
  (values) =>
    values[slot] ?? null;

/** A query's operators as they are being put together, in the order in which they must be flushed. */
export class Chain {
  readonly operators: Operator[] = [];
  /** One line for each operator. */
  readonly explanation: string[] = [];
  /** The operators whose output goes to the next that is added: one, but for the branches of a UNION. */
  tails: Operator[] = [];
  readonly inputs: Inputs;
  /** Set by `within`. */
  block!: Block;
  /** The slots whose bits come unfailingly from the last operator. A projection need not copy them to see a change. */
  readonly tracked = new Set<number>();
  readonly #counts = new Map<string, number>();

  constructor(
    readonly execution: Execution,
    readonly params: ValueMap,
    /** Whether the query reads a row's stamp or a relationship's nodes, which may change while its values do not. */
    readonly readsBeyondRow: boolean,
  ) {
    this.inputs = new Inputs(params, execution);
  }

  /** How many slots are in use. */
  get width(): number {
    return this.execution.slotCount;
  }

  newSlot(): number {
    return this.execution.slotCount++;
  }

  /** Numbers the occurrences of `thing` in the query, from 0. */
  ordinal(thing: string): number {
    const count = this.#counts.get(thing) ?? 0;
    this.#counts.set(thing, count + 1);
    return count;
  }

  add<T extends Operator>(operator: T, description: string): T {
    if (!operator.forwardsDelta) this.tracked.clear();
    this.connect(operator);
    this.tails = [operator];
    this.execution.operatorCount = this.operators.push(operator);
    const indent = '  '.repeat(this.block?.depth ?? 0);
    if (description) this.explanation.push(indent + description.replaceAll('\0', '_'));
    return operator;
  }

  connect(receiver: Receiver): void {
    for (const tail of this.tails) tail.next = receiver;
  }

  /** Plans a block, which runs once for each row that comes to it. */
  within<T>(keySuffix: string, outer: Bindings, description: string, plan: (head: Correlate) => T): T {
    const head = this.add(new Correlate(this.execution, keySuffix, this.width), description);
    const around: Block | undefined = this.block;
    const depth = (around?.depth ?? 0) + (description ? 1 : 0);
    this.block = { head, outer, depth, clockColumns: around?.clockColumns ?? [] };
    const result = plan(head);
    this.block = around;
    return result;
  }
}
