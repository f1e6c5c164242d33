import type { DeliveredResult } from '../../drivers/sdk/index.js';
import { type ChunkRange, chunkKey } from './layout.js';
import type { Batch, Store } from './store.js';

/** For a gateway with no data directory. It holds the outboxes, since nothing else is read back while running. */
export class MemoryStore implements Store {
  commits = 0;
  readonly #chunks = new Map<string, DeliveredResult[]>();

  async recover(): Promise<void> {}

  async commit({ chunks, droppedChunks }: Batch): Promise<void> {
    for (const range of droppedChunks) this.#chunks.delete(chunkKey(range));
    for (const chunk of chunks) this.#chunks.set(chunkKey(chunk), chunk.results);
    this.commits++;
  }

  async readChunks(ranges: ChunkRange[]): Promise<DeliveredResult[]> {
    return ranges.flatMap((range) => this.#chunks.get(chunkKey(range)) ?? []);
  }

  pages(): never {
    throw new Error('a gateway without a data directory has nothing to back up');
  }

  async close(): Promise<void> {}
}
