import { Order } from '../order.js';
import type { Origin, OriginListener } from './correlate.js';
import { Operator } from './operator.js';
import { Row, RowState } from './row.js';
import type { Run } from './run.js';

interface Outcome {
  readonly origin: Origin;
  /** Each match, with the row handed on for it while there are several. */
  readonly matches: Map<Row, Row | undefined>;
  /** The matches that were put in this step, and whether they had changed. */
  fresh: [match: Row, changed: boolean][];
  /** The row handed on while there is at most one match. */
  single: Row | undefined;
}

/**
 * The end of an OPTIONAL MATCH. While an input row has no match or one, it gives a single row with the input's
 * identity, so that a match that comes or goes is an update and resets no timer. With more, each is a row of its own.
 */
export class Optional extends Operator implements OriginListener {
  private readonly outcomes = new RowState<Outcome>(this.run);
  private readonly dirty = new Set<Outcome>();

  constructor(
    run: Run,
    /** The slots of a match. */
    private readonly width: number,
  ) {
    super(run);
  }

  open(origin: Origin): void {
    const known = this.outcomes.get(origin);
    this.dirty.add(known ?? this.outcomes.set(origin, { origin, matches: new Map(), fresh: [], single: undefined }));
  }

  close(origin: Origin, heldBy: string | undefined): void {
    const outcome = this.outcomes.take(origin) as Outcome;
    this.dirty.delete(outcome);
    for (const row of [outcome.single, ...outcome.matches.values()]) this.withdraw(row, heldBy);
  }

  put(match: Row, changed: boolean): void {
    const outcome = this.outcomes.get(match.origin) as Outcome;
    if (!outcome.matches.has(match)) outcome.matches.set(match, undefined);
    outcome.fresh.push([match, changed]);
    this.dirty.add(outcome);
  }

  override flush(): void {
    if (this.dirty.size === 0) return;
    for (const outcome of this.dirty) {
      if (outcome.matches.size > 1) this.emitEach(outcome);
      else this.emitSingle(outcome);
      outcome.fresh = [];
      outcome.origin.changed = false;
    }
    this.dirty.clear();
  }

  protected retract(match: Row, heldBy: string | undefined): void {
    const outcome = this.outcomes.get(match.origin);
    if (!outcome?.matches.has(match)) return;
    this.withdraw(outcome.matches.get(match), heldBy);
    outcome.matches.delete(match);
    outcome.origin.changed = true;
    this.dirty.add(outcome);
  }

  private emitSingle(outcome: Outcome): void {
    const { origin, matches, fresh } = outcome;
    const [match] = matches.keys();
    if (match) {
      this.withdraw(matches.get(match), undefined);
      matches.set(match, undefined);
    }
    outcome.single ??= this.create(origin.input.key, origin);
    // The input's own slots for the pattern are never written, so they give the nulls.
    this.emit(outcome.single, origin, match ?? origin.input, null, origin.changed || fresh[0]?.[1] === true);
  }

  private emitEach(outcome: Outcome): void {
    const { origin, matches, single } = outcome;
    this.withdraw(single, undefined);
    outcome.single = undefined;
    for (const [match, changed] of single
      ? Array.from(matches.keys(), (each) => [each, true] as const)
      : outcome.fresh) {
      const row = matches.get(match) ?? this.create(match.key, origin);
      matches.set(match, row);
      this.emit(row, origin, match, match.order, changed);
    }
  }

  private create(key: string, origin: Origin): Row {
    this.run.hold(1);
    return new Row(this.run, key, new Order(origin.order, null), origin.input.origin);
  }

  private emit(row: Row, { order: major }: Origin, from: Row, minor: Order | null, changed: boolean): void {
    if (row.order.major !== major || row.order.minor !== minor) row.order = new Order(major, minor);
    row.inherit(from, this.width);
    this.next.put(row, changed);
  }

  private withdraw(row: Row | undefined, heldBy: string | undefined): void {
    if (!row) return;
    this.run.hold(-1);
    this.next.drop(row, heldBy);
  }
}
