// The append-only journal. Entries are numbered in the order of their writing, whatever the clock said, so a hole in
// the numbers shows a loss.
import { iso, withInstants } from '../incidents/node-table.js';
import type { PendingEntry } from '../incidents/pending.js';
import { YOUNG_MS } from '../settings.js';
import type { JournalEntry } from '../types.js';
import type { Archive } from './archive.js';
import { dayKey, dayOf, JOURNAL, journalKey, under } from './layout.js';

/** A restored main store may be this many entries behind the journal, and still repeat none. */
const REPEAT_MARGIN = 1000;

export class Journal {
  readonly #archive: Archive;
  /** Unknown at first, and after a write that failed, since that may have landed all the same. */
  #last: number | undefined;

  constructor(archive: Archive) {
    this.#archive = archive;
  }

  /** Appends those that it does not have. The caller has one call in flight at most. */
  async append(entries: PendingEntry[]): Promise<void> {
    const written = new Set<string>();
    let number = this.#last ?? 0;
    if (this.#last === undefined) {
      const scan = { ...under(JOURNAL), reverse: true, limit: entries.length + REPEAT_MARGIN };
      for await (const [key, text] of this.#archive.read(scan)) {
        number = Math.max(number, Number(key.slice(JOURNAL.length)));
        written.add((JSON.parse(text) as PendingEntry).uid);
      }
    }
    const edits = new Map<string, string>();
    for (const entry of entries.filter(({ uid }) => !written.has(uid))) {
      edits.set(journalKey(++number), JSON.stringify(entry));
      edits.set(dayKey('day', dayOf(Date.parse(entry.at))), '');
    }
    this.#last = undefined;
    await this.#archive.write(edits);
    this.#last = number;
  }

  /** Every entry, oldest first, and then those of `pending` that it lacks. Times are as a later clock step corrected them. */
  async *read(pending: PendingEntry[], onDamage: () => void): AsyncIterable<JournalEntry> {
    const recent: JournalEntry[] = [];
    for await (const entry of this.#asWritten(pending, onDamage)) {
      if (entry.type === 'clock-step' && entry.moved) {
        for (const [index, earlier] of recent.entries()) recent[index] = moved(earlier, entry);
      }
      const isSettled = ({ at }: JournalEntry): boolean => Math.abs(Date.parse(entry.at) - Date.parse(at)) > YOUNG_MS;
      while (recent[0] && isSettled(recent[0])) yield recent.shift() as JournalEntry;
      recent.push(entry);
    }
    yield* recent;
  }

  async *#asWritten(pending: PendingEntry[], onDamage: () => void): AsyncIterable<JournalEntry> {
    const unwritten = new Map(pending.map((entry) => [entry.uid, entry]));
    let last: number | undefined;
    for await (const [key, text] of this.#archive.read(under(JOURNAL), onDamage)) {
      const { uid, ...entry }: PendingEntry = JSON.parse(text);
      const number = Number(key.slice(JOURNAL.length));
      if (last !== undefined && number !== last + 1) onDamage();
      last = number;
      unwritten.delete(uid);
      yield { number, ...entry };
    }
    for (const { uid: _uid, ...entry } of unwritten.values()) {
      last = (last ?? 0) + 1;
      yield { number: last, ...entry };
    }
  }
}

function moved(entry: JournalEntry, { since, shiftMs }: { since: string; shiftMs: number }): JournalEntry {
  if (entry.at < since) return entry;
  const move = (ms: number): number => (ms >= Date.parse(since) ? ms + shiftMs : ms);
  return {
    ...withInstants(entry, move),
    at: iso(move(Date.parse(entry.at))),
    ...('incident' in entry && { incident: withInstants(entry.incident, move) }),
  };
}
