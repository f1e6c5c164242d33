/** The only source of time. Tests, the demo and the simulator hand in their own. */
export interface Clock {
  /** Epoch ms. It may be wrong, and may be stepped either way. */
  wallMs(): number;
  /** From any origin. It is never stepped. */
  monotonicMs(): number;
  /** Runs `task` once, after a delay on the monotonic clock. The returned function cancels it. */
  after(delayMs: number, task: () => void): () => void;
}

export const systemClock: Clock = {
  wallMs: () => Date.now(),
  monotonicMs: () => performance.now(),
  after(delayMs, task) {
    const timer = setTimeout(task, delayMs);
    return () => clearTimeout(timer);
  },
};

/** A clock that stands still until it is told to move. */
export class ManualClock implements Clock {
  readonly #tasks = new Set<{ dueMs: number; task: () => void }>();
  #wallOffsetMs: number;
  #elapsedMs = 0;

  constructor(wallMs: number) {
    this.#wallOffsetMs = wallMs;
  }

  wallMs(): number {
    return this.#wallOffsetMs + this.#elapsedMs;
  }

  monotonicMs(): number {
    return this.#elapsedMs;
  }

  after(delayMs: number, task: () => void): () => void {
    const entry = { dueMs: this.#elapsedMs + delayMs, task };
    this.#tasks.add(entry);
    return () => this.#tasks.delete(entry);
  }

  /** Jumps ahead, then runs the tasks that fell due on the way, in due order. */
  advance(byMs: number): void {
    this.#elapsedMs += byMs;
    const due = [...this.#tasks].filter(({ dueMs }) => dueMs <= this.#elapsedMs).sort((a, b) => a.dueMs - b.dueMs);
    for (const entry of due) if (this.#tasks.delete(entry)) entry.task();
  }

  /** Sets the wall clock alone forward or back, as NTP does. */
  step(byMs: number): void {
    this.#wallOffsetMs += byMs;
  }
}
