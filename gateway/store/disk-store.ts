// `level` costs far more per record than per byte, and the same few facts change in every commit. So a commit
// puts all its facts into one numbered record of the commit log, and now and then a commit folds that log: it writes
// each fact's latest value under its own key, and deletes the older commits. Timers and outbox chunks are
// written once and deleted once, so they go straight under their own keys, in the same atomic batch.
import type { DeliveredResult } from '../../drivers/sdk/index.js';
import { checksumOf, seal, unseal } from './checksum.js';
import { type CommitHead, decodeCommit, encodeCommit, encodeFacts } from './commit-record.js';
import type { Contents } from './contents.js';
import type { Disk, Entry, Write } from './disk.js';
import type { FactTable } from './fact-table.js';
import { FORMATS } from './formats.js';
import { type ChunkRange, chunkKey, commitKey, decodeChunk, encodeChunk, factKey, timerKey } from './layout.js';
import type { Batch, Store } from './store.js';

/**
 * The commit log is folded past any of these. They bound its memory, the pause that a fold takes, and what a start reads.
 * The readings of a thousand freezers keep changing some 6,000 facts, which would be folded over and over under a lower bound.
 */
const FOLD_AFTER = { commits: 250, facts: 8000, characters: 12_000_000 };
/** A record is read before it is deleted, for the digest, and one commit may delete a whole backlog. */
const DROPPED_BYTES_PER_READ = 1024 * 1024;

type Position = Pick<CommitHead, 'number' | 'base' | 'digest'>;

export class DiskStore implements Store {
  readonly #disk: Disk;
  readonly #onClose: () => void;
  readonly #unfolded: FactTable;
  /** Records that are still to be written, by key; undefined deletes. They outlive a failed commit. */
  #unwritten = new Map<string, string | undefined>();
  /** The size of each chunk that `#unwritten` deletes, by key. */
  readonly #droppedBytes = new Map<string, number>();
  #position: Position;
  #logCharacters = 0;
  #poisoned: boolean;
  #mustFold: boolean;

  /** `isOpen` is false for a disk that could be read only through a copy. */
  constructor(disk: Disk, { last, unfolded }: Contents, { isOpen = true, onClose = (): void => {} } = {}) {
    this.#disk = disk;
    this.#onClose = onClose;
    this.#unfolded = unfolded;
    this.#position = { number: last?.number ?? 0, base: last?.base ?? 1, digest: last?.digest ?? 0 };
    this.#poisoned = !isOpen;
    // What a migration has changed is in no commit record.
    this.#mustFold = last !== undefined && last.format < FORMATS.store;
  }

  get commits(): number {
    return this.#position.number;
  }

  /** After a failed write LevelDB accepts more, and loses them all at the next open. Only a new handle is safe. */
  async recover(): Promise<void> {
    if (!this.#poisoned) return;
    await this.#disk.open();
    // A write that reported failure may have landed all the same.
    const key = commitKey(this.#position.number + 1);
    const [sealed] = await this.#disk.getMany([key]);
    const landed = sealed && unseal(key, sealed);
    if (landed) this.#position = decodeCommit(landed);
    this.#poisoned = false;
  }

  async commit(batch: Batch, { isBehind } = { isBehind: false }): Promise<void> {
    for (const { kind, key, value } of batch.facts) this.#unfolded.set(kind, key, value);
    for (const timer of batch.dequeued) this.#unwritten.set(timerKey(timer), undefined);
    for (const timer of batch.queued) this.#unwritten.set(timerKey(timer), JSON.stringify(timer.due));
    for (const chunk of batch.droppedChunks) {
      this.#unwritten.set(chunkKey(chunk), undefined);
      this.#droppedBytes.set(chunkKey(chunk), chunk.bytes);
    }
    for (const chunk of batch.chunks) this.#unwritten.set(chunkKey(chunk), encodeChunk(chunk.results));
    try {
      await this.recover();
      await this.#write(batch, isBehind);
    } catch (error) {
      // The facts of this batch are in no commit record, but a fold writes them.
      this.#mustFold = true;
      this.#poisoned = true;
      throw error;
    }
  }

  async readChunks(ranges: ChunkRange[]): Promise<DeliveredResult[]> {
    const values = await this.#disk.getMany(ranges.map(chunkKey));
    return ranges.flatMap((range, index) => {
      const sealed = values[index];
      const text = sealed && unseal(chunkKey(range), sealed);
      return text ? decodeChunk(range, text) : [];
    });
  }

  pages(): AsyncIterable<Entry[]> {
    return this.#disk.pages();
  }

  close(): Promise<void> {
    return this.#disk.close().finally(this.#onClose);
  }

  async #write({ now, facts }: Batch, isBehind: boolean): Promise<void> {
    const number = this.#position.number + 1;
    const folds = this.#isFoldDue();
    const writes: Write[] = [];
    if (folds) {
      for (const { kind, key, value } of this.#unfolded) this.#unwritten.set(factKey(kind, key), JSON.stringify(value));
      for (let old = this.#position.base; old < number; old++) writes.push({ type: 'del', key: commitKey(old) });
    }
    const position = { number, base: folds ? number : this.#position.base, digest: await this.#addUnwritten(writes) };
    const text = encodeFacts(folds ? [] : facts);
    const record = encodeCommit({ format: FORMATS.store, ...position, now }, text, { compresses: !isBehind });
    writes.push({ type: 'put', key: commitKey(number), value: seal(commitKey(number), record) });

    await this.#disk.write(writes);

    this.#position = position;
    this.#unwritten = new Map();
    this.#droppedBytes.clear();
    this.#mustFold = false;
    this.#logCharacters = folds ? 0 : this.#logCharacters + text.length;
    if (folds) this.#unfolded.clear();
  }

  #isFoldDue(): boolean {
    return (
      this.#mustFold ||
      this.#position.number - this.#position.base >= FOLD_AFTER.commits ||
      this.#unfolded.size > FOLD_AFTER.facts ||
      this.#logCharacters > FOLD_AFTER.characters
    );
  }

  /** Appends the unwritten records to `writes`, and returns the digest that the store will then have. */
  async #addUnwritten(writes: Write[]): Promise<number> {
    let { digest } = this.#position;
    for (const keys of this.#unwrittenKeys()) {
      for (const replaced of await this.#disk.getMany(keys)) digest = (digest - checksumOf(replaced)) >>> 0;
    }
    for (const [key, text] of this.#unwritten) {
      const value = text === undefined ? undefined : seal(key, text);
      digest = (digest + checksumOf(value)) >>> 0;
      writes.push(value === undefined ? { type: 'del', key } : { type: 'put', key, value });
    }
    return digest;
  }

  /** In groups whose stored records can be read at once. */
  *#unwrittenKeys(): Iterable<string[]> {
    let keys: string[] = [];
    let bytes = 0;
    for (const key of this.#unwritten.keys()) {
      keys.push(key);
      bytes += this.#droppedBytes.get(key) ?? 0;
      if (bytes < DROPPED_BYTES_PER_READ) continue;
      yield keys;
      [keys, bytes] = [[], 0];
    }
    if (keys.length > 0) yield keys;
  }
}
