import type { Log, QueryResult, Snapshot } from '../../drivers/sdk/index.js';
import { type DurableEngine, FACT_KINDS, type Fact, type QueryDefinition, restoreEngine } from '../engine/index.js';
import { KEPT_KINDS, type KeptKind, type StoredFact, type StoredKind } from '../store/layout.js';
import type { OpenedStore } from '../store/open-store.js';
import type { Batch } from '../store/store.js';
import type { Clock } from './clock.js';
import { type BatchMaker, CommitLoop } from './commit-loop.js';
import { Deadlines, isDeadline } from './deadlines.js';
import { DeviceClocks } from './device-clocks.js';
import { KeptFacts } from './kept-facts.js';
import { LateQueue } from './late-queue.js';
import { Outboxes } from './outboxes.js';
import { SourceStates } from './source-states.js';
import { UndoBuffer } from './undo-buffer.js';

const ENGINE_KINDS = new Set<StoredKind>(FACT_KINDS);

export interface LedgerOptions {
  clock: Clock;
  log: Log;
  flushIntervalMs: number;
  queries: QueryDefinition[];
  /** The time to rebuild at. */
  checkpoint: number;
  keepRemovedMs: number;
}

/** All the state that one commit writes together, and the loop that writes it. */
export class Ledger implements BatchMaker {
  readonly engine: DurableEngine;
  readonly outboxes: Outboxes;
  readonly sources: SourceStates;
  readonly deadlines: Deadlines;
  readonly commits: CommitLoop;
  readonly undo: UndoBuffer;
  readonly clocks: DeviceClocks;
  readonly late: LateQueue;
  readonly kept: Record<KeptKind, KeptFacts>;
  /** What building the queries has changed, until `takeBuilt`. */
  #built: QueryResult[];
  #queryIds: string[] = [];
  /** The queries that have rows: in the latest batch taken, and on disk. */
  #standing = { taken: new Set<string>(), committed: new Set<string>() };

  /** Rebuilds every query at the checkpoint time. */
  constructor({ store, contents }: OpenedStore, options: LedgerOptions) {
    this.outboxes = new Outboxes(store, contents);
    this.sources = new SourceStates(contents.facts);
    this.deadlines = new Deadlines(contents.timers.filter(isDeadline));
    this.commits = new CommitLoop(store, this, options);
    const kept = KEPT_KINDS.map((kind) => [kind, new KeptFacts(kind, contents.facts)]);
    this.kept = Object.fromEntries(kept);
    this.kept.run.set('stopped', undefined);
    this.undo = new UndoBuffer(this.kept.undo, options.keepRemovedMs, () => this.engine?.now ?? options.checkpoint);
    const stored = {
      now: options.checkpoint,
      facts: [...contents.facts].filter(
        (fact): fact is Fact => ENGINE_KINDS.has(fact.kind) && fact.value !== undefined,
      ),
      timers: contents.timers.filter((timer) => !isDeadline(timer)),
      sequences: this.outboxes.heads(),
    };
    ({ engine: this.engine, results: this.#built } = restoreEngine(stored, options.queries, this.undo.marks));
    this.#setOutboxes(options.queries);
    this.late = new LateQueue(this.kept.late);
    this.clocks = new DeviceClocks(this.kept.clock);
    this.clocks.sweep((owner, id) => this.engine.element(owner, id) !== undefined || this.undo.hasElement(owner, id));
  }

  setQueries(definitions: QueryDefinition[]): void {
    this.#built = this.engine.setQueries(definitions, this.undo.marks);
    this.#setOutboxes(definitions);
  }

  /** Must follow the constructor and `setQueries` in the same turn. New reactions take their places in between. */
  takeBuilt(): QueryResult[] {
    return this.#built.splice(0);
  }

  /** See `StoredTime`. */
  keepTime(unconfirmedSince: number | null): void {
    this.kept.run.set('unconfirmedSince', unconfirmedSince);
  }

  /** Queues the results of an engine call, and has its effects committed: soon if they matter, else eventually. */
  publish(results: QueryResult[], isUrgent = false): void {
    const isFailing = this.commits.failure !== undefined;
    let mustCommit = isUrgent || this.engine.mustSync;
    for (const result of results) {
      const outbox = this.outboxes.append(result);
      mustCommit ||= outbox.isDue;
      if (isFailing) outbox.shed();
    }
    if (mustCommit) void this.commits.commit();
    else this.commits.commitEventually();
    if (isFailing && results.length > 0) this.commits.onProgress.call();
  }

  /** Whether the query has rows on disk or, while the store is failing, in RAM. */
  hasRows(queryId: string): boolean {
    return this.commits.failure === undefined
      ? this.#standing.committed.has(queryId)
      : this.engine.rowCount(queryId) > 0;
  }

  /** The rows as they stand now. Resolves once they are on disk, or the store is failing. */
  async committedSnapshot(queryId: string): Promise<Snapshot> {
    const outbox = this.outboxes.get(queryId);
    const snapshot = structuredClone(this.engine.snapshot(queryId));
    if (outbox.committed < outbox.head) await this.commits.commitOrFail();
    return snapshot;
  }

  /** Notes that this run ended in good order, and closes the store. */
  close(): Promise<void> {
    this.kept.run.set('stopped', true);
    return this.commits.close();
  }

  takeBatch(): Batch {
    const [engine, deadlines] = [this.engine.takeFacts(), this.deadlines.takeChanges()];
    const batch: Batch = {
      now: this.engine.now,
      facts: (engine.facts as StoredFact[]).concat(
        this.sources.takeFacts(),
        ...KEPT_KINDS.map((kind) => this.kept[kind].takeChanges()),
      ),
      queued: engine.queued.concat(deadlines.queued),
      dequeued: engine.dequeued.concat(deadlines.dequeued),
      chunks: [],
      droppedChunks: [],
    };
    this.outboxes.addTo(batch);
    this.#standing.taken = new Set(this.#queryIds.filter((id) => this.engine.rowCount(id) > 0));
    return batch;
  }

  confirm(): void {
    this.outboxes.confirm();
    this.#standing.committed = this.#standing.taken;
  }

  #setOutboxes(definitions: QueryDefinition[]): void {
    this.outboxes.setQueries(definitions);
    this.#queryIds = definitions.map(({ id }) => id);
  }
}
