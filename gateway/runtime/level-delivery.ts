import type { LevelReactionBase } from '../../drivers/sdk/index.js';
import type { Delivery } from './delivery.js';
import type { Ledger } from './ledger.js';

/** Tells a level reaction whether any of its queries has a row: once at its start, and then at each change. */
export class LevelDelivery implements Delivery {
  readonly #reaction: LevelReactionBase;
  readonly #ledger: Ledger;
  #level: boolean | undefined;

  constructor(reaction: LevelReactionBase, ledger: Ledger) {
    this.#reaction = reaction;
    this.#ledger = ledger;
  }

  async step(): Promise<boolean> {
    const level = this.#reaction.queries.some((queryId) => this.#ledger.hasRows(queryId));
    if (level === this.#level) return false;
    // After a call that fails, nobody knows what the output shows.
    this.#level = undefined;
    await this.#reaction.setLevel(level);
    this.#level = level;
    return true;
  }
}
