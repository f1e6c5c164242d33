// The syntax tree. `parse` and `check` both give this shape; comments say what holds only after `check`.
import type { Value } from '../values/value.js';

/** Offsets into the query's text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** A label, relationship type, property key or declared variable. */
export interface Name extends Span {
  name: string;
}

export interface Statement extends Query {
  text: string;
}

export interface Query extends Span {
  /** More than one under UNION. After `check`, each returns the same columns in the same order. */
  branches: Clause[][];
  /** Whether the branches are joined by UNION ALL. */
  all: boolean;
}

export type Clause = Match | Unwind | Projection;

export interface Match extends Span {
  kind: 'match';
  optional: boolean;
  patterns: Pattern[];
  where?: Expression;
}

export interface Unwind extends Span {
  kind: 'unwind';
  list: Expression;
  variable: Name;
}

/**
 * Applies in this order: items, DISTINCT, ORDER BY, SKIP, LIMIT, WHERE.
 *
 * After `check`, if it is DISTINCT or has an aggregating item, the variables in `orderBy` and `where` name its
 * columns, and neither holds an aggregate. Otherwise they name its columns or, failing that, its input's variables.
 */
export interface Projection extends Span {
  kind: 'with' | 'return';
  distinct: boolean;
  /** False after `check`, which adds the items that `*` stands for. */
  star: boolean;
  items: Item[];
  orderBy: SortKey[];
  /** After `check`, an Integer literal that is not negative; so is `limit`. */
  skip?: Expression;
  limit?: Expression;
  where?: Expression;
}

export interface Item extends Span {
  /** The column: the alias, the variable's name, or the expression as it was typed. */
  name: string;
  aliased: boolean;
  expression: Expression;
  /**
   * Set by `check` when the expression holds an aggregate. The items without one are then the grouping keys.
   * Inside an aggregate's arguments a variable names the input; outside, it names a grouping key's column.
   */
  aggregating?: boolean;
  /** Added by `check` to carry an import through a subquery's WITH. It is not a grouping key. */
  carried?: boolean;
}

export interface SortKey {
  expression: Expression;
  descending: boolean;
}

/** `relationships[i]` joins `nodes[i]` and `nodes[i + 1]`. */
export interface Pattern extends Span {
  /** Names the path. */
  variable?: Name;
  nodes: NodePattern[];
  relationships: RelationshipPattern[];
}

export interface NodePattern extends Span {
  variable?: Name;
  /** The node has them all. */
  labels: Name[];
  properties: Entry[];
}

export interface RelationshipPattern extends Span {
  variable?: Name;
  /** The relationship has one of them; empty means any. */
  types: Name[];
  properties: Entry[];
  /** As seen from the node on its left. */
  direction: 'out' | 'in' | 'both';
  /** Only for a variable length, whose variable is then a list. `max` may be Infinity, or less than `min`. */
  length?: { min: number; max: number };
}

export interface Entry {
  key: Name;
  value: Expression;
}

export type ComparisonOperator = '=' | '<>' | '<' | '<=' | '>' | '>=';
export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%' | '^';
export type LogicalOperator = 'AND' | 'OR' | 'XOR';
export type TextOperator = 'STARTS WITH' | 'ENDS WITH' | 'CONTAINS' | '=~';
export type BinaryOperator = ComparisonOperator | ArithmeticOperator | LogicalOperator | TextOperator | 'IN';
export type UnaryOperator = 'NOT' | '-' | '+' | 'IS NULL' | 'IS NOT NULL';

/**
 * Who evaluates a call. `aggregate`: over a group. `window`: its last argument holds aggregates, and its others read
 * the input as an aggregate's do.
 * `stateful`: keeps state or a timer for each row. `graph`: has no state, but reads what only the engine knows.
 */
export type Role = 'aggregate' | 'window' | 'stateful' | 'graph';

interface Shapes {
  literal: { value: Value };
  parameter: { name: string };
  variable: { name: string };
  list: { items: Expression[] };
  map: { entries: Entry[] };
  /** `subject {.a, b, c: 1, .*}`. The parser spells `.a` and `b` out as entries; `all` is `.*`. */
  mapProjection: { subject: Expression; all: boolean; entries: Entry[] };
  property: { subject: Expression; key: Name };
  index: { subject: Expression; index: Expression };
  slice: { subject: Expression; from?: Expression; to?: Expression };
  hasLabels: { subject: Expression; labels: Name[] };
  unary: { operator: UnaryOperator; operand: Expression };
  binary: { operator: BinaryOperator; left: Expression; right: Expression };
  /** Two or more comparisons in a row, as in `2 <= t <= 8`. */
  chain: { operators: ComparisonOperator[]; operands: Expression[] };
  case: { subject?: Expression; branches: { when: Expression; result: Expression }[]; otherwise?: Expression };
  /**
   * `count(*)` has no arguments. `check` gives `name` its documented spelling, and sets `role` on the calls that
   * `compile` leaves to the engine.
   */
  call: { name: string; distinct: boolean; args: Expression[]; role?: Role };
  comprehension: { variable: Name; list: Expression; where?: Expression; result?: Expression };
  quantifier: { quantifier: 'all' | 'any' | 'none' | 'single'; variable: Name; list: Expression; where: Expression };
  reduce: { accumulator: Name; initial: Expression; variable: Name; list: Expression; step: Expression };
  /** `[pattern WHERE where | result]`. `check` lists in `imports` the outer variables that it uses. */
  patternComprehension: { match: Match; result: Expression; imports: string[] };
  /**
   * `EXISTS { }`, whose branches need not end in RETURN; or, if `bare`, a pattern used as a predicate, as one MATCH.
   * Its `imports` are in scope in all its clauses: `check` adds them to each WITH as items.
   */
  exists: { query: Query; bare: boolean; imports: string[] };
}

export type ExpressionOf<K extends keyof Shapes> = { [P in K]: Span & { kind: P } & Shapes[P] }[K];
export type Expression = ExpressionOf<keyof Shapes>;
export type Call = ExpressionOf<'call'>;
