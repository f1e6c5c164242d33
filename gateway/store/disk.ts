import { ClassicLevel } from 'classic-level';
import { Level } from 'level';
import { isLocked } from './faults.js';
import { mendTables } from './tables.js';

export type Write = { type: 'put'; key: string; value: string } | { type: 'del'; key: string };
export type Entry = [key: string, value: string];

/** The keys from `gte` up to, but not including, `lt`. */
export interface KeyRange {
  gte: string;
  lt: string;
}

export type Scan = Partial<KeyRange> & { reverse?: boolean; limit?: number };

/** Ordered text records that are written atomically. It is all that the store asks of LevelDB. */
export interface Disk {
  /** Opens it anew, which is the only way to go on safely after a failed write. */
  open(): Promise<void>;
  close(): Promise<void>;
  /** Every record, in key order, a page at a time. */
  pages(): AsyncIterable<Entry[]>;
  getMany(keys: string[]): Promise<(string | undefined)[]>;
  /** Resolves once all of it is synced. */
  write(writes: Write[]): Promise<void>;
}

/** The store is read once, at start, so a cache would only cost memory; so would many mapped tables. */
const TUNING = { cacheSize: 256 * 1024, maxOpenFiles: 80 };
const PAGE = { records: 1000, bytes: 256 * 1024 };

export class LevelDisk implements Disk {
  readonly #folder: string;
  readonly #create: boolean;
  #level: Level | undefined;

  /** Without `create`, a lost CURRENT file fails the open. With it, LevelDB would start empty and delete the tables. */
  constructor(folder: string, { create = false } = {}) {
    this.#folder = folder;
    this.#create = create;
  }

  async open(): Promise<void> {
    await this.close();
    const level = new Level(this.#folder, { ...TUNING, createIfMissing: this.#create });
    // The reason is in the cause; the error itself only says that the open failed.
    await level.open().catch((error: Error) => Promise.reject(error.cause ?? error));
    this.#level = level;
  }

  async close(): Promise<void> {
    const level = this.#level;
    this.#level = undefined;
    await level?.close();
  }

  /** Throws if another process has it open. LevelDB takes the lock before it finds that it must not exist. */
  async checkUnlocked(): Promise<void> {
    const probe = new Level(this.#folder, { createIfMissing: false, errorIfExists: true });
    await probe.open().catch(({ cause }: Error) => (isLocked(cause) ? Promise.reject(cause) : undefined));
  }

  /** Rebuilds LevelDB's own bookkeeping from the tables and logs that can still be read, and opens the result. */
  async repair(): Promise<void> {
    await this.close();
    await mendTables(this.#folder);
    await ClassicLevel.repair(this.#folder);
    await this.open();
  }

  async *pages(scan: Scan = {}): AsyncIterable<Entry[]> {
    const iterator = this.#opened().iterator({ ...scan, highWaterMarkBytes: PAGE.bytes });
    try {
      for (let page = await iterator.nextv(PAGE.records); page.length > 0; page = await iterator.nextv(PAGE.records)) {
        yield page;
      }
    } finally {
      await iterator.close();
    }
  }

  getMany(keys: string[]): Promise<(string | undefined)[]> {
    return this.#opened().getMany(keys);
  }

  /** Chained, since the array form copies its options into each operation, at five times the cost. */
  async write(writes: Write[]): Promise<void> {
    const batch = this.#opened().batch();
    for (const write of writes) {
      if (write.type === 'put') batch.put(write.key, write.value);
      else batch.del(write.key);
    }
    await batch.write({ sync: true });
  }

  /** Gives the room of deleted records back to the disk. */
  compact({ gte, lt }: KeyRange): Promise<void> {
    // On Node a Level is a ClassicLevel, though its declarations do not say so.
    return (this.#opened() as ClassicLevel).compactRange(gte, lt);
  }

  #opened(): Level {
    if (!this.#level) throw new Error('the store is not open');
    return this.#level;
  }
}
