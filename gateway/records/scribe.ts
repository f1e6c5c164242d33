// Carries what has happened into the archive: journal entries as soon as the main store has them, and history once a
// minute. Whatever fails is still in memory or in the graph, and is tried again at the next round.
import { type Log, messageOf } from '../../drivers/sdk/index.js';
import { waitAtMost } from '../runtime/async.js';
import type { Archive } from './archive/archive.js';
import { Chore } from './archive/chore.js';
import { keepHouse } from './archive/housekeeping.js';
import { Journal } from './archive/journal.js';
import { Shelf } from './history/shelf.js';
import type { Desk } from './incidents/desk.js';
import { MINUTE_MS, type RecordsSettings } from './settings.js';

/** A power cut loses this much history at most, which then shows as part of the outage's gap. */
const ROUND_MS = MINUTE_MS;
const ROUNDS_PER_HOUSEKEEPING = 10;
const STOP_MS = 5000;

export class Scribe {
  readonly journal: Journal;
  readonly shelf: Shelf;
  readonly #desk: Desk;
  readonly #log: Log;
  readonly #chores: Record<'journal' | 'history' | 'house', Chore>;
  #cancelRound = (): void => {};
  #isStopped = false;

  constructor(archive: Archive, desk: Desk, settings: () => RecordsSettings, log: Log) {
    this.journal = new Journal(archive);
    this.shelf = new Shelf(archive);
    this.#desk = desk;
    this.#log = log;
    const chore = (work: () => Promise<void>): Chore =>
      new Chore(work, (error) => {
        // The archive's own failure is reported once, as a status.
        if (archive.failure === undefined && !this.#isStopped) log.error(messageOf(error));
      });
    this.#chores = {
      journal: chore(() => this.#copyEntries()),
      history: chore(() => this.#flushHistory()),
      house: chore(() => keepHouse(archive, settings(), desk.run.now(), (what) => this.#noteLoss(what))),
    };
    desk.onChange.add(() => {
      if (archive.failure === undefined) void this.#chores.journal.run();
    });
    archive.onOpened.add(({ isNew, damage }) => {
      if (damage.length > 0)
        this.#noteLoss(`the records were damaged (${damage.join('; ')}), and all that could be read is kept`);
      if (isNew && desk.book.notes.hasJournal)
        this.#noteLoss(`${archive.folder} was missing, so history and journal begin again`);
    });
  }

  start(): void {
    void this.#chores.history.run();
    this.#schedule(1);
  }

  /** Call it once the gateway has stopped. Entries that are still pending wait in the main store. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#cancelRound();
    await waitAtMost(STOP_MS, this.#chores.history.run());
  }

  #schedule(round: number): void {
    const { run } = this.#desk;
    this.#cancelRound = run.clock.after(ROUND_MS, () => {
      this.#schedule(round + 1);
      void this.#chores.history.run();
      void this.#chores.journal.run();
      if (round % ROUNDS_PER_HOUSEKEEPING === 1) void this.#chores.house.run();
    });
  }

  async #copyEntries(): Promise<void> {
    const { book, run } = this.#desk;
    if (book.pending.table.items.size === 0 || this.#isStopped) return;
    const entries = book.pending.list();
    // Or a power cut could undo what the journal tells of.
    await run.ledger.commits.commit();
    await this.journal.append(entries);
    if (this.#isStopped) return;
    this.#desk.write((_, nowMs) =>
      book.journaled(
        entries.map(({ uid }) => uid),
        nowMs,
      ),
    );
  }

  async #flushHistory(): Promise<void> {
    const { run } = this.#desk;
    this.shelf.isYoung(run.now() - run.report().startedAt);
    if (await this.shelf.flush()) this.#noteLoss('some history was lost while the records could not be written');
  }

  #noteLoss(what: string): void {
    this.#log.warn(what);
    if (!this.#isStopped) this.#desk.write((book, nowMs) => book.record({ type: 'loss', what }, nowMs));
  }
}
