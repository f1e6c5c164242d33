import { attach } from '../../drivers/sdk/component.js';
import { type ComponentReport, LevelReactionBase, type Log, type ReactionBase } from '../../drivers/sdk/index.js';
import type { ReactionHooks } from '../../drivers/sdk/reaction.js';
import { waitAtMost } from './async.js';
import { type Delivery, deliver } from './delivery.js';
import { LevelDelivery } from './level-delivery.js';
import { ResultDelivery } from './result-delivery.js';
import type { Services } from './services.js';
import { Subscription } from './subscription.js';
import { GRACE_MS, Supervisor } from './supervisor.js';

/** Runs one reaction: its lifecycle, and a delivery loop of its own, so that it delays no other. */
export class ReactionRunner {
  readonly component: ReactionBase;
  readonly supervisor: Supervisor;
  readonly #services: Services;
  readonly #log: Log;
  readonly #hooks: ReactionHooks;
  /** None for a level reaction, which has no checkpoint. */
  readonly #subscriptions: Subscription[];
  #delivering: Promise<void> = Promise.resolve();
  #isResetting = false;

  constructor(reaction: ReactionBase, services: Services) {
    const shared = services.contextFor(reaction.id);
    const run = { start: (signal: AbortSignal) => this.#start(signal), stop: () => this.#stop() };
    const supervisor = new Supervisor(run, services.clock, shared.log, services.statusChanged);
    const queryIds = reaction instanceof LevelReactionBase ? [] : reaction.queries;
    this.component = reaction;
    this.supervisor = supervisor;
    this.#services = services;
    this.#log = shared.log;
    this.#subscriptions = queryIds.map((queryId) => new Subscription(queryId, reaction.id, services.ledger));
    this.#hooks = reaction[attach]({
      context: { ...shared, snapshot: (queryId) => services.ledger.committedSnapshot(queryId) },
      get status() {
        return supervisor.state.status;
      },
      setStatus: (status, reason) => supervisor.setStatus(status, reason),
    });
  }

  /**
   * Fixes where a new reaction starts. Call it after the queries are built and before what that changed is
   * published: a reaction with a snapshot then sees those rows in it, and one without gets them as results.
   */
  fixStartingPoints(): void {
    for (const subscription of this.#subscriptions.filter(({ isNew }) => isNew)) {
      if (this.component.needsSnapshotOnFreshStart) subscription.startFromSnapshot(false);
      else subscription.startFromNow();
    }
  }

  /** Restarts it, and lets it pass the gaps that it has stopped at. */
  async reset(): Promise<void> {
    await this.supervisor.stop();
    this.#isResetting = true;
    await this.supervisor.start();
  }

  report(): ComponentReport {
    const { id, typeName } = this.component;
    return {
      id,
      role: 'reaction',
      type: typeName,
      ...this.supervisor.state,
      properties: this.component.properties(),
      backlog: this.#subscriptions.reduce((sum, { backlog }) => sum + backlog, 0),
    };
  }

  async #start(signal: AbortSignal): Promise<void> {
    await this.#hooks.start();
    this.#delivering = deliver(this.#newDelivery(), this.supervisor, this.#services, signal);
  }

  async #stop(): Promise<void> {
    // A call that is about to succeed should get its checkpoint. One that is not is ended by `onStop`.
    await waitAtMost(GRACE_MS / 2, this.#delivering);
    try {
      await waitAtMost(GRACE_MS, this.#hooks.stop());
    } finally {
      await waitAtMost(GRACE_MS / 2, this.#delivering);
    }
  }

  #newDelivery(): Delivery {
    const { ledger } = this.#services;
    if (this.component instanceof LevelReactionBase) return new LevelDelivery(this.component, ledger);
    for (const subscription of this.#subscriptions) subscription.release();
    const delivery = new ResultDelivery(
      this.component,
      this.#subscriptions,
      ledger.commits,
      this.#log,
      this.#isResetting,
    );
    this.#isResetting = false;
    return delivery;
  }
}
