// Group commit: one batch is in flight, and whatever happens meanwhile forms the next. All who wait for a batch
// share one promise. A failed commit settles nothing: its waiters stay until a later one has carried its changes.
import { Backoff } from '../../drivers/kit/backoff.js';
import { type Log, messageOf } from '../../drivers/sdk/index.js';
import type { Batch, Store } from '../store/store.js';
import { type Deferred, deferred, Listeners, waitAtMost } from './async.js';
import type { Clock } from './clock.js';

/** The longest that the clock checkpoint goes unwritten. */
export const CHECKPOINT_INTERVAL_MS = 60_000;
/** A commit that takes longer counts as failing. In real time, since the card does not follow an injected clock. */
const STALL_MS = 5000;
const RETRY_MS = { first: 250, longest: 5000 };

export interface BatchMaker {
  /** Takes all that has changed since the last call. */
  takeBatch(): Batch;
  /** Every batch taken so far is on disk. */
  confirm(): void;
}

export class CommitLoop {
  /** Called after each commit, and when the store starts or stops failing. */
  readonly onProgress = new Listeners();
  readonly onHealthChange = new Listeners();
  flushIntervalMs: number;
  readonly #store: Store;
  readonly #maker: BatchMaker;
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #backoff = new Backoff(RETRY_MS.first, RETRY_MS.longest);
  #next: Deferred | undefined;
  /** Set while a commit is scheduled, in flight, or waiting to be retried. */
  #busy = false;
  /** Whether the next commit was asked for while the last was in flight. */
  #isBehind = false;
  #failure: string | undefined;
  #cancelFlush: (() => void) | undefined;
  #cancelCheckpoint: (() => void) | undefined;
  #retry: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(store: Store, maker: BatchMaker, options: { clock: Clock; log: Log; flushIntervalMs: number }) {
    this.#store = store;
    this.#maker = maker;
    this.#clock = options.clock;
    this.#log = options.log;
    this.flushIntervalMs = options.flushIntervalMs;
  }

  /** Why the store is failing, while it is. */
  get failure(): string | undefined {
    return this.#failure;
  }

  /** Resolves once all that has happened so far is on disk. */
  commit(): Promise<void> {
    if (this.#closed) return this.#next?.promise ?? Promise.resolve();
    this.#next ??= deferred();
    if (!this.#busy) {
      this.#busy = true;
      // Not at once: every socket that is ready in this turn of the event loop gets into the batch.
      setImmediate(this.#attempt);
    }
    return this.#next.promise;
  }

  /** Something has changed that may wait for the next commit, or for `flushInterval` at most. */
  commitEventually(): void {
    if (!this.#closed) this.#cancelFlush ??= this.#clock.after(this.flushIntervalMs, this.#flush);
  }

  /** Resolves once all that has happened so far is on disk, or the store is failing. */
  commitOrFail(): Promise<void> {
    const committed = this.commit();
    if (this.#failure !== undefined) return Promise.resolve();
    return new Promise((resolve) => {
      const done = (): void => {
        unsubscribe();
        resolve();
      };
      const unsubscribe = this.onHealthChange.add(done);
      committed.then(done, done);
    });
  }

  /** Makes a last commit if it can, refuses those who still wait, and closes the store. */
  async close(): Promise<void> {
    const committed = this.commit();
    const wasWaitingToRetry = this.#retry !== undefined;
    clearTimeout(this.#retry);
    await (wasWaitingToRetry ? waitAtMost(STALL_MS, Promise.race([committed, this.#attempt()])) : this.commitOrFail());
    this.#closed = true;
    this.#cancelTimers();
    clearTimeout(this.#retry);
    if (this.#failure !== undefined) this.#log.error('stopped with changes that the store could not take');
    this.#next?.reject(new Error(`the gateway stopped while its store was failing: ${this.#failure}`));
    await waitAtMost(STALL_MS, this.#store.close());
  }

  readonly #flush = (): void => void this.commit();

  readonly #attempt = async (): Promise<void> => {
    this.#retry = undefined;
    if (this.#closed) return;
    const stall = setTimeout(() => this.#setFailure(`a commit has hung for over ${STALL_MS / 1000} s`), STALL_MS);
    let waiters: Deferred | undefined;
    try {
      await this.#store.recover();
      [waiters, this.#next] = [this.#next, undefined];
      this.#cancelTimers();
      await this.#store.commit(this.#maker.takeBatch(), { isBehind: this.#isBehind });
    } catch (error) {
      this.#retryLater(waiters, error);
      return;
    } finally {
      clearTimeout(stall);
    }
    this.#maker.confirm();
    this.#backoff.reset();
    this.#setFailure(undefined);
    waiters?.resolve();
    this.onProgress.call();
    this.#busy = false;
    this.#isBehind = this.#next !== undefined;
    if (this.#isBehind) void this.commit();
    else if (!this.#closed) this.#cancelCheckpoint = this.#clock.after(CHECKPOINT_INTERVAL_MS, this.#flush);
  };

  #retryLater(waiters: Deferred | undefined, error: unknown): void {
    this.#next ??= deferred();
    if (waiters) this.#next.promise.then(waiters.resolve, waiters.reject);
    this.#setFailure(messageOf(error));
    if (this.#closed) this.#next.reject(error);
    else this.#retry = setTimeout(this.#attempt, this.#backoff.nextMs());
  }

  #cancelTimers(): void {
    this.#cancelFlush?.();
    this.#cancelCheckpoint?.();
    this.#cancelFlush = undefined;
  }

  #setFailure(failure: string | undefined): void {
    const changed = (failure === undefined) !== (this.#failure === undefined);
    this.#failure = failure;
    if (!changed) return;
    if (failure === undefined) this.#log.info('the store works again');
    else this.#log.error(`the store is failing, so nothing is acknowledged until it recovers: ${failure}`);
    this.onHealthChange.call();
    this.onProgress.call();
  }
}
