import { performance } from 'node:perf_hooks';
import { promisify } from 'node:util';

/** Short, since the gateway's start waits to hear whether the clock is synchronised. */
const ASK_LIMIT_MS = 3000;

/** The only source of time. Tests, the demo and the simulator hand in their own. */
export interface Clock {
  /** Epoch ms. It may be wrong, and may be stepped either way. */
  wallMs(): number;
  /** From any origin. It is never stepped. */
  monotonicMs(): number;
  /** Runs `task` once, after a delay on the monotonic clock. The returned function cancels it. */
  after(delayMs: number, task: () => void): () => void;
  /** Optional: whether the system keeps the wall clock right, as by NTP. Undefined if it cannot tell. */
  isSynchronised?(): Promise<boolean | undefined>;
}

export const systemClock: Clock = {
  wallMs: () => Date.now(),
  monotonicMs: () => performance.now(),
  after(delayMs, task) {
    const timer = setTimeout(task, delayMs);
    return () => clearTimeout(timer);
  },
  // The kernel knows too, but the service's unit forbids `adjtimex`.
  async isSynchronised() {
    const run = promisify((await import('node:child_process')).execFile);
    return run('timedatectl', ['show', '--value', '--property=NTPSynchronized'], { timeout: ASK_LIMIT_MS }).then(
      ({ stdout }) => stdout.trim() === 'yes',
      // A command that timed out, as at a boot, may answer next time.
      (error: { killed?: boolean }) => (error.killed ? false : undefined),
    );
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

  /** How long it is until the next task is due. */
  get untilNextMs(): number {
    return [...this.#tasks].reduce((soonest, { dueMs }) => Math.min(soonest, dueMs), Infinity) - this.#elapsedMs;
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
