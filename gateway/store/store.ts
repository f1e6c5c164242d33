import type { DeliveredResult } from '../../drivers/sdk/index.js';
import type { TimerFact } from '../engine/facts.js';
import type { Entry } from './disk.js';
import type { ChunkRange, SizedChunk, StoredFact } from './layout.js';

export interface Chunk extends ChunkRange {
  results: DeliveredResult[];
}

/** All that one commit changes. */
export interface Batch {
  /** The clock checkpoint, in epoch ms. */
  now: number;
  facts: StoredFact[];
  queued: TimerFact[];
  dequeued: TimerFact[];
  chunks: Chunk[];
  droppedChunks: SizedChunk[];
}

export interface Store {
  /** How many commits it has had in its life. */
  readonly commits: number;
  /** Resolves when a commit is worth trying: at once, unless the last one failed. */
  recover(): Promise<void>;
  /**
   * Writes the batch atomically and syncs it. The caller has one commit in flight at most. If it fails, the
   * store keeps the batch and writes it along with the next. With `isBehind`, it had to wait for the one before, and
   * time is shorter than room.
   */
  commit(batch: Batch, options?: { isBehind: boolean }): Promise<void>;
  /** The results in these committed chunks, leaving out any chunk that is gone or damaged. */
  readChunks(ranges: ChunkRange[]): Promise<DeliveredResult[]>;
  /** Every stored record as of the first read, for a backup. */
  pages(): AsyncIterable<Entry[]>;
  close(): Promise<void>;
}
