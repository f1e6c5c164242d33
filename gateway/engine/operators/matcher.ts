import type { Touch } from '../graph/graph.js';
import { Order } from '../order.js';
import { Worklist } from '../worklist.js';
import { ROW_WORK } from './budget.js';
import { type Delta, UNTRACKED } from './delta.js';
import type { Execution } from './execution.js';
import { Operator } from './operator.js';
import { Row } from './row.js';

/** A way to extend an input row with elements of the graph. */
export class Candidate {
  next: this | undefined = undefined;
  previous: this | undefined = undefined;
  /** What has been handed on for it. */
  row: Row | undefined = undefined;
  isDirty = false;
  changed = false;
  delta: Delta = 0;
  isCut = false;

  constructor(readonly parent: Row) {}
}

/**
 * One step of a pattern: a join of its input rows with the graph. Both sides are indexed, so a change on either
 * finds its partners without a search. Candidates are added and cut as the changes come; rows are handed on only in
 * `flush`, where a candidate that was cut and made again gets its old row back, and so keeps its marks.
 */
export abstract class Matcher<C extends Candidate> extends Operator {
  readonly #dirty = new Worklist<C>();
  /** By row key. */
  readonly #leaving = new Map<string, { row: Row; heldBy: string | undefined }>();
  /** The slots of an input row. */
  readonly #width: number;

  constructor(execution: Execution, width: number) {
    super(execution);
    this.#width = width;
  }

  get hasWork(): boolean {
    return this.#dirty.size > 0 || this.#leaving.size > 0;
  }

  /** Touches may come in any order, and an element may be touched more than once. */
  abstract notice(touch: Touch): void;

  override flush(): void {
    for (let next = this.#dirty.take(); next; next = this.#dirty.take()) if (!next.isCut) this.#emit(next);
    if (this.#leaving.size > 0) {
      for (const { row, heldBy } of this.#leaving.values()) this.next.drop(row, heldBy);
      this.#leaving.clear();
    }
  }

  protected abstract matches(candidate: C): boolean;
  /** What the candidate adds to its parent's key and order. */
  protected abstract identify(candidate: C): { key: string; order: Order['minor'] };
  /** Writes the candidate's elements into its row. Returns the bits of those that differ, where they have bits. */
  protected abstract fill(candidate: C, row: Row): Delta;
  /** Candidates that a report reaches together are linked in a list. These read and set the head of a candidate's. */
  protected abstract firstBeside(candidate: C): C | undefined;
  protected abstract setFirstBeside(candidate: C, first: C | undefined): void;

  protected add(candidate: C): C {
    this.execution.hold(1);
    candidate.next = this.firstBeside(candidate);
    if (candidate.next) candidate.next.previous = candidate;
    this.setFirstBeside(candidate, candidate);
    this.invalidate(candidate, true);
    return candidate;
  }

  protected invalidate(candidate: C, changed: boolean, delta = UNTRACKED): void {
    this.execution.charge(ROW_WORK);
    candidate.changed ||= changed;
    candidate.delta |= delta;
    if (candidate.isDirty) return;
    candidate.isDirty = true;
    this.#dirty.add(candidate);
  }

  protected cut(candidate: C, heldBy: string | undefined): void {
    this.execution.hold(-1);
    candidate.isCut = true;
    const { row, next, previous } = candidate;
    if (next) next.previous = previous;
    if (previous) previous.next = next;
    else this.setFirstBeside(candidate, next);
    if (row) this.#leaving.set(row.key, { row, heldBy });
  }

  #emit(candidate: C): void {
    const { parent, changed, delta } = candidate;
    candidate.isDirty = false;
    candidate.changed = false;
    candidate.delta = 0;
    if (!this.matches(candidate)) {
      if (candidate.row) this.next.drop(candidate.row, undefined);
      candidate.row = undefined;
      return;
    }
    candidate.row ??= this.#rowFor(candidate);
    const { row } = candidate;
    if (delta & UNTRACKED && row.order.major !== parent.order) row.order = new Order(parent.order, row.order.minor);
    row.inherit(parent, this.#width);
    this.next.put(row, changed, delta | this.fill(candidate, row));
  }

  #rowFor(candidate: C): Row {
    const { parent } = candidate;
    const own = this.identify(candidate);
    const key = parent.key + own.key;
    const returning = this.#leaving.size > 0 ? this.#leaving.get(key) : undefined;
    if (!returning) return new Row(this.execution, key, new Order(parent.order, own.order), parent.origin);
    this.#leaving.delete(key);
    return returning.row;
  }
}
