// The end of an OPTIONAL MATCH. An input row gives a row for each match, or one with nulls. A row lasts for as long as
// its match does, and when none of an input's rows would last, the first of them goes on with whatever there is now.
// So a match that comes or goes never resets another's timer, nor that of a freezer whose only door it is.
//
// A row's key is its match's, but for the row that went on, which keeps the key that it had. Those two keys are
// swapped, so a match whose own key is taken gets the other. The swap depends on the past, and is kept as a mark.
import { byOrder, Order } from '../order.js';
import type { Cell, Table } from '../time/marks.js';
import type { Origin, OriginListener } from './correlate.js';
import { type Delta, UNTRACKED } from './delta.js';
import type { Execution } from './execution.js';
import { Operator } from './operator.js';
import { Row, RowState } from './row.js';

/** What is stored for an input row. Its keys lack the input row's key as their prefix. */
type Mark = {
  /** The key of the match that took over a row, and that row's. */
  swap?: [match: string, row: string];
  /** The key of the only row, while there are not several. */
  only?: string;
};

interface Outcome {
  readonly origin: Origin;
  readonly cell: Cell;
  /** The row handed on for each match, or for the input itself while there is none. */
  readonly rows: Map<Row, Row>;
  /** The matches that are new in this step. */
  fresh: Set<Row> | undefined;
  /** The rows whose matches left in this step, and the failing row that is the reason, if one is. */
  vacant: Map<Row, string | undefined> | undefined;
}

export class Optional extends Operator implements OriginListener {
  readonly #outcomes = new RowState<Outcome>(this.execution);
  readonly #dirty = new Set<Outcome>();
  readonly #table: Table;
  /** The slots of a match. */
  readonly #width: number;

  constructor(
    execution: Execution,
    width: number,
    /** How many OPTIONAL MATCHes come before it in the query. */
    ordinal: number,
  ) {
    super(execution);
    this.#width = width;
    this.#table = execution.marks.use(`optional.${ordinal}`);
  }

  open(origin: Origin): void {
    const outcome = this.#outcomes.get(origin) ?? this.#outcomes.set(origin, this.#outcomeFor(origin));
    // An input that has matches goes on as those are put again.
    if (outcome.rows.size === 0 || outcome.rows.has(origin.input)) this.#dirty.add(outcome);
  }

  close(origin: Origin, heldBy: string | undefined): void {
    const outcome = this.#outcomes.take(origin) as Outcome;
    this.#dirty.delete(outcome);
    this.execution.marks.release(outcome.cell, heldBy);
    for (const row of [...outcome.rows.values(), ...(outcome.vacant?.keys() ?? [])]) this.#withdraw(row, heldBy);
  }

  /** A match that has its row keeps it, whatever becomes of the others, and so need not wait for `flush`. */
  put(match: Row, changed: boolean, delta?: Delta): void {
    const outcome = this.#outcomes.get(match.origin) as Outcome;
    const row = outcome.rows.get(match);
    if (row) this.#emit(outcome.origin, match, row, changed, delta);
    else {
      outcome.fresh = (outcome.fresh ?? new Set<Row>()).add(match);
      this.#dirty.add(outcome);
    }
  }

  override flush(): void {
    if (this.#dirty.size === 0) return;
    for (const outcome of this.#dirty) this.#settle(outcome);
    this.#dirty.clear();
  }

  protected retract(match: Row, heldBy: string | undefined): void {
    const outcome = this.#outcomes.get(match.origin);
    if (!outcome) return;
    outcome.fresh?.delete(match);
    if (vacate(outcome, match, heldBy)) this.#dirty.add(outcome);
  }

  #outcomeFor(origin: Origin): Outcome {
    const cell = this.execution.marks.claim(this.#table, origin.input);
    return { origin, cell, rows: new Map(), fresh: undefined, vacant: undefined };
  }

  #settle(outcome: Outcome): void {
    const { origin, rows, fresh } = outcome;
    const { input } = origin;
    // The input's own slots for the pattern are never written, so it stands for the match that has only nulls.
    if (fresh?.size) vacate(outcome, input, undefined);
    const isUnmatched = !fresh?.size && (rows.size === 0 || rows.has(input));
    const sources = isUnmatched ? [input] : [...(fresh ?? [])];
    const newcomers = sources.filter((source) => !rows.has(source));
    if (newcomers.length > 0 || outcome.vacant) this.#assignRows(outcome, newcomers);
    for (const source of sources)
      this.#emit(origin, source, rows.get(source) as Row, newcomers.length > 0 || origin.changed);
    outcome.fresh = undefined;
    outcome.vacant = undefined;
    origin.changed = false;
  }

  #emit({ input, order }: Origin, source: Row, row: Row, changed: boolean, delta = UNTRACKED): void {
    const minor = source === input ? null : source.order;
    if (delta & UNTRACKED && (row.order.major !== order || row.order.minor !== minor))
      row.order = new Order(order, minor);
    row.inherit(source, this.#width);
    this.next.put(row, changed, delta);
  }

  /** Gives each newcomer a row, withdraws the vacant rows that are left over, and records which key is whose. */
  #assignRows({ origin, cell, rows, vacant }: Outcome, newcomers: Row[]): void {
    const { input } = origin;
    const suffixOf = ({ key }: Row): string => key.slice(input.key.length);
    const vacancies = new Map([...(vacant?.keys() ?? [])].sort(byOrder).map((row) => [suffixOf(row), row]));
    const matchKeys = newcomers.toSorted(byOrder).flatMap((source) => (source === input ? [] : [suffixOf(source)]));
    const mark = (cell.mark ?? this.execution.marks.undo?.get(cell.key)) as Mark | undefined;
    // With rows neither standing nor vacant, the operators are new or the input is.
    const before = vacant ? [...vacancies.keys()] : keysInForce(mark, matchKeys);
    const swap = rows.size > 0 ? mark?.swap : takeOver(before, matchKeys, mark?.swap);

    for (const source of newcomers) {
      const key = source === input ? (before[0] as string) : swapped(suffixOf(source), swap);
      rows.set(source, vacancies.get(key) ?? this.#create(input.key + key, origin));
      vacancies.delete(key);
    }
    for (const row of vacancies.values()) this.#withdraw(row, vacant?.get(row));
    const [first] = rows.values();
    const only = rows.size === 1 ? suffixOf(first as Row) : undefined;
    this.execution.marks.update(cell, { ...(swap && { swap }), ...(only !== undefined && { only }) }, Infinity);
  }

  #create(key: string, origin: Origin): Row {
    this.execution.hold(1);
    return new Row(this.execution, key, new Order(origin.order, null), origin.input.origin);
  }

  #withdraw(row: Row, heldBy: string | undefined): void {
    this.execution.hold(-1);
    this.next.drop(row, heldBy);
  }
}

/** Returns whether the match had a row. */
function vacate(outcome: Outcome, match: Row, heldBy: string | undefined): boolean {
  const row = outcome.rows.get(match);
  if (!row) return false;
  outcome.rows.delete(match);
  outcome.vacant ??= new Map();
  outcome.vacant.set(row, heldBy);
  return true;
}

function swapped(key: string, swap: Mark['swap']): string {
  return key === swap?.[0] ? swap[1] : key === swap?.[1] ? swap[0] : key;
}

/**
 * The keys of an input's rows when they were last published. With no mark, which is also how a store from before these
 * marks has it, a single row has the input's key, and each of several has its match's.
 */
function keysInForce(mark: Mark | undefined, matchKeys: string[]): string[] {
  if (mark?.only !== undefined) return [mark.only];
  if (matchKeys.length > (mark ? 0 : 1)) return matchKeys.map((key) => swapped(key, mark?.swap));
  return [mark?.swap?.[1] ?? ''];
}

/** The swap once every row has lost its match: the old one if it still gives a match a row, or else a new one. */
function takeOver(rowKeys: string[], matchKeys: string[], swap: Mark['swap']): Mark['swap'] {
  const [heir] = matchKeys;
  const standing = new Set(rowKeys);
  if (heir === undefined || matchKeys.some((key) => standing.has(swapped(key, swap)))) return swap;
  return [heir, rowKeys[0] as string];
}
