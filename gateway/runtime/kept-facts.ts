import type { Json } from '../engine/facts.js';
import type { FactTable } from '../store/fact-table.js';
import type { KeptKind, StoredFact } from '../store/layout.js';

/** The facts of one kind, all in RAM. Changes go into the next commit, and cause none by themselves. */
export class KeptFacts {
  readonly #kind: KeptKind;
  readonly #items: Map<string, Json>;
  #changed = new Set<string>();

  constructor(kind: KeptKind, stored: FactTable) {
    this.#kind = kind;
    this.#items = new Map(stored.of(kind));
  }

  get items(): ReadonlyMap<string, Json> {
    return this.#items;
  }

  /** Undefined removes it. */
  set(key: string, value: Json | undefined): void {
    if (value === this.#items.get(key)) return;
    if (value === undefined) this.#items.delete(key);
    else this.#items.set(key, value);
    this.#changed.add(key);
  }

  takeChanges(): StoredFact[] {
    const facts = Array.from(this.#changed, (key) => ({ kind: this.#kind, key, value: this.#items.get(key) }));
    if (facts.length > 0) this.#changed = new Set();
    return facts;
  }
}
