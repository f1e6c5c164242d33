// The journal is in another database than the incidents, so no commit covers both. An entry is therefore first a node,
// committed along with what it tells of, and is deleted only once the journal has it. Its `uid` shows a repeat.
import { newOrigin } from '../../runtime/outboxes.js';
import type { JournalEvent } from '../types.js';
import { type Graph, iso, NodeTable } from './node-table.js';

/** While entries cannot be written. What people did is kept up to twice this. */
const MAX_PENDING = 10_000;

export type PendingEntry = JournalEvent & { uid: string; at: string };

export class Pending {
  readonly table: NodeTable<{ order: number; json: string }>;
  #order: number;

  constructor(graph: Graph) {
    this.table = new NodeTable('PendingEntry', graph);
    this.#order = [...this.table.items.values()].reduce((last, { order }) => Math.max(last, order), 0);
  }

  /** Oldest first. */
  list(): PendingEntry[] {
    return [...this.table.items.values()].sort((a, b) => a.order - b.order).map(({ json }) => JSON.parse(json));
  }

  hasRoomFor(event: JournalEvent): boolean {
    return this.table.items.size < ('by' in event ? 2 : 1) * MAX_PENDING;
  }

  add(event: JournalEvent, atMs: number): void {
    const entry: PendingEntry = { uid: newOrigin(), at: iso(atMs), ...event };
    this.table.set(entry.uid, { order: ++this.#order, json: JSON.stringify(entry) });
  }
}
