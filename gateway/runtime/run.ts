import {
  type Change,
  type DriverContext,
  formatDuration,
  type GatewayReport,
  type LocalBroker,
  type Log,
  messageOf,
} from '../../drivers/sdk/index.js';
import type { OpenedStore } from '../store/open-store.js';
import type { Store } from '../store/store.js';
import { Listeners, waitAtMost } from './async.js';
import type { Clock } from './clock.js';
import { Ledger } from './ledger.js';
import { prefixed } from './log.js';
import { ReactionRunner } from './reaction-runner.js';
import type { Services } from './services.js';
import { SourceRunner } from './source-runner.js';
import { Timekeeper } from './timekeeper.js';
import { Timeline } from './timeline.js';
import type { Topology } from './topology.js';

/** How long, in real time, a start waits for drivers. One that takes longer goes on starting by itself. */
const START_WAIT_MS = { reactions: 500, sources: 3000 };

export interface RunSettings {
  id: string;
  dataDir: string | undefined;
  flushIntervalMs: number;
  clock: Clock;
  log: Log;
  broker: LocalBroker | undefined;
}

type Runner = SourceRunner | ReactionRunner;

/** A gateway from one start to its stop. */
export class Run implements Services {
  readonly store: Store;
  readonly ledger: Ledger;
  readonly timeline: Timeline;
  readonly clock: Clock;
  readonly log: Log;
  readonly sources = new Map<string, SourceRunner>();
  readonly reactions = new Map<string, ReactionRunner>();
  readonly onReconfigured = new Listeners();
  readonly #settings: RunSettings;
  readonly #time: Timekeeper;
  readonly #found: Pick<GatewayReport, 'lastRun'> & { damage: string[] };
  readonly #onStatusChange = new Listeners();
  #topology: Topology;

  constructor(opened: OpenedStore, topology: Topology, settings: RunSettings) {
    const { last, facts, damage } = opened.contents;
    const clean = new Map(facts.of('run')).has('stopped');
    // The first commit only creates the store.
    this.#found = { damage, lastRun: last && last.number > 1 ? { endedAt: last.now, clean } : undefined };
    this.#settings = settings;
    this.store = opened.store;
    this.#topology = topology;
    this.clock = settings.clock;
    this.log = settings.log;
    this.#time = new Timekeeper(this.clock, this.#found.lastRun?.endedAt);
    const checkpoint = this.#found.lastRun?.endedAt ?? this.#time.startedAt;
    this.ledger = new Ledger(opened, { ...settings, queries: topology.queries, checkpoint });
    this.timeline = new Timeline(this.ledger, this.#time, this.clock, this.log);
    this.ledger.commits.onHealthChange.add(this.statusChanged);
  }

  /** Until it first waits, nothing is let in or out, and one commit then carries all that recovery did. */
  async start(): Promise<void> {
    const { wallBehindMs } = this.#time;
    if (wallBehindMs > 0) {
      this.log.warn(
        `the wall clock is ${formatDuration(wallBehindMs)} behind the last stored time, so time resumes from that`,
      );
    }
    const added = this.#adopt();
    this.timeline.start();
    await this.#launch(added);
  }

  /** Components that are the same objects as before run on undisturbed, and so do the timers of unedited queries. */
  async reconfigure(topology: Topology): Promise<void> {
    const kept = new Set<unknown>([...topology.sources, ...topology.reactions]);
    const retired = this.#runners().filter(({ component }) => !kept.has(component));
    await Promise.all(retired.map(({ supervisor }) => supervisor.stop()));
    for (const runner of retired)
      (runner instanceof SourceRunner ? this.sources : this.reactions).delete(runner.component.id);
    this.timeline.advance();
    this.ledger.setQueries(topology.queries);
    this.#topology = topology;
    const added = this.#adopt();
    // An edit may have brought a timer forward.
    this.timeline.advance();
    await this.#launch(added);
    this.onReconfigured.call();
  }

  async stop(): Promise<void> {
    this.timeline.stop();
    await Promise.all(Array.from(this.sources.values(), ({ supervisor }) => supervisor.stop()));
    await this.ledger.commits.commitOrFail();
    await Promise.all(Array.from(this.reactions.values(), ({ supervisor }) => supervisor.stop()));
    await this.ledger.close();
  }

  now(): number {
    return this.#time.now();
  }

  report(): GatewayReport {
    const { engine, commits, outboxes } = this.ledger;
    const { id, dataDir } = this.#settings;
    const state = commits.failure === undefined ? (dataDir === undefined ? 'none' : 'ok') : 'failing';
    return {
      id,
      startedAt: this.#time.startedAt,
      now: this.now(),
      clockBehindMs: this.#time.wallBehindMs,
      lastRun: this.#found.lastRun,
      store: {
        state,
        reason: commits.failure,
        directory: dataDir,
        commits: this.store.commits,
        damage: this.#found.damage,
      },
      queries: this.#topology.queries.map(({ id }) => {
        const errors = engine.errorSummary(id);
        return {
          id,
          sequence: outboxes.get(id).head,
          rows: engine.rowCount(id),
          errors: errors?.count ?? 0,
          error: errors?.message,
        };
      }),
      components: this.#runners().map((runner) => runner.report()),
    };
  }

  contextFor(componentId: string): DriverContext {
    const log = prefixed(this.log, componentId);
    const guarded = (task: () => void) => (): void => {
      try {
        task();
      } catch (error) {
        log.error(messageOf(error));
      }
    };
    return {
      gatewayId: this.#settings.id,
      clock: { now: () => this.now(), after: (delayMs, task) => this.clock.after(delayMs, guarded(task)) },
      log,
      broker: this.#settings.broker,
      report: () => this.report(),
      nodes: (label) => this.ledger.engine.nodes(label),
      onStatusChange: (listener) => this.#onStatusChange.add(guarded(listener)),
    };
  }

  /** Listeners may dispatch, so they are never called from within the engine or a commit. */
  readonly statusChanged = (): void => queueMicrotask(() => this.#onStatusChange.call());

  #runners(): Runner[] {
    return [...this.sources.values(), ...this.reactions.values()];
  }

  /** Takes on the topology's new components, just after its queries were built, and returns those to start. */
  #adopt(): Runner[] {
    const isSource = (id: string): boolean => this.sources.has(id);
    const { sources, reactions } = this.#topology;
    const newSources = sources
      .filter(({ id }) => !isSource(id))
      .map((source) => new SourceRunner(source, this, isSource));
    const newReactions = reactions
      .filter(({ id }) => !this.reactions.has(id))
      .map((it) => new ReactionRunner(it, this));
    for (const runner of newSources) this.sources.set(runner.component.id, runner);
    for (const runner of newReactions) {
      this.reactions.set(runner.component.id, runner);
      runner.fixStartingPoints();
    }
    this.ledger.publishBuilt();
    this.#dropRemovedSources();
    for (const runner of newSources) if (runner.component.autoStart) runner.startTicking();
    return [...newReactions, ...newSources].filter(({ component }) => component.autoStart);
  }

  /** Nothing would ever update their elements again, so an alarm on one could never clear. */
  #dropRemovedSources(): void {
    const { engine, sources } = this.ledger;
    for (const sourceId of new Set([...engine.sourceIds(), ...sources.ids()])) {
      if (this.sources.has(sourceId)) continue;
      const deletes = engine.elementIds(sourceId).map((id): Change => ({ op: 'delete', id }));
      this.timeline.apply(sourceId, deletes);
      sources.remove(sourceId);
      this.log.warn(
        `the source "${sourceId}" is no longer configured, so its elements (${deletes.length}) are deleted`,
      );
    }
  }

  /** Outputs are set from committed rows before any new reading is taken. */
  async #launch(runners: Runner[]): Promise<void> {
    await this.ledger.commits.commitOrFail();
    const startAll = (role: typeof SourceRunner | typeof ReactionRunner): Promise<unknown> =>
      Promise.all(runners.filter((runner) => runner instanceof role).map(({ supervisor }) => supervisor.start()));
    await waitAtMost(START_WAIT_MS.reactions, startAll(ReactionRunner));
    await waitAtMost(START_WAIT_MS.sources, startAll(SourceRunner));
  }
}
