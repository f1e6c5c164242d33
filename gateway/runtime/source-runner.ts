import { attach } from '../../drivers/sdk/component.js';
import {
  type Change,
  ChannelBase,
  type ComponentReport,
  type DispatchOptions,
  InputError,
  InputLog,
  type LateReading,
  type SourceBase,
  type SourceContext,
  type Tick,
} from '../../drivers/sdk/index.js';
import type { SourceHooks } from '../../drivers/sdk/source.js';
import { waitAtMost } from './async.js';
import { Bootstrap } from './bootstrap.js';
import { checkLate, lateAmong } from './late-queue.js';
import type { Services } from './services.js';
import { GRACE_MS, Supervisor } from './supervisor.js';

/** How many of one source's transactions may wait for the same commit, while the store is well. */
const MAX_WAITING = 100_000;
const ACCEPTED = Promise.resolve();

/** Runs one source: its lifecycle, bootstrap, ticks and dispatches. */
export class SourceRunner {
  readonly component: SourceBase;
  readonly supervisor: Supervisor;
  readonly input: InputLog;
  readonly #services: Services;
  readonly #isSource: (id: string) => boolean;
  readonly #hooks: SourceHooks;
  #bootstrap: Bootstrap | undefined;
  #isTicking = false;
  #waiting: { commit: Promise<void>; count: number } | undefined;

  constructor(source: SourceBase, services: Services, isSource: (id: string) => boolean) {
    const shared = services.contextFor(source.id);
    const { engine, undo, clocks } = services.ledger;
    const run = { start: (signal: AbortSignal) => this.#start(signal), stop: () => this.#stop() };
    const supervisor = new Supervisor(run, services.clock, shared.log, services.statusChanged);
    this.component = source;
    this.supervisor = supervisor;
    this.input = new InputLog(shared.clock.now);
    this.#services = services;
    this.#isSource = isSource;
    const context: SourceContext = {
      ...shared,
      input: this.input,
      element: (id, owner = source.id) => engine.element(owner, id),
      propertiesOf: (id, owner = source.id) => engine.propertiesOf(owner, id),
      elementIds: (owner = source.id) => engine.elementIds(owner),
      reportedAt: (id, property, owner = source.id) => engine.reportedAt(owner, id, property),
      clockOf: (id, owner = source.id) => (engine.element(owner, id) ? clocks.get(owner, id) : undefined),
      recipientOf: (id, values, owner) => {
        const component = services.sources.get(owner)?.component;
        return component?.recipientOf ? component.recipientOf(id, values) : id;
      },
      canRestore: (id) => undo.hasElement(source.id, id),
      restore: (ids) => this.restore(ids),
    };
    this.#hooks = source[attach]({
      context,
      get status() {
        return supervisor.state.status;
      },
      setStatus: (status, reason) => supervisor.setStatus(status, reason),
      fail: (error) => supervisor.fail(error),
      dispatch: (changes, options) => this.#dispatch(changes, options),
    });
  }

  /** Begins to call the source's `onTick`. At start-up that comes before its `onStart`. */
  startTicking(): void {
    const { tick } = this.#hooks;
    if (!tick || this.#isTicking) return;
    this.#isTicking = true;
    const refused = (error: unknown): void => this.supervisor.fail(error);
    const guarded = (at: number, now: number): Tick => {
      try {
        return tick(at, now);
      } catch (error) {
        refused(error);
        return { changes: [] };
      }
    };
    this.#services.timeline.addTicker(this.component.id, { tick: guarded, refused });
  }

  /** Brings back those of these elements that a change of config has kept for an undo. */
  restore(ids: string[]): void {
    const { id } = this.component;
    const facts = this.#services.ledger.undo.takeElements(id, ids);
    if (facts.length > 0) this.#services.timeline.reinstate(id, facts, ids);
  }

  report(): ComponentReport {
    const { id, typeName } = this.component;
    const wrongClocks = this.#services.ledger.clocks.wrongOf(id);
    return {
      id,
      role: this.component instanceof ChannelBase ? 'channel' : 'source',
      type: typeName,
      ...this.supervisor.state,
      isOnDemand: !this.component.autoStart || undefined,
      properties: this.component.properties(),
      sequence: this.#services.ledger.sources.sequence(id),
      input: { ...this.input.report(), ...(wrongClocks && { wrongClocks }) },
    };
  }

  async #start(signal: AbortSignal): Promise<void> {
    const { id, supportsReplay } = this.component;
    const { sources, engine, commits } = this.#services.ledger;
    const resumeFrom = supportsReplay ? sources.position(id) : undefined;
    const readState = resumeFrom ? undefined : this.#hooks.bootstrap;
    const bootstrap = readState && new Bootstrap();
    this.#bootstrap = bootstrap;
    this.startTicking();
    await this.#hooks.start({ resumeFrom });
    if (!bootstrap) return;

    await bootstrap.read(readState(), signal);
    if (signal.aborted) return;
    this.#services.timeline.apply(id, bootstrap.transaction(engine.elementIds(id)));
    sources.advance(id, bootstrap.position);
    this.#bootstrap = undefined;
    await commits.commitOrFail();
  }

  async #stop(): Promise<void> {
    this.#isTicking = false;
    this.#services.timeline.removeTicker(this.component.id);
    await waitAtMost(GRACE_MS, this.#hooks.stop());
  }

  #dispatch(changes: Change[], { position, lazy, into, declared, late, clocks }: DispatchOptions): Promise<void> {
    const { id, supportsReplay } = this.component;
    const { ledger, timeline } = this.#services;
    if (!this.supervisor.isActive) throw new Error(`the source "${id}" is not running`);
    if (into !== undefined && !this.#isSource(into))
      throw new InputError(`there is no source "${into}" to dispatch into`);
    if (position !== undefined && !(position instanceof Uint8Array)) throw new InputError('a position is a Uint8Array');
    if (late) checkLate(late);
    const committed = lazy ? ACCEPTED : this.#joinCommit();

    timeline.apply(into ?? id, changes, declared ? 'config' : 'input', late);
    if (late || (!declared && changes.some(({ measuredAt }) => measuredAt)))
      this.#keepLate(into ?? id, [...(late ?? []), ...lateAmong(changes)], late?.[0]);
    if (clocks)
      for (const [element, clock] of clocks) ledger.clocks.set(into ?? id, element, { ...clock, sourceId: id });
    this.#bootstrap?.noteDispatch(into === undefined ? changes : [], position);
    ledger.sources.advance(id, supportsReplay && !this.#bootstrap ? position : undefined);
    return committed;
  }

  #keepLate(owner: string, readings: LateReading[], example: LateReading | undefined): void {
    const refusal = this.#services.ledger.late.add(owner, readings, this.#services.timeline.now());
    // A current value has been taken, however old.
    if (refusal && example) this.input.rejected(example.id, `late readings were dropped: ${refusal}`);
  }

  /** The commit is taken in a later turn of the event loop, so it holds whatever is applied in this one. */
  #joinCommit(): Promise<void> {
    const { commits } = this.#services.ledger;
    const commit = commits.commit();
    if (this.#waiting?.commit !== commit) this.#waiting = { commit, count: 0 };
    if (++this.#waiting.count > MAX_WAITING && commits.failure === undefined) {
      throw new Error(`more than ${MAX_WAITING} transactions wait for one commit: await dispatch before sending more`);
    }
    return commit;
  }
}
