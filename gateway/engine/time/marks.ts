import { sameJson } from '../equality.js';
import type { Json, TimerFact } from '../facts.js';
import { timeFunctionOf } from '../functions.js';
import { splitKey } from '../keys.js';
import type { Row } from '../operators/row.js';
import type { TimeCall } from '../operators/time-call.js';
import type { PendingFacts } from '../pending-facts.js';
import type { ClockStep } from './clock-step.js';
import { type FutureQueue, Timer } from './future-queue.js';

/** The cells of one call, or of one OPTIONAL MATCH. */
export interface Table {
  /** The start of its facts' keys. */
  readonly prefix: string;
  /** By row key. */
  readonly cells: Map<string, Cell>;
  call: TimeCall | undefined;
  /** Whether one of the present operators keeps its marks here. */
  isUsed?: boolean;
}

/** What one call keeps for one row. It outlives the operators, which find it again by the row's key. */
export class Cell extends Timer {
  /** Undefined while no row has claimed it. */
  row: Row | undefined = undefined;
  mark: Json | undefined = undefined;
  /** The key of the failing row that it is kept for. */
  heldBy: string | undefined = undefined;
  hasFired = false;
  /** Its timer has ended, and it has not been evaluated since. */
  isDue = false;

  constructor(
    readonly table: Table,
    readonly rowKey: string,
  ) {
    super();
  }

  get key(): string {
    return this.table.prefix + this.rowKey;
  }

  catchUp(): void {
    this.table.call?.catchUp(this);
  }
}

/** Keeps the marks that a change of config removes, by their facts' keys, so that undoing it restarts no wait. */
export interface UndoMarks {
  get(key: string): Json | undefined;
  /** An undefined `mark` forgets the saved one, because its row has a mark again. */
  set(key: string, mark: Json | undefined): void;
}

type Encoded = [mark: Json, heldBy?: string];

/**
 * The marks and timers of one query.
 *
 * A row that leaves loses its cell. But if it leaves because it, or a row that it stems from, cannot be evaluated,
 * the cell is held for as long as that row fails: bad data must not restart a wait.
 */
export class Marks {
  /** Set during a step that a change of config causes. */
  undo: UndoMarks | undefined = undefined;
  /** By `FUNCTION.FINGERPRINT`. */
  readonly #tables = new Map<string, Table>();
  readonly #held = new Set<Cell>();
  readonly #queryKey: string;
  readonly #queue: FutureQueue<Cell>;
  readonly #pending: PendingFacts | undefined;

  constructor(queryKey: string, queue: FutureQueue<Cell>, pending: PendingFacts | undefined) {
    this.#queryKey = queryKey;
    this.#queue = queue;
    this.#pending = pending;
  }

  get isHolding(): boolean {
    return this.#held.size > 0;
  }

  *cells(): Generator<Cell> {
    for (const table of this.#tables.values()) yield* table.cells.values();
  }

  /** Since when each condition that holds has held, by its cell's key. */
  *onsets(): Generator<[key: string, since: number]> {
    for (const { table, key, mark } of this.cells())
      if (table.call?.site.fn.marksOnset && mark !== undefined) yield [key, mark as number];
  }

  /** Moves an onset back to `since`, unless it is later than `knownTo`. `key` lacks the query's prefix. */
  backdate(key: string, since: number, knownTo: number, now: number): void {
    const [name, rowKey] = splitKey(key);
    const cell = this.#tables.get(name)?.cells.get(rowKey);
    if (!cell?.row || typeof cell.mark !== 'number' || cell.mark <= since || cell.mark > knownTo) return;
    // The timer has the row evaluated again, which sets its real end.
    this.update(cell, since, now);
  }

  /** Loads a stored mark. `key` lacks the query's prefix. */
  load(key: string, value: Json): void {
    const cell = this.#find(key);
    [cell.mark, cell.heldBy] = value as Encoded;
  }

  loadTimer(key: string, timer: TimerFact): void {
    const cell = this.#find(key);
    if (cell.due === Infinity) this.#queue.load(cell, timer.due);
    else this.#pending?.discardTimer(timer);
  }

  /** Gives an operator that is being planned its table, which `sweep` then keeps. */
  use(name: string): Table {
    return Object.assign(this.#table(name), { isUsed: true });
  }

  #table(name: string): Table {
    const table = this.#tables.get(name) ?? { prefix: `${this.#queryKey}/${name}/`, cells: new Map(), call: undefined };
    this.#tables.set(name, table);
    return table;
  }

  claim(table: Table, row: Row): Cell {
    const cell = this.#cell(table, row.key);
    cell.row = row;
    return cell;
  }

  /** Records an evaluation. */
  update(cell: Cell, mark: Json | undefined, due: number): void {
    this.#queue.set(cell, due);
    if (cell.heldBy === undefined && sameJson(mark, cell.mark)) return;
    this.undo?.set(cell.key, mark === undefined ? cell.mark : undefined);
    this.#held.delete(cell);
    cell.heldBy = undefined;
    cell.mark = mark;
    this.#write(cell);
  }

  /** The cell's row has left, because of the failing row `heldBy` if that is given. */
  release(cell: Cell, heldBy: string | undefined): void {
    cell.row = undefined;
    this.#queue.set(cell, Infinity);
    if (cell.mark !== undefined && heldBy !== undefined) {
      this.#held.add(cell);
      if (cell.heldBy === heldBy) return;
      cell.heldBy = heldBy;
      this.#write(cell);
      return;
    }
    this.#held.delete(cell);
    cell.table.cells.delete(cell.rowKey);
    if (cell.mark === undefined) return;
    this.#pending?.write('mark', cell.key, undefined);
    this.undo?.set(cell.key, cell.mark);
  }

  /** Moves the cells held for the failing row `from` to `to`, a row that it stems from and that now fails. */
  handOver(from: string, to: string): void {
    if (from === to) return;
    for (const cell of this.#held) if (cell.heldBy === from) this.release(cell, to);
  }

  /** Lets go of what was held for rows that no longer fail. */
  releaseHeld(failing: ReadonlySet<string>): void {
    for (const cell of this.#held) if (!failing.has(cell.heldBy as string)) this.release(cell, undefined);
  }

  /** Detaches every cell from its row, before the operators are replaced. */
  unclaim(): void {
    for (const table of this.#tables.values()) {
      table.call = undefined;
      table.isUsed = false;
      for (const cell of table.cells.values()) cell.row = undefined;
    }
  }

  /** After the operators were replaced: removes the cells that no row has claimed, unless theirs is failing. */
  sweep(failing: ReadonlySet<string>): void {
    for (const [name, table] of this.#tables) {
      for (const cell of table.cells.values()) {
        if (cell.row) continue;
        const heldBy = [cell.heldBy, cell.rowKey].find((key) => key !== undefined && failing.has(key));
        this.release(cell, table.isUsed ? heldBy : undefined);
      }
      if (!table.isUsed) this.#tables.delete(name);
    }
  }

  /** While there are no operators: stops every timer, and keeps every mark. */
  suspend(): void {
    for (const cell of this.cells()) {
      this.#queue.set(cell, Infinity);
      if (cell.mark === undefined) cell.table.cells.delete(cell.rowKey);
    }
  }

  shift(step: ClockStep): void {
    for (const [name, table] of this.#tables) {
      const fn = timeFunctionOf(name.slice(0, name.lastIndexOf('.')));
      for (const cell of table.cells.values()) {
        const mark = cell.mark !== undefined && fn?.shift ? fn.shift(cell.mark, step) : cell.mark;
        if (sameJson(mark, cell.mark)) continue;
        cell.mark = mark;
        this.#write(cell);
      }
    }
  }

  #find(key: string): Cell {
    const [name, rowKey] = splitKey(key);
    return this.#cell(this.#table(name), rowKey);
  }

  #cell(table: Table, rowKey: string): Cell {
    let cell = table.cells.get(rowKey);
    if (!cell) {
      cell = new Cell(table, rowKey);
      table.cells.set(rowKey, cell);
    }
    return cell;
  }

  #write({ key, mark, heldBy }: Cell): void {
    this.#pending?.write('mark', key, mark === undefined ? undefined : heldBy === undefined ? [mark] : [mark, heldBy]);
  }
}
