import { formatDuration } from '../../drivers/kit/duration.js';
import {
  type Change,
  type DriverContext,
  type GatewayReport,
  type LocalBroker,
  type Log,
  messageOf,
} from '../../drivers/sdk/index.js';
import type { OpenedStore } from '../store/open-store.js';
import type { Store } from '../store/store.js';
import type { Runtime } from './access.js';
import { Listeners, waitAtMost } from './async.js';
import type { Clock } from './clock.js';
import { ClockWatch } from './clock-watch.js';
import { Ledger } from './ledger.js';
import { prefixed } from './log.js';
import { Participant } from './participant.js';
import { ReactionRunner } from './reaction-runner.js';
import type { Services } from './services.js';
import { SourceRunner } from './source-runner.js';
import { type StoredTime, Timekeeper } from './timekeeper.js';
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
export class Run implements Services, Runtime {
  readonly ledger: Ledger;
  readonly timeline: Timeline;
  readonly graph: Runtime['graph'];
  readonly commits: Runtime['commits'];
  readonly time: Runtime['time'];
  readonly storePages: Runtime['storePages'];
  readonly edits: Runtime['edits'];
  readonly late: Runtime['late'];
  readonly clock: Clock;
  readonly log: Log;
  readonly sources = new Map<string, SourceRunner>();
  readonly reactions = new Map<string, ReactionRunner>();
  readonly onReconfigured = new Listeners();
  readonly #store: Store;
  readonly #settings: RunSettings;
  readonly #timekeeper: Timekeeper;
  readonly #clockWatch: ClockWatch;
  readonly #found: { wasStopped: boolean; damage: string[] };
  readonly #onStatusChange = new Listeners();
  #topology: Topology;

  /** `isSynchronised` is what the system says of its clock. */
  constructor(opened: OpenedStore, topology: Topology, settings: RunSettings, isSynchronised?: boolean) {
    const { last, facts, damage } = opened.contents;
    const runFacts = new Map(facts.of('run'));
    const unconfirmedSince = runFacts.get('unconfirmedSince') as StoredTime['unconfirmedSince'];
    // The first commit only creates the store.
    const stored = last && last.number > 1 ? { endedAt: last.now, unconfirmedSince } : undefined;
    this.#found = { damage, wasStopped: runFacts.has('stopped') };
    this.#settings = settings;
    this.#store = opened.store;
    this.storePages = () => opened.store.pages();
    this.#topology = topology;
    this.clock = settings.clock;
    this.log = settings.log;
    this.#timekeeper = new Timekeeper(this.clock, stored, isSynchronised);
    const { queries, keepRemovedMs = 0 } = topology;
    const checkpoint = stored?.endedAt ?? this.#timekeeper.startedAt;
    this.ledger = new Ledger(opened, { ...settings, queries, checkpoint, keepRemovedMs });
    this.edits = this.ledger.kept.edits;
    this.late = this.ledger.late;
    this.ledger.keepTime(this.#timekeeper.unconfirmedSince);
    this.timeline = new Timeline(this.ledger, this.#timekeeper, this.clock, this.log);
    [this.graph, this.commits, this.time] = [this.ledger.engine, this.ledger.commits, this.timeline];
    this.#clockWatch = new ClockWatch(this.clock, () => this.timeline.confirmClock());
    this.ledger.commits.onHealthChange.add(this.statusChanged);
  }

  /** Recovery is synchronous, so no input or output comes between its steps, and one commit carries all of it. */
  async start(): Promise<void> {
    const { wallBehindMs } = this.#timekeeper;
    if (wallBehindMs > 0) {
      this.log.warn(
        `the wall clock is ${formatDuration(wallBehindMs)} behind the last stored time, so time resumes from that`,
      );
    }
    const added = this.#adopt();
    this.timeline.start();
    if (this.#settings.dataDir !== undefined) this.#watchClock();
    await this.#launch(added);
  }

  /** Components that are the same objects as before run on undisturbed, and so do the timers of unedited queries. */
  async reconfigure(topology: Topology): Promise<void> {
    const kept = new Set<unknown>([...topology.sources, ...topology.reactions]);
    const retired = this.#runners().filter(({ component }) => !kept.has(component));
    await Promise.all(retired.map(({ supervisor }) => supervisor.stop()));
    for (const runner of retired) {
      (runner instanceof SourceRunner ? this.sources : this.reactions).delete(runner.component.id);
      if (runner.component instanceof Participant) this.timeline.participants.delete(runner.component);
    }
    this.timeline.advance();
    // What this reload removes is kept for as long as the config that had it says.
    this.ledger.undo.keepMs = Math.max(this.#topology.keepRemovedMs ?? 0, topology.keepRemovedMs ?? 0);
    this.ledger.setQueries(topology.queries);
    this.#topology = topology;
    const added = this.#adopt();
    // An edit may have brought a timer forward.
    this.timeline.advance();
    // In this very turn, since other sources already send their readings by a new inventory, to nodes that it must declare.
    for (const runner of added)
      if (runner instanceof SourceRunner && runner.component.isInventory) void runner.supervisor.start();
    await this.#launch(added);
    this.onReconfigured.call();
  }

  async stop(): Promise<void> {
    this.timeline.stop();
    this.#clockWatch.stop();
    await Promise.all(Array.from(this.sources.values(), ({ supervisor }) => supervisor.stop()));
    await this.ledger.commits.commitOrFail();
    await Promise.all(Array.from(this.reactions.values(), ({ supervisor }) => supervisor.stop()));
    await this.ledger.close();
  }

  report(): GatewayReport {
    const { engine, commits, outboxes } = this.ledger;
    const { id, dataDir } = this.#settings;
    const { endedAt, outage } = this.#timekeeper;
    const state = commits.failure === undefined ? (dataDir === undefined ? 'none' : 'ok') : 'failing';
    return {
      id,
      startedAt: this.#timekeeper.startedAt,
      now: this.time.now(),
      clockBehindMs: this.#timekeeper.wallBehindMs,
      lastRun: endedAt === undefined ? undefined : { endedAt, clean: this.#found.wasStopped },
      outage,
      store: {
        state,
        reason: commits.failure,
        directory: dataDir,
        commits: this.#store.commits,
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
      clock: { now: () => this.time.now(), after: (delayMs, task) => this.clock.after(delayMs, guarded(task)) },
      log,
      broker: this.#settings.broker,
      report: () => this.report(),
      nodes: (label) => this.ledger.engine.nodes(label),
      incidents: () => [...this.timeline.participants].find(({ desk }) => desk)?.desk,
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
    const { sources, reactions, maxElements, flushIntervalMs = this.#settings.flushIntervalMs } = this.#topology;
    this.ledger.commits.flushIntervalMs = flushIntervalMs;
    this.late.isOn = this.#topology.takesLate === true;
    if (maxElements !== undefined) this.ledger.engine.limitElements(maxElements);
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
    const built = this.ledger.takeBuilt();
    const participants = newSources.filter(({ component }) => component instanceof Participant);
    // A participant reads its elements as it joins, and must have joined before any other source's rows move.
    this.ledger.publish(built, true);
    for (const runner of participants) this.#restoreSource(runner);
    for (const { component } of participants) this.#join(component as Participant);
    this.timeline.tell({ at: this.ledger.engine.now, cause: 'queries', results: built });
    this.#dropRemovedSources();
    for (const runner of newSources) this.#restoreSource(runner);
    for (const runner of newSources) if (runner.component.autoStart) runner.startTicking();
    return [...newReactions, ...newSources].filter(({ component }) => component.autoStart);
  }

  #join(participant: Participant): void {
    this.ledger.engine.exempt(participant.id);
    participant.join({
      ...{ graph: this.graph, commits: this.commits, time: this.time },
      facts: (kind) => this.ledger.kept[kind],
      transact: (edit) => this.timeline.transact(participant.id, edit),
    });
    this.timeline.participants.add(participant);
  }

  /** Deletes the elements of sources that have left the config, since an alarm on one could never clear. */
  #dropRemovedSources(): void {
    const { engine, sources, undo } = this.ledger;
    for (const sourceId of new Set([...engine.sourceIds(), ...sources.ids()])) {
      if (this.sources.has(sourceId)) continue;
      const ids = engine.elementIds(sourceId);
      undo.keepSource(sourceId, { state: sources.get(sourceId), ids });
      this.timeline.apply(
        sourceId,
        ids.map((id): Change => ({ op: 'delete', id })),
        'config',
      );
      sources.set(sourceId, undefined);
      this.log.warn(`the source "${sourceId}" is no longer configured, so its elements (${ids.length}) are deleted`);
    }
  }

  /** A source that was removed a short while ago goes on where it was. */
  #restoreSource(runner: SourceRunner): void {
    const { id } = runner.component;
    const removed = this.ledger.undo.takeSource(id);
    if (!removed) return;
    this.ledger.sources.set(id, removed.state);
    runner.restore(removed.ids);
    this.log.info(`the source "${id}" is configured again, and goes on with its elements (${removed.ids.length})`);
  }

  #watchClock(): void {
    if (!this.#timekeeper.isConfirmed) this.#clockWatch.start();
    this.timeline.onClockStep.add(() => this.#clockWatch.start());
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
