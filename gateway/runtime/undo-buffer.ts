// What a change of config removes is kept for a while: elements, sources' positions, and the marks of their waits.
// If the change is undone in that time, as a typo is, all goes on where it was.
import type { Fact, Json, UndoMarks } from '../engine/index.js';
import type { KeptFacts } from './kept-facts.js';
import type { SourceState } from './source-states.js';

type Item = readonly [expiresAt: number, value: Json];
type StoredElementFact = readonly [key: string, value: Json];
type RemovedSource = { state: SourceState | undefined; ids: string[] };

const elementKey = (sourceId: string, id: string): string => `element/${JSON.stringify([sourceId, id])}`;

export class UndoBuffer {
  /** How long things are kept. With 0, nothing is. */
  keepMs: number;
  readonly marks: UndoMarks = {
    get: (key) => this.#get(`mark/${key}`),
    set: (key, mark) => this.#set(`mark/${key}`, mark),
  };
  readonly #facts: KeptFacts;
  readonly #now: () => number;
  #nextExpiry = Number.NEGATIVE_INFINITY;

  constructor(facts: KeptFacts, keepMs: number, now: () => number) {
    this.#facts = facts;
    this.keepMs = keepMs;
    this.#now = now;
  }

  hasElement(sourceId: string, id: string): boolean {
    return this.#facts.items.size > 0 && this.#get(elementKey(sourceId, id)) !== undefined;
  }

  keepElement(sourceId: string, id: string, fact: Fact | undefined): void {
    if (fact?.value !== undefined) this.#set(elementKey(sourceId, id), [fact.key, fact.value]);
  }

  /** Removes these elements from the buffer, and returns the facts of those that were in it. */
  takeElements(sourceId: string, ids: string[]): Fact[] {
    return ids.flatMap((id) => {
      const kept = this.#take(elementKey(sourceId, id)) as StoredElementFact | undefined;
      return kept ? [{ kind: 'element' as const, key: kept[0], value: kept[1] }] : [];
    });
  }

  keepSource(sourceId: string, source: RemovedSource): void {
    this.#set(`source/${sourceId}`, source);
  }

  takeSource(sourceId: string): RemovedSource | undefined {
    return this.#take(`source/${sourceId}`) as RemovedSource | undefined;
  }

  /** Forgets what has been kept for long enough. With Infinity, that is everything. */
  expire(now: number): void {
    if (now < this.#nextExpiry) return;
    this.#nextExpiry = Number.POSITIVE_INFINITY;
    for (const [key, item] of this.#facts.items) {
      const [expiresAt] = item as Item;
      if (expiresAt <= now) this.#facts.set(key, undefined);
      else this.#nextExpiry = Math.min(this.#nextExpiry, expiresAt);
    }
  }

  #get(key: string): Json | undefined {
    const item = this.#facts.items.get(key) as Item | undefined;
    return item && item[0] > this.#now() ? item[1] : undefined;
  }

  #set(key: string, value: Json | undefined): void {
    if (value === undefined || this.keepMs === 0) {
      this.#facts.set(key, undefined);
      return;
    }
    const expiresAt = this.#now() + this.keepMs;
    this.#facts.set(key, [expiresAt, value]);
    this.#nextExpiry = Math.min(this.#nextExpiry, expiresAt);
  }

  #take(key: string): Json | undefined {
    const value = this.#get(key);
    this.#set(key, undefined);
    return value;
  }
}
