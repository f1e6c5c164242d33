import type { Journal } from '../journal.js';

/** The last instant that a Date can hold. Nothing is queued for later. */
const END_OF_TIME = 8.64e15;

export abstract class Timer {
  /** When it really ends. Infinity while it is not running. */
  due = Infinity;
  /** The time of its queue entry, which is never later than `due`. */
  queuedFor = Infinity;
  heapIndex = -1;

  abstract get key(): string;
}

/**
 * The future queue: a binary heap that mirrors the stored one entry for entry. A timer that is put off keeps its
 * entry, and is queued again only when that comes up. So a heartbeat costs one write for each period of its timeout,
 * however often it beats.
 */
export class FutureQueue<T extends Timer> {
  private readonly heap: T[] = [];

  constructor(private readonly journal: Journal | undefined) {}

  /** Infinity if there is none. */
  get nextEntry(): number {
    return this.heap[0]?.queuedFor ?? Infinity;
  }

  /** Takes a stored entry. Its real end is unknown until `set` gives it. */
  load(timer: T, queuedFor: number): void {
    timer.due = queuedFor;
    this.place(timer, queuedFor);
  }

  /** Starts, moves or, with Infinity, cancels a timer. */
  set(timer: T, wanted: number): void {
    const due = wanted > END_OF_TIME ? Infinity : wanted;
    if (due === timer.due) return;
    if (this.journal && (due < timer.due || due === Infinity)) this.journal.mustSync = true;
    timer.due = due;
    if (due < timer.queuedFor || due === Infinity) this.requeue(timer);
  }

  /** Takes the head entry. Returns its timer if that has ended, and otherwise queues it for when it will. */
  pop(): T | undefined {
    const timer = this.heap[0] as T;
    const hasEnded = timer.due === timer.queuedFor;
    if (hasEnded) timer.due = Infinity;
    this.requeue(timer);
    return hasEnded ? timer : undefined;
  }

  private requeue(timer: T): void {
    this.journal?.moveTimer(timer.key, finite(timer.queuedFor), finite(timer.due));
    this.place(timer, timer.due);
  }

  private place(timer: T, queuedFor: number): void {
    timer.queuedFor = queuedFor;
    if (queuedFor !== Infinity) {
      this.settle(timer, timer.heapIndex < 0 ? this.heap.push(timer) - 1 : timer.heapIndex);
      return;
    }
    const last = this.heap.pop() as T;
    if (last !== timer) this.settle(last, timer.heapIndex);
    timer.heapIndex = -1;
  }

  /** Puts a timer at `start`, then sifts it up or down to where it belongs. */
  private settle(timer: T, start: number): void {
    const { heap } = this;
    let index = start;
    for (;;) {
      let next = (index - 1) >> 1;
      if (index === 0 || (heap[next] as T).queuedFor <= timer.queuedFor) {
        next = 2 * index + 1;
        if (next + 1 < heap.length && (heap[next + 1] as T).queuedFor < (heap[next] as T).queuedFor) next++;
        if (next >= heap.length || (heap[next] as T).queuedFor >= timer.queuedFor) break;
      }
      const other = heap[next] as T;
      heap[index] = other;
      heap[next] = timer;
      other.heapIndex = index;
      index = next;
    }
    heap[index] = timer;
    timer.heapIndex = index;
  }
}

const finite = (time: number): number | undefined => (time === Infinity ? undefined : time);
