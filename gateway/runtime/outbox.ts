// One query's results, on their way to its reactions. By sequence: floor <= committed <= taken <= head. Results
// up to `floor` are gone, those up to `taken` are in the store's chunks, and the newest are also in RAM.
import type { DeliveredResult } from '../../drivers/sdk/index.js';
import type { ChunkRange } from '../store/layout.js';
import type { Chunk, Store } from '../store/store.js';

export const DEFAULT_CAPACITY = 1000;
const RESULTS_PER_CHUNK = 100;
const CHUNKS_PER_READ = 100;
/** How many results that are on disk stay in RAM, for reactions that are nearly caught up. */
const RECENT_RESULTS = 1000;

export interface OutboxChanges {
  chunks: Chunk[];
  dropped: ChunkRange[];
}

export class Outbox {
  readonly queryId: string;
  capacity = DEFAULT_CAPACITY;
  readonly #store: Store;
  readonly #chunks: ChunkRange[];
  /** Without holes, and ending at `head`. */
  #recent: DeliveredResult[] = [];
  #floor = 0;
  #committed: number;
  #taken: number;
  #head: number;

  constructor(queryId: string, store: Store, head = 0, chunks: ChunkRange[] = []) {
    this.queryId = queryId;
    this.#store = store;
    this.#chunks = chunks;
    this.#committed = this.#taken = this.#head = head;
  }

  get head(): number {
    return this.#head;
  }

  get committed(): number {
    return this.#committed;
  }

  /** How many results no batch has taken yet. */
  get untaken(): number {
    return this.#head - this.#taken;
  }

  append(result: DeliveredResult): void {
    this.#recent.push(result);
    this.#head = result.sequence;
  }

  /** Keeps RAM bounded while the store takes nothing, at the price of a gap. */
  shed(): void {
    const limit = Math.max(this.capacity, RECENT_RESULTS);
    if (this.#recent.length < limit + RECENT_RESULTS) return;
    this.#recent = this.#recent.slice(-limit);
    this.#floor = Math.max(this.#floor, this.#head - limit);
  }

  /**
   * Takes what the next commit must write and may delete. `needed` is the oldest checkpoint of any reaction.
   * A burst past the capacity stays whole until the commit after, so that a reaction that keeps up gets it all.
   */
  take(needed: number): OutboxChanges {
    this.#floor = Math.max(this.#floor, needed, Math.min(this.#head - this.capacity, this.#committed));
    const kept = this.#chunks.findIndex(({ last }) => last > this.#floor);
    const dropped = this.#chunks.splice(0, kept < 0 ? this.#chunks.length : kept);

    const chunks: Chunk[] = [];
    for (let first = Math.max(this.#taken, this.#floor) + 1; first <= this.#head; first += RESULTS_PER_CHUNK) {
      const range = { queryId: this.queryId, first, last: Math.min(first + RESULTS_PER_CHUNK - 1, this.#head) };
      this.#chunks.push(range);
      chunks.push({ ...range, results: this.#inRam(first - 1, range.last) });
    }
    this.#recent = this.#inRam(Math.max(this.#floor, this.#committed - RECENT_RESULTS), this.#head);
    this.#taken = this.#head;
    return { chunks, dropped };
  }

  confirm(): void {
    this.#committed = this.#taken;
  }

  /** Forgets everything, and returns the chunks to delete. */
  discard(): ChunkRange[] {
    return this.#chunks.splice(0);
  }

  /**
   * The oldest results that are kept after `after`, up to `upTo`, in order. Where results were trimmed or damaged
   * their sequences have holes, and none at all means that all up to `upTo` are gone.
   */
  async read(after: number, upTo: number): Promise<DeliveredResult[]> {
    let from = Math.max(after, this.#floor);
    while (from < Math.min(upTo, this.#head - this.#recent.length)) {
      const start = this.#chunks.findIndex(({ last }) => last > from);
      const ranges = start < 0 ? [] : this.#chunks.slice(start, start + CHUNKS_PER_READ);
      const page = ranges.filter(
        ({ first }, index) => first <= upTo && (index === 0 || first <= from + RECENT_RESULTS),
      );
      const last = page.at(-1)?.last;
      if (last === undefined) break;
      const results = (await this.#store.readChunks(page)).filter(
        ({ sequence }) => sequence > from && sequence <= upTo,
      );
      if (results.length > 0) return results;
      from = Math.max(last, this.#floor);
    }
    return this.#inRam(from, upTo);
  }

  #inRam(after: number, upTo: number): DeliveredResult[] {
    const before = this.#head - this.#recent.length;
    return this.#recent.slice(Math.max(after - before, 0), Math.max(upTo - before, 0));
  }
}
