import type { DeliveredResult } from '../../drivers/sdk/index.js';
import type { Cursor, Notice } from './cursors.js';
import type { Ledger } from './ledger.js';
import { newOrigin } from './outboxes.js';

/** One reaction's place in one query's results. */
export class Subscription {
  readonly queryId: string;
  readonly #reactionId: string;
  readonly #ledger: Ledger;
  /** Results that were read and not yet delivered, from `#index` on. The outbox's trimming cannot take them. */
  #inHand: DeliveredResult[] = [];
  #index = 0;

  constructor(queryId: string, reactionId: string, ledger: Ledger) {
    this.queryId = queryId;
    this.#reactionId = reactionId;
    this.#ledger = ledger;
  }

  get isNew(): boolean {
    return this.#ledger.outboxes.cursors.get(this.queryId, this.#reactionId) === undefined;
  }

  get cursor(): Cursor {
    return this.#ledger.outboxes.cursors.get(this.queryId, this.#reactionId) ?? { sequence: 0 };
  }

  get backlog(): number {
    return this.#ledger.outboxes.get(this.queryId).head - this.cursor.sequence;
  }

  /** The last sequence that may go out now. */
  released(takesUncommitted: boolean): number {
    const outbox = this.#ledger.outboxes.get(this.queryId);
    return takesUncommitted && this.#ledger.commits.failure !== undefined ? outbox.head : outbox.committed;
  }

  /** Reads on if nothing is in hand. Returns how many results after the checkpoint are gone for good. */
  async refill(upTo: number): Promise<number> {
    const { sequence } = this.cursor;
    if (this.#index === this.#inHand.length) {
      if (upTo <= sequence) return 0;
      const results = await this.#ledger.outboxes.get(this.queryId).read(sequence, upTo);
      [this.#inHand, this.#index] = [results, 0];
    }
    return (this.#inHand[this.#index]?.sequence ?? upTo + 1) - sequence - 1;
  }

  /** The result `ahead` places after the next one, if it is in hand with no hole before it. */
  peek(ahead: number): DeliveredResult | undefined {
    const result = this.#inHand[this.#index + ahead];
    return result?.sequence === this.cursor.sequence + 1 + ahead ? result : undefined;
  }

  /** Checkpoints the next `count` results, and any notice. */
  advance(count: number): void {
    this.#index += count;
    if (this.#index === this.#inHand.length) this.release();
    this.#setCursor({ sequence: this.cursor.sequence + count });
  }

  release(): void {
    [this.#inHand, this.#index] = [[], 0];
  }

  /** Starts with the first result that is not in the outbox yet. */
  startFromNow(): void {
    this.#setCursor({ sequence: this.#ledger.outboxes.get(this.queryId).head });
  }

  startFromSnapshot(isReset: boolean): void {
    const { sequence, rows } = this.#ledger.engine.snapshot(this.queryId);
    this.#resume(sequence, { isReset, rows, lost: isReset ? sequence - this.cursor.sequence : 0 });
  }

  skip(lost: number): void {
    this.#resume(this.cursor.sequence + lost, { isReset: true, lost });
  }

  #resume(sequence: number, notice: Omit<Notice, 'origin' | 'timestamp'>): void {
    const timestamp = new Date(this.#ledger.engine.now).toISOString();
    // Results in hand that lie past a skipped gap are still good.
    if (this.#inHand[this.#index]?.sequence !== sequence + 1) this.release();
    this.#setCursor({ sequence, notice: { ...notice, origin: newOrigin(), timestamp } });
  }

  #setCursor(cursor: Cursor): void {
    this.#ledger.outboxes.cursors.set(this.queryId, this.#reactionId, cursor);
    this.#ledger.commits.commitEventually();
  }
}
