import type { Row as Data, ResultDiff, StandingRow } from '../../../drivers/sdk/index.js';
import { toJson, type Value } from '../../cypher/index.js';
import { sameJson } from '../equality.js';
import type { Json } from '../facts.js';
import type { Journal } from '../journal.js';
import { digest } from '../keys.js';
import type { Receiver } from '../operators/operator.js';
import { type Row, RowState } from '../operators/row.js';
import type { Run } from '../operators/run.js';
import { compareOrders, type Order } from '../order.js';
import type { Bindings } from '../plan/chain.js';

interface Entry {
  readonly rowId: string;
  /** As last published. Undefined before that. */
  data: Data | undefined;
  /** As last published. A row that was loaded has none until it is built again. */
  order: Order | null;
  /** Undefined if the operators have no such row. */
  row: Row | undefined;
  isDirty: boolean;
}

interface OutputColumn {
  name: string;
  slot: number;
  isVolatile: boolean;
}

/**
 * A query's published rows. The operators only mark what may have changed, and nothing is published until they have
 * all finished, so a step that is given up half-way leaves the rows as they were.
 */
export class ResultSet {
  private readonly entries = new Map<string, Entry>();
  private dirty: Entry[] = [];
  private columns: OutputColumn[] = [];
  /** Copying it makes every column an own property, even one named `__proto__`. */
  private template: Data = {};
  private groupingKeys: string[] | undefined;

  constructor(
    private readonly queryKey: string,
    private readonly journal: Journal | undefined,
  ) {}

  get size(): number {
    return this.entries.size;
  }

  load(rowId: string, data: Json): void {
    this.entries.set(rowId, { rowId, data: data as Data, order: null, row: undefined, isDirty: false });
  }

  /** Gives the end of a new pipeline. Rows that it does not put are deleted at the next `publish`. */
  attach(run: Run, columns: Bindings, groupingKeys: string[] | undefined): Receiver {
    this.columns = Array.from(columns, ([name, { slot, volatility }]) => ({ name, slot, isVolatile: !!volatility }));
    this.template = Object.fromEntries(this.columns.map(({ name }) => [name, null]));
    this.groupingKeys = groupingKeys;
    this.abandon();
    const entryOf = new RowState<Entry>(run);
    return {
      put: (row) => this.soil(entryOf.get(row) ?? entryOf.set(row, this.open(digest(row.key))), row),
      drop: (row) => {
        const entry = entryOf.take(row);
        if (entry?.row === row) this.soil(entry, undefined);
      },
    };
  }

  /** Lets go of the operators' rows, and keeps what was published. */
  abandon(): void {
    this.dirty = [];
    for (const entry of this.entries.values()) {
      entry.isDirty = false;
      if (entry.data) this.soil(entry, undefined);
      else this.entries.delete(entry.rowId);
    }
  }

  /** With `keepsVolatile`, a row that differs only in what it read from the clock or drew at random stays as it is. */
  publish(keepsVolatile: boolean): ResultDiff[] {
    const { dirty } = this;
    const diffs: ResultDiff[] = [];
    if (dirty.length === 0) return diffs;
    this.dirty = [];
    for (const entry of dirty) entry.order = entry.row?.order ?? entry.order;
    if (dirty.length > 1) dirty.sort(deletionsFirst);

    for (const entry of dirty) {
      const { rowId, row, data: before } = entry;
      entry.isDirty = false;
      const data = row && this.dataOf(row);
      if (!data) this.entries.delete(rowId);
      if (data === before || (data && before && this.isSame(before, data, keepsVolatile))) continue;
      entry.data = data;
      if (!data || !before) diffs.push({ type: data ? 'ADD' : 'DELETE', rowId, data: (data ?? before) as Data });
      else if (!this.groupingKeys) diffs.push({ type: 'UPDATE', rowId, data, before, after: data });
      else diffs.push({ type: 'UPDATE', rowId, data, before, after: data, groupingKeys: this.groupingKeys });
      if (!this.journal) continue;
      this.journal.write('row', `${this.queryKey}/${rowId}`, data as Json | undefined);
      this.journal.mustSync ||= !data || !before;
    }
    return diffs;
  }

  /** In the query's order. */
  rows(): StandingRow[] {
    const entries = [...this.entries.values()].sort((a, b) => compareOrders(a.order, b.order));
    return entries.map(({ rowId, data }) => ({ rowId, data: data as Data }));
  }

  private open(rowId: string): Entry {
    const entry = this.entries.get(rowId) ?? { rowId, data: undefined, order: null, row: undefined, isDirty: false };
    this.entries.set(rowId, entry);
    return entry;
  }

  private soil(entry: Entry, row: Row | undefined): void {
    entry.row = row;
    if (entry.isDirty) return;
    entry.isDirty = true;
    this.dirty.push(entry);
  }

  private dataOf({ values }: Row): Data {
    const data = { ...this.template };
    for (const { name, slot } of this.columns) data[name] = toJson(values[slot] as Value);
    return data;
  }

  private isSame(before: Data, after: Data, keepsVolatile: boolean): boolean {
    return (
      this.columns.every(
        ({ name, isVolatile }) => (keepsVolatile && isVolatile) || sameJson(before[name], after[name]),
      ) && Object.keys(before).length === this.columns.length
    );
  }
}

/** Deletions go by row id, which unlike their order is known after a restart too. */
function deletionsFirst(a: Entry, b: Entry): number {
  if (a.row && b.row) return compareOrders(a.order, b.order);
  return a.row ? 1 : b.row || a.rowId < b.rowId ? -1 : 1;
}
