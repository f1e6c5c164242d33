import type { DriverClock } from '../../drivers/sdk/index.js';

export interface Deferred<T = void> {
  promise: Promise<T>;
  resolve(value: T): void;
  reject(error: unknown): void;
}

export function deferred<T = void>(): Deferred<T> {
  const settlers = {} as Omit<Deferred<T>, 'promise'>;
  const promise = new Promise<T>((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  // It may be rejected with nobody waiting.
  promise.catch(() => {});
  return { promise, ...settlers };
}

/** Resolves when `subscribe`'s callback is called or `signal` is aborted, and leaves no listener behind. */
export function until(subscribe: (done: () => void) => () => void, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    const done = (): void => {
      unsubscribe();
      signal.removeEventListener('abort', done);
      resolve();
    };
    const unsubscribe = subscribe(done);
    signal.addEventListener('abort', done);
  });
}

export function sleep(clock: Pick<DriverClock, 'after'>, delayMs: number, signal: AbortSignal): Promise<void> {
  return until((done) => clock.after(delayMs, done), signal);
}

/** Lets the event loop serve its sockets and timers. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

/** Waits for work that may never end, such as a driver's or a dying card's, for at most `limitMs` of real time. */
export async function waitAtMost(limitMs: number, work: Promise<unknown>): Promise<void> {
  const limit = deferred();
  const timer = setTimeout(limit.resolve, limitMs);
  await Promise.race([work, limit.promise]).finally(() => clearTimeout(timer));
}

export class Listeners<Args extends unknown[] = []> {
  readonly #listeners = new Set<(...args: Args) => void>();

  /** The returned function removes it. */
  readonly add = (listener: (...args: Args) => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  call(...args: Args): void {
    for (const listener of this.#listeners) listener(...args);
  }
}

/** A reading needs several turns of the event loop on its way to a person, and waits this long at each. */
const SLICE_MS = 2;
/** Long enough for that whole way, with its sync. */
const LONGEST_REST_MS = 50;

/** After work that was no slice, whatever it has held up gets as long again, and so meets only one such step. */
function restAfter(startMs: number): Promise<void> {
  const tookMs = performance.now() - startMs;
  if (tookMs < 5 * SLICE_MS) return nextTurn();
  return new Promise((resolve) => setTimeout(resolve, Math.min(tookMs, LONGEST_REST_MS)));
}

/** For one step of long work that cannot be sliced. Whatever is waiting gets a turn before it, and time after it. */
export async function inTurnOfItsOwn<Result>(step: () => Result): Promise<Result> {
  await nextTurn();
  const startMs = performance.now();
  const result = step();
  await restAfter(startMs);
  return result;
}

/** Does long work a slice at a time, with a turn of the event loop between slices. What it reads may change meanwhile. */
export async function inSlices<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  let startMs = performance.now();
  for (const item of items) {
    visit(item);
    if (performance.now() < startMs + SLICE_MS) continue;
    await restAfter(startMs);
    startMs = performance.now();
  }
}

export async function mapInSlices<Item, Result>(items: Iterable<Item>, map: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  await inSlices(items, (item) => results.push(map(item)));
  return results;
}
