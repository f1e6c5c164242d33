import type { Value } from '../../cypher/index.js';
import { unchanged } from '../equality.js';
import type { Origin } from './correlate.js';
import { Operator } from './operator.js';
import type { Compiled, Row } from './row.js';
import type { Run } from './run.js';

/**
 * The end of an EXISTS or pattern comprehension. The subquery has been aggregated to one row for each origin; this
 * writes a value of that row into a slot of the origin's input, and hands the input on.
 */
export class Rejoin extends Operator {
  constructor(
    run: Run,
    private readonly result: Compiled,
    private readonly slot: number,
  ) {
    super(run);
  }

  put(summary: Row): void {
    const origin = summary.origin as Origin;
    const { input } = origin;
    const value = this.result(summary.values, summary);
    const changed = origin.changed || !unchanged(input.values[this.slot] as Value, value);
    origin.changed = false;
    input.values[this.slot] = value;
    this.next.put(input, changed);
  }

  protected retract(summary: Row, heldBy: string | undefined): void {
    this.next.drop((summary.origin as Origin).input, heldBy);
  }
}
