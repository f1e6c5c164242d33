// Keeps the book and the graph in step. It writes through the timeline, not through its source's `dispatch`, since
// reactions start before sources and stop after them, and an alarm must open its incident at either end of a run.
import type { Change } from '../../../drivers/sdk/index.js';
import { Listeners } from '../../runtime/async.js';
import type { Run } from '../../runtime/run.js';
import { NotStoredError } from '../errors.js';
import { DAY_MS, RECORDS_ID } from '../settings.js';
import { type Action, perform } from './actions.js';
import { Book } from './book.js';

export class Desk {
  readonly book: Book;
  readonly run: Run;
  readonly onChange = new Listeners();
  #expiry: { atMs: number; cancel(): void } | undefined;

  constructor(run: Run, isArchiveFailing: () => boolean) {
    const { engine, commits } = run.ledger;
    const graph = {
      element: (id: string) => engine.element(RECORDS_ID, id),
      elementIds: () => engine.elementIds(RECORDS_ID),
    };
    this.run = run;
    this.book = new Book(graph, () => commits.failure !== undefined || isArchiveFailing());
  }

  /** One transaction, which is in the graph when this returns. It forces no commit, unless a rule does. */
  write(edit: (book: Book, nowMs: number) => void): void {
    // A clock step edits the book too, so it is followed first.
    this.run.timeline.advance();
    const changes = this.draft(edit);
    if (changes.length > 0) this.run.timeline.apply(RECORDS_ID, changes);
  }

  /** The changes for a transaction that the caller must apply at once. */
  draft(edit: (book: Book, nowMs: number) => void): Change[] {
    const nowMs = this.run.now();
    edit(this.book, nowMs);
    this.#expireAt(this.book.expire(nowMs), nowMs);
    const changes = this.book.takeChanges();
    if (changes.length > 0) queueMicrotask(() => this.onChange.call());
    return changes;
  }

  /** It takes effect at once, and resolves when it is on disk. */
  async act(action: Action): Promise<void> {
    const { commits } = this.run.ledger;
    this.write((book, nowMs) => perform(book, action, nowMs, () => this.#subjects()));
    await commits.commitOrFail();
    if (commits.failure !== undefined) {
      throw new NotStoredError(`done, but a power cut would undo it, since the store is failing: ${commits.failure}`);
    }
  }

  close(): void {
    this.#expiry?.cancel();
  }

  #expireAt(atMs: number, nowMs: number): void {
    if (atMs === this.#expiry?.atMs) return;
    this.#expiry?.cancel();
    this.#expiry = undefined;
    if (atMs === Number.POSITIVE_INFINITY) return;
    // Node's timers overflow past 24 days, which a clock that was set back can ask for.
    const cancel = this.run.clock.after(Math.min(atMs - nowMs, DAY_MS), () => {
      this.#expiry = undefined;
      this.write(() => {});
    });
    this.#expiry = { atMs, cancel };
  }

  /** The `id` of every node that other sources hold. */
  #subjects(): Set<string> {
    const { engine } = this.run.ledger;
    const others = engine.sourceIds().filter((sourceId) => sourceId !== RECORDS_ID);
    const idOf = (sourceId: string, id: string): string => String(engine.element(sourceId, id)?.properties.id ?? id);
    return new Set(others.flatMap((sourceId) => engine.elementIds(sourceId).map((id) => idOf(sourceId, id))));
  }
}
