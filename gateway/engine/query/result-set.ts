import { appended } from '../../../drivers/kit/appended.js';
import type { Row as Data, ResultDiff, StandingRow } from '../../../drivers/sdk/index.js';
import { bounded, toJson, type Value } from '../../cypher/index.js';
import { sameJson } from '../equality.js';
import type { Json } from '../facts.js';
import { digest } from '../keys.js';
import { ROW_WORK } from '../operators/budget.js';
import type { Execution } from '../operators/execution.js';
import type { Receiver } from '../operators/operator.js';
import { type Row, RowState } from '../operators/row.js';
import { byOrder, compareOrders, type Order } from '../order.js';
import type { PendingFacts } from '../pending-facts.js';
import type { Bindings } from '../plan/chain.js';
import { Worklist } from '../worklist.js';

interface Entry {
  readonly rowId: string;
  /** As last published. Undefined before that. */
  data: Data | undefined;
  /** As last published. A row that was loaded has none until it is built again. */
  order: Order | null;
  /** Undefined if the operators have no such row. */
  row: Row | undefined;
  /** What is to be published for that row. */
  fresh: Data | undefined;
  isDirty: boolean;
}

interface OutputColumn {
  name: string;
  slot: number;
  isVolatile: boolean;
}

/**
 * A query's published rows. The operators only hand in what may have changed, and nothing is published until they have
 * all finished, so a step that is given up half-way leaves the rows as they were.
 */
export class ResultSet {
  /** The ids of the rows that its latest result deleted because evaluating them fails. */
  failed: ReadonlySet<string> | undefined;
  #failing: Set<string> | undefined;
  readonly #entries = new Map<string, Entry>();
  #dirty = new Worklist<Entry>();
  #columns: OutputColumn[] = [];
  /** Copying it makes every column an own property, even one named `__proto__`. */
  #template: Data = {};
  #groupingKeys: string[] | undefined;
  readonly #queryKey: string;
  readonly #pending: PendingFacts | undefined;

  constructor(queryKey: string, pending: PendingFacts | undefined) {
    this.#queryKey = queryKey;
    this.#pending = pending;
  }

  get size(): number {
    return this.#entries.size;
  }

  load(rowId: string, data: Json): void {
    this.#open(rowId).data = data as Data;
  }

  /** Returns the receiver for a new pipeline's output. Rows that it does not put are deleted at the next `publish`. */
  attach(execution: Execution, columns: Bindings, groupingKeys: string[] | undefined): Receiver {
    this.#columns = Array.from(columns, ([name, { slot, volatility }]) => ({ name, slot, isVolatile: !!volatility }));
    this.#template = Object.fromEntries(this.#columns.map(({ name }) => [name, null]));
    this.#groupingKeys = groupingKeys;
    this.abandon();
    const entryOf = new RowState<Entry>(execution);
    return {
      put: (row) => this.#invalidate(entryOf.get(row) ?? entryOf.set(row, this.#open(digest(row.key))), row),
      ignores: () => false,
      drop: (row, heldBy) => {
        const entry = entryOf.take(row);
        if (entry?.row !== row) return;
        this.#invalidate(entry, undefined);
        if (heldBy !== undefined) this.#failing = (this.#failing ?? new Set<string>()).add(entry.rowId);
      },
    };
  }

  /** Drops the pipeline's rows, and keeps what was published. */
  abandon(): void {
    this.#dirty = new Worklist();
    for (const entry of this.#entries.values()) {
      entry.isDirty = false;
      if (entry.data) this.#invalidate(entry, undefined);
      else this.#entries.delete(entry.rowId);
    }
  }

  /** With `keepsVolatile`, a row that differs only in what it read from the clock or drew at random stays as it is. */
  publish(keepsVolatile: boolean): ResultDiff[] {
    let diffs: ResultDiff[] = [];
    this.failed = this.#failing;
    this.#failing = undefined;
    if (this.#dirty.size === 0) return diffs;
    this.#dirty.sort(deletionsFirst);
    for (let entry = this.#dirty.take(); entry; entry = this.#dirty.take()) {
      const { rowId, row, data: before, fresh: data } = entry;
      entry.fresh = undefined;
      entry.isDirty = false;
      if (row) entry.order = row.order;
      else this.#entries.delete(rowId);
      if (data === before || (data && before && this.#isSame(before, data, keepsVolatile))) continue;
      entry.data = data;
      diffs = appended(diffs, this.#diffOf(rowId, before, data));
      if (!this.#pending) continue;
      this.#pending.write('row', `${this.#queryKey}/${rowId}`, data as Json | undefined);
      this.#pending.mustSync ||= !data || !before;
    }
    return diffs;
  }

  /** In the query's order. */
  rows(): StandingRow[] {
    const entries = [...this.#entries.values()].sort((a, b) => compareOrders(a.order, b.order));
    return entries.map(({ rowId, data }) => ({ rowId, data: data as Data }));
  }

  #open(rowId: string): Entry {
    const entry = this.#entries.get(rowId) ?? {
      rowId,
      data: undefined,
      order: null,
      row: undefined,
      fresh: undefined,
      isDirty: false,
    };
    this.#entries.set(rowId, entry);
    return entry;
  }

  #invalidate(entry: Entry, row: Row | undefined): void {
    entry.row = row;
    entry.fresh = row && this.#dataOf(row);
    if (entry.isDirty) return;
    entry.isDirty = true;
    this.#dirty.add(entry);
  }

  #dataOf({ values, execution }: Row): Data {
    execution.charge(ROW_WORK + this.#columns.length);
    const data = { ...this.#template };
    for (const { name, slot } of this.#columns) data[name] = toJson(bounded(values[slot] as Value, execution));
    return data;
  }

  #diffOf(rowId: string, before: Data | undefined, data: Data | undefined): ResultDiff {
    if (!data || !before) return { type: data ? 'ADD' : 'DELETE', rowId, data: (data ?? before) as Data };
    const groupingKeys = this.#groupingKeys;
    return groupingKeys
      ? { type: 'UPDATE', rowId, data, before, after: data, groupingKeys }
      : { type: 'UPDATE', rowId, data, before, after: data };
  }

  #isSame(before: Data, after: Data, keepsVolatile: boolean): boolean {
    for (const { name, isVolatile } of this.#columns) {
      if (!(keepsVolatile && isVolatile) && !sameJson(before[name], after[name])) return false;
    }
    return Object.keys(before).length === this.#columns.length;
  }
}

/** Deletions go by row id, which unlike their order is known after a restart too. */
function deletionsFirst(a: Entry, b: Entry): number {
  if (a.row && b.row) return byOrder(a.row, b.row);
  return a.row ? 1 : b.row || a.rowId < b.rowId ? -1 : 1;
}
