import type { PendingFacts } from '../pending-facts.js';

/** The last instant that a Date can hold. Nothing is queued for later. */
const END_OF_TIME = 8.64e15;

export abstract class Timer {
  /** When it really ends, after `catchUp`. Infinity while it is not running. */
  due = Infinity;
  /** Where its entry is in the heap, if it has one. */
  heapIndex = -1;

  abstract get key(): string;

  /** May make `due` later. */
  abstract catchUp(): void;
}

/**
 * The future queue: a four-way heap that mirrors the stored one entry for entry. A timer that is put off keeps its
 * entry, and is queued again only when that comes up. So a heartbeat costs one write for each period of its timeout,
 * however often it beats.
 */
export class FutureQueue<T extends Timer> {
  readonly #timers: T[] = [];
  /** The time of each entry, which is never later than its timer's `due`. Side by side, they are quick to sift. */
  readonly #times: number[] = [];
  readonly #pending: PendingFacts | undefined;

  constructor(pending: PendingFacts | undefined) {
    this.#pending = pending;
  }

  /** Infinity if there is none. */
  get nextEntry(): number {
    return this.#timeAt(0);
  }

  /** Takes a stored entry. Its real end is unknown until `set` gives it. */
  load(timer: T, time: number): void {
    timer.due = time;
    this.#place(timer);
  }

  /** Starts, moves or, with Infinity, cancels a timer. */
  set(timer: T, wanted: number): void {
    const due = wanted > END_OF_TIME ? Infinity : wanted;
    const isPostponed = due === timer.due || (due > timer.due && due !== Infinity);
    timer.due = due;
    if (isPostponed) return;
    if (this.#pending) this.#pending.mustSync = true;
    if (due === Infinity || due < this.#timeAt(timer.heapIndex)) this.#requeue(timer);
  }

  /** Takes the head entry. Returns its timer if that has ended, and otherwise queues it for when it will. */
  pop(): T | undefined {
    const timer = this.#timers[0] as T;
    timer.catchUp();
    const hasEnded = timer.due === this.nextEntry;
    if (hasEnded) timer.due = Infinity;
    this.#requeue(timer);
    return hasEnded ? timer : undefined;
  }

  #timeAt(index: number): number {
    return index >= 0 && index < this.#times.length ? (this.#times[index] as number) : Infinity;
  }

  #requeue(timer: T): void {
    this.#pending?.moveTimer(timer.key, finite(this.#timeAt(timer.heapIndex)), finite(timer.due));
    this.#place(timer);
  }

  /** Makes a timer's entry agree with its `due`. */
  #place(timer: T): void {
    if (timer.due !== Infinity) {
      this.#sift(timer, timer.due, timer.heapIndex < 0 ? this.#timers.length : timer.heapIndex);
      return;
    }
    const [last, time] = [this.#timers.pop() as T, this.#times.pop() as number];
    if (last !== timer) this.#sift(last, time, timer.heapIndex);
    timer.heapIndex = -1;
  }

  /** Moves the gap at `start` up or down to where the entry belongs, and puts it there. */
  #sift(timer: T, time: number, start: number): void {
    let gap = start;
    for (;;) {
      let next = (gap - 1) >> 2;
      if (gap === 0 || this.#timeAt(next) <= time) {
        next = 4 * gap + 1;
        for (let child = next + 1; child <= 4 * gap + 4; child++)
          if (this.#timeAt(child) < this.#timeAt(next)) next = child;
        if (this.#timeAt(next) >= time) break;
      }
      this.#write(gap, this.#timers[next] as T, this.#timeAt(next));
      gap = next;
    }
    this.#write(gap, timer, time);
  }

  #write(index: number, timer: T, time: number): void {
    this.#timers[index] = timer;
    this.#times[index] = time;
    timer.heapIndex = index;
  }
}

const finite = (time: number): number | undefined => (time === Infinity ? undefined : time);
