import type { Expression } from '../syntax/ast.js';
import type { Budget } from '../values/size.js';
import type { Node, Relationship, Value, ValueMap } from '../values/value.js';

/** A row's values by slot. An evaluator never writes to it: a loop works on a copy. */
export type Frame = readonly Value[];

/** What an expression may ask of the engine while it is evaluated. */
export interface Context extends Budget {
  /** The engine's time, in epoch ms. */
  readonly now: number;
  /** The latest change time among the elements that the row was built from, in epoch ms. */
  transactionTime(): number;
  /** For `startNode` and `endNode`. */
  endNode(relationship: Relationship, end: 'from' | 'to'): Node | null;
}

export type Evaluator<C extends Context = Context> = (frame: Frame, context: C) => Value;

export interface Scope<C extends Context = Context> {
  readonly slots: ReadonlyMap<string, number>;
  /** The first slot that the caller does not use. Loop variables take the slots from here on. */
  readonly width: number;
  readonly params: ValueMap;
  /**
   * Asked first about every sub-expression, outermost first, with the scope at that place, which includes loop
   * variables. It must answer for calls that have a role, pattern comprehensions and EXISTS.
   */
  readonly hook?: (expression: Expression, scope: Scope<C>) => Evaluator<C> | undefined;
}
