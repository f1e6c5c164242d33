/** Work that runs when asked, never twice at once, and again if it was asked for meanwhile. */
export class Chore {
  readonly #work: () => Promise<void>;
  readonly #onError: (error: unknown) => void;
  #running: Promise<void> | undefined;
  #isWanted = false;

  constructor(work: () => Promise<void>, onError: (error: unknown) => void) {
    this.#work = work;
    this.#onError = onError;
  }

  /** Resolves once a run that began after this call has ended, well or not. */
  run(): Promise<void> {
    this.#isWanted = true;
    this.#running ??= this.#keepUp();
    return this.#running;
  }

  async #keepUp(): Promise<void> {
    while (this.#isWanted) {
      this.#isWanted = false;
      await this.#work().catch(this.#onError);
    }
    this.#running = undefined;
  }
}
