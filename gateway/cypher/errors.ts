/** A query that is refused. The message gives the cause alone. */
export class QueryError extends Error {
  override readonly name = 'QueryError';
  /** From 1. */
  readonly line: number;
  /** From 1, in UTF-16 units. */
  readonly column: number;

  constructor(
    cause: string,
    text: string,
    /** Where in `text` the fault is, from 0. */
    readonly offset: number,
  ) {
    super(cause);
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    this.line = lines.length;
    this.column = (lines.at(-1) ?? '').length + 1;
  }
}

/** An expression has no value for one row, as when it divides by zero. */
export class EvaluationError extends Error {
  override readonly name = 'EvaluationError';
}
