/**
 * Node reads up to 2 MB of each socket in one turn of the event loop. Timers would wait for all of it, and so would the
 * commit, which could be on its way to the disk meanwhile.
 */
const PACKETS_PER_TURN = 128;
/**
 * For the reader that is being served as they run out. What a client sent together is then acknowledged together. Cut in
 * two, it would come back in two parts, and so on until each packet costs both sides a write of its own.
 */
const EXTRA_PACKETS = 128;

export interface Reader {
  pump(): void;
}

/** Shares out the packets of each turn of the event loop. Those who got none come first in the next. */
export class Turns {
  readonly #waiting = new Set<Reader>();
  #taken = 0;
  #served: Reader | undefined;

  /** Whether `reader` may handle a packet now. If not, it is pumped in a later turn. */
  take(reader: Reader): boolean {
    if (this.#taken === 0) setImmediate(this.#begin);
    if (this.#taken >= PACKETS_PER_TURN + (reader === this.#served ? EXTRA_PACKETS : 0)) {
      this.#waiting.add(reader);
      return false;
    }
    this.#taken++;
    this.#served = reader;
    return true;
  }

  readonly #begin = (): void => {
    this.#taken = 0;
    this.#served = undefined;
    for (const reader of this.#waiting) {
      if (this.#taken >= PACKETS_PER_TURN) return;
      this.#waiting.delete(reader);
      reader.pump();
    }
  };
}
