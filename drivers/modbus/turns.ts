/** How long a scan gives way to a bus that is never idle. */
const LONGEST_YIELD_MS = 2000;

/** Runs tasks one at a time, in call order, except that those in the background give way to the others. */
export class Turns {
  readonly #waiting: { begin: () => void; yieldsUntilMs: number }[] = [];
  #isTaken = false;

  async take<Result>(task: () => Promise<Result>, { inBackground = false } = {}): Promise<Result> {
    const yieldsUntilMs = inBackground ? performance.now() + LONGEST_YIELD_MS : 0;
    if (this.#isTaken) await new Promise<void>((begin) => this.#waiting.push({ begin, yieldsUntilMs }));
    this.#isTaken = true;
    try {
      return await task();
    } finally {
      // Not at once, so that whoever has just been answered is in the queue again.
      setImmediate(() => this.#passOn());
    }
  }

  #passOn(): void {
    const nowMs = performance.now();
    const index = this.#waiting.findIndex(({ yieldsUntilMs }) => yieldsUntilMs <= nowMs);
    const [next] = this.#waiting.splice(Math.max(index, 0), 1);
    this.#isTaken = next !== undefined;
    next?.begin();
  }
}
