// Hears the alarm queries. It takes one result at a time, and its checkpoint is in the same store as the incidents, so
// after a power cut it hears again at most the last result that it acted on, and that changes nothing.
import {
  type BootstrapContext,
  type DeliveredResult,
  ReactionBase,
  type StandingRow,
} from '../../../drivers/sdk/index.js';
import { RECORDS_ID } from '../settings.js';
import type { Desk } from './desk.js';

const UNSEEN = 'its alarm cleared unseen, at some time before this';

export class AlarmReaction extends ReactionBase {
  readonly typeName = 'incidents';
  override needsSnapshotOnFreshStart = true;
  override defaultRecoveryPolicy = 'autoReset' as const;
  /** The siren hangs on incidents, so nothing here waits for the disk. */
  override takesUncommitted = true;
  readonly #desk: () => Desk;
  /** Queries whose rows have yet to be compared with their incidents, of which a salvage may have lost either. */
  readonly #unchecked: Set<string>;

  constructor(queries: string[], desk: () => Desk) {
    super({ id: RECORDS_ID, queries });
    this.#desk = desk;
    this.#unchecked = new Set(queries);
  }

  protected override async onStart(): Promise<void> {
    for (const queryId of this.queries) {
      const cursor = this.#desk().run.ledger.outboxes.cursors.get(queryId, this.id);
      if (cursor && !cursor.notice) this.#checkIfCaughtUp(queryId, cursor.sequence);
    }
  }

  async handle({ queryId, sequence, timestamp, results }: DeliveredResult): Promise<void> {
    // Results may be waiting from a time when this query had no such column.
    const rows = results.filter(({ type, data }) => type !== 'DELETE' && 'alarm' in data);
    const kept = new Set(rows.map(({ rowId }) => rowId));
    const gone = results.map(({ rowId }) => rowId).filter((rowId) => !kept.has(rowId));
    this.#desk().write(({ incidents }) => incidents.hear(queryId, rows, gone, Date.parse(timestamp)));
    this.#checkIfCaughtUp(queryId, sequence);
  }

  override async bootstrap({ queryId, timestamp, lost, fetchSnapshot }: BootstrapContext): Promise<void> {
    const rows: StandingRow[] = [];
    for await (const row of fetchSnapshot()) rows.push(row);
    const atMs = Date.parse(timestamp);
    this.#unchecked.delete(queryId);
    this.#desk().write((book) => {
      const what = `${lost} results of the rule ${queryId} were lost, and with them any alarm that came and went`;
      if (lost > 0) book.record({ type: 'loss', what }, atMs);
      book.incidents.reconcile(queryId, rows, atMs, UNSEEN);
    });
  }

  #checkIfCaughtUp(queryId: string, sequence: number): void {
    if (!this.#unchecked.has(queryId)) return;
    const desk = this.#desk();
    const { outboxes, engine } = desk.run.ledger;
    desk.write(({ incidents }, nowMs) => {
      if (outboxes.get(queryId).head !== sequence) return;
      this.#unchecked.delete(queryId);
      incidents.reconcile(queryId, engine.snapshot(queryId).rows, nowMs, UNSEEN);
    });
  }
}
