import { setImmediate as drainMicrotasks } from 'node:timers/promises';

/** True time, and every timer of the simulated box. Nothing else makes anything happen, so a seed replays a run. */
export class Scheduler {
  now = 0;
  #tasks = [];

  /** Stand-ins for the timers that the runtime keeps on real time: stalls, retries and grace periods. */
  globals = {
    setTimeout: (task, delayMs) => this.after(delayMs, task),
    setImmediate: (task) => this.after(0, task),
    clearTimeout: (cancel) => cancel?.(),
  };

  after(delayMs, task) {
    const entry = { due: this.now + delayMs, task };
    this.#tasks.splice(this.#tasks.findLastIndex(({ due }) => due <= entry.due) + 1, 0, entry);
    return () => {
      this.#tasks = this.#tasks.filter((other) => other !== entry);
    };
  }

  sleep(delayMs) {
    return new Promise((resolve) => this.after(delayMs, resolve));
  }

  async run(forMs) {
    const end = this.now + forMs;
    for (await drainMicrotasks(); this.#tasks[0]?.due <= end; await drainMicrotasks()) {
      const { due, task } = this.#tasks.shift();
      this.now = due;
      task();
    }
    this.now = end;
  }

  /** Whatever was waiting never goes on, as in a process that has lost power. */
  abandon() {
    this.#tasks = [];
  }
}

/** Mulberry32. */
export function randomFrom(seed) {
  let state = seed;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  return { chance: (share) => next() < share, pick: (items) => items[Math.floor(next() * items.length)] };
}
