// All that the `incidents` source holds. It is synchronous and has no clock: its owner says what happened and when,
// and then applies `takeChanges` as one transaction.
import type { Change } from '../../../drivers/sdk/index.js';
import type { IncidentList, JournalEvent, Mute, Silence } from '../types.js';
import { Incidents, publicOf } from './incidents.js';
import { type Graph, iso, NodeTable, withInstants } from './node-table.js';
import { Pending } from './pending.js';

/** The key of the one mute, of the silence for the whole site, and of the one node of notes. */
export const SITE = '';

interface Notes {
  incidents: number;
  turns: number;
  /** Entries that there was no room for, and that the journal has yet to be told of. */
  unrecorded: number;
  /** Whether the journal has ever been written to. */
  hasJournal: boolean;
  /** The latest actions' request ids. */
  requests: string[];
  /** JSON: a digest of each part of the config, by its name. */
  config?: string;
}

const NO_NOTES: Notes = { incidents: 0, turns: 0, unrecorded: 0, hasJournal: false, requests: [] };
const MAX_CHANGES_NAMED = 100;

/** The wall clock was stepped. */
export interface ClockStep {
  shiftMs: number;
  /** When this run started, by the old clock. */
  sinceMs: number;
  /** Whether what has been recorded since then moves with the clock. */
  moved: boolean;
}

export class Book {
  readonly incidents: Incidents;
  readonly mutes: NodeTable<Omit<Mute, 'incidents'> & { upToTurn: number }>;
  readonly silences: NodeTable<Silence>;
  readonly pending: Pending;
  readonly #notes: NodeTable<Notes>;
  readonly #isJournalStuck: () => boolean;

  constructor(graph: Graph, isJournalStuck: () => boolean) {
    this.#isJournalStuck = isJournalStuck;
    this.#notes = new NodeTable('RecordsNotes', graph);
    this.mutes = new NodeTable('Mute', graph);
    this.silences = new NodeTable('Silence', graph);
    this.pending = new Pending(graph);
    this.incidents = new Incidents(graph, {
      next: (counter) => this.note({ [counter]: this.notes[counter] + 1 })[counter],
      record: (event, atMs) => this.record(event, atMs),
    });
    // A salvage may have lost the notes, and kept what they count.
    for (const { id, turn } of this.incidents.table.items.values()) {
      const { incidents, turns } = this.notes;
      if (Number(id) > incidents) this.note({ incidents: Number(id) });
      if (turn > turns) this.note({ turns: turn });
    }
    if ((this.mutes.items.get(SITE)?.upToTurn ?? 0) > this.notes.turns) this.mutes.delete(SITE);
  }

  get notes(): Readonly<Notes> {
    return this.#notes.items.get(SITE) ?? NO_NOTES;
  }

  note(news: Partial<Notes>): Readonly<Notes> {
    this.#notes.set(SITE, { ...this.notes, ...news });
    return this.notes;
  }

  record(event: JournalEvent, atMs: number): void {
    if (this.pending.hasRoomFor(event) || !this.#isJournalStuck()) this.pending.add(event, atMs);
    else this.note({ unrecorded: this.notes.unrecorded + 1 });
  }

  /** The journal has these entries on disk. */
  journaled(uids: string[], nowMs: number): void {
    const { unrecorded, hasJournal } = this.notes;
    for (const uid of uids) this.pending.table.delete(uid);
    if (unrecorded > 0 || !hasJournal) this.note({ unrecorded: 0, hasJournal: true });
    if (unrecorded > 0) {
      this.record(
        { type: 'loss', what: `${unrecorded} entries were lost while the journal could not be written` },
        nowMs,
      );
    }
  }

  /** Ends the incidents of rules that are gone, and journals how the config differs from the last one. */
  configure(alarmQueries: readonly string[], digests: ReadonlyMap<string, string>, nowMs: number): void {
    const { config } = this.notes;
    const last = new Map<string, string>(JSON.parse(config ?? '[]'));
    const changes = [...new Set([...digests.keys(), ...last.keys()])]
      .filter((part) => last.get(part) !== digests.get(part))
      .map((part) => `${part} ${!last.has(part) ? 'added' : digests.has(part) ? 'changed' : 'removed'}`);
    if (changes.length > 0) {
      this.record({ type: 'config', changes: config ? changes.slice(0, MAX_CHANGES_NAMED) : ['records began'] }, nowMs);
      this.note({ config: JSON.stringify([...digests]) });
    }
    for (const query of new Set(this.incidents.open.map((incident) => incident.query))) {
      if (!alarmQueries.includes(query)) this.incidents.reconcile(query, [], nowMs, 'its rule was removed');
    }
  }

  /** Removes what has run out, and returns when the next thing will. */
  expire(nowMs: number): number {
    let nextMs = this.incidents.expire(nowMs);
    for (const table of [this.mutes, this.silences]) {
      for (const [key, { until }] of table.items) {
        if (Date.parse(until) <= nowMs) table.delete(key);
        else nextMs = Math.min(nextMs, Date.parse(until));
      }
    }
    return nextMs;
  }

  /** No step lengthens a mute or silence, or puts off a reminder. One begun before this run gains the downtime. */
  followStep({ shiftMs, sinceMs, moved }: ClockStep, nowMs: number): void {
    const isWaitMoved = (startMs: number): boolean => shiftMs < 0 || startMs >= sinceMs;
    const moveWaits = <T extends { since: string }>(table: NodeTable<T>): void => {
      for (const [key, wait] of table.items) {
        if (isWaitMoved(Date.parse(wait.since)))
          table.set(
            key,
            withInstants(wait, (ms) => ms + shiftMs),
          );
      }
    };
    moveWaits(this.mutes);
    moveWaits(this.silences);
    this.incidents.moveInstants((ms, name) =>
      (name === 'openedAt' ? isWaitMoved(ms) : moved && ms >= sinceMs) ? ms + shiftMs : ms,
    );
    this.record({ type: 'clock-step', shiftMs, since: iso(sinceMs), moved }, nowMs);
  }

  list(): Pick<IncidentList, 'incidents' | 'mute' | 'silences'> {
    const rank = ({ active, severity }: { active: boolean; severity: string }): number =>
      2 * Number(active) + Number(severity === 'critical');
    const open = this.incidents.open.sort((a, b) => rank(b) - rank(a) || b.turn - a.turn);
    const list = { incidents: open.map(publicOf), silences: [...this.silences.items.values()] };
    const mute = this.mutes.items.get(SITE);
    if (!mute) return list;
    const { upToTurn, ...rest } = mute;
    return { ...list, mute: { ...rest, incidents: open.filter(({ turn }) => turn <= upToTurn).map(({ id }) => id) } };
  }

  takeChanges(): Change[] {
    const tables = [this.incidents.table, this.mutes, this.silences, this.pending.table, this.#notes];
    return tables.flatMap((table) => table.takeChanges());
  }
}
