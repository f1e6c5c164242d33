/**
 * Node reads up to 2 MB of each socket in one turn of the event loop. Timers would wait for all of it, and so would the
 * commit, which could be on its way to the disk meanwhile.
 */
const PACKETS_PER_TURN = 128;

export interface Reader {
  pump(): void;
}

/** Shares out the packets of each turn of the event loop. Those who got none come first in the next. */
export class Turns {
  readonly #waiting = new Set<Reader>();
  #left = PACKETS_PER_TURN;

  /** Whether `reader` may handle a packet now. If not, it is pumped in a later turn. */
  take(reader: Reader): boolean {
    if (this.#left === PACKETS_PER_TURN) setImmediate(this.#begin);
    if (this.#left === 0) {
      this.#waiting.add(reader);
      return false;
    }
    this.#left--;
    return true;
  }

  readonly #begin = (): void => {
    this.#left = PACKETS_PER_TURN;
    for (const reader of this.#waiting) {
      if (this.#left === 0) return;
      this.#waiting.delete(reader);
      reader.pump();
    }
  };
}
