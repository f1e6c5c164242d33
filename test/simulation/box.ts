import { Run } from '../../gateway/runtime/run.js';
import { readContents } from '../../gateway/store/contents.js';
import { DiskStore } from '../../gateway/store/disk-store.js';
import { Probes, TEMPS } from '../support/gateway.js';
import { memoryLog } from '../support/log.js';
import { Relay } from './peers.js';

const queriesFor = (waitMs) => [
  { id: 'warm', query: `MATCH (f:Freezer) WHERE drasi.trueFor(f.temp > 32, ${waitMs}) RETURN f.id AS id` },
  TEMPS,
  { ...TEMPS, id: 'brief', outboxCapacity: 3 },
];

/**
 * One life of the box, from power on: the real runtime, store and engine, and beside them the model, which is
 * told what they are told. Each commit takes a copy of the model along, to go back to after a cut.
 */
export class Box {
  /** While it is starting, reloading or stopping. */
  isBusy = true;
  probes = new Probes();
  relay = new Relay({ id: 'relay', queries: ['warm'] });

  static async boot(world, waitMs) {
    const { card } = world;
    const contents = await readContents(card);
    if (contents.damage.length > 0) world.complain(`the store is damaged: ${contents.damage}`);
    return new Box(world, new DiskStore(card, contents, { isOpen: card.condition !== 'full' }), contents, waitMs);
  }

  constructor(world, store, contents, waitMs) {
    const { scheduler, card, peers } = world;
    this.world = world;
    this.bootedAt = scheduler.now;
    this.startedAt = Math.max(world.wallMs(), world.durable.now + 1);
    this.model = world.durable.copy();
    this.model.edit(waitMs);

    const commit = store.commit.bind(store);
    store.commit = (batch) => {
      const taken = this.expected().copy();
      card.onLanded = () => Object.assign(world, { durable: Object.assign(taken, { now: batch.now }) });
      return commit(batch);
    };
    const clock = {
      wallMs: () => world.wallMs(),
      monotonicMs: () => scheduler.now - this.bootedAt,
      after: scheduler.after.bind(scheduler),
    };
    this.reactions = [this.relay, ...peers.map((peer) => peer.reaction())];
    const topology = { sources: [this.probes], queries: queriesFor(waitMs), reactions: this.reactions };
    this.run = new Run({ store, contents }, topology, {
      id: 'box',
      dataDir: 'card',
      flushIntervalMs: 2000,
      clock,
      log: memoryLog(),
    });
    this.#whileBusy(this.run.start());
  }

  get now() {
    return this.startedAt + this.world.scheduler.now - this.bootedAt;
  }

  /** The model, brought up to the present. A gateway that is stopping fires no more timers. */
  expected() {
    if (!this.isStopping) this.model.advance(this.now);
    return this.model;
  }

  reading(id, temp, lazy) {
    this.expected().reading(id, temp);
    return this.probes.report(id, temp, { lazy });
  }

  stepClock(byMs) {
    this.run.timeline.advance();
    this.world.wallOffsetMs += byMs;
    const shiftMs = this.world.wallMs() - this.now;
    this.expected().shift(this.startedAt, shiftMs);
    this.startedAt += shiftMs;
    this.run.timeline.advance();
  }

  /** Edits the query, and replaces one peer's reaction. */
  reload(waitMs, peer) {
    const { ledger } = this.run;
    ledger.setQueries = (queries) => {
      this.expected().edit(waitMs);
      Object.getPrototypeOf(ledger).setQueries.call(ledger, queries);
    };
    this.reactions = this.reactions.map((reaction) => (reaction.id === peer.id ? peer.reaction() : reaction));
    this.#whileBusy(
      this.run.reconfigure({ sources: [this.probes], queries: queriesFor(waitMs), reactions: this.reactions }),
    );
  }

  stop() {
    this.expected();
    this.isStopping = true;
    this.#whileBusy(this.run.stop());
  }

  #whileBusy(work) {
    this.isBusy = true;
    work.then(
      () => Object.assign(this, { isBusy: false }),
      (error) => this.world.complain(error.stack),
    );
  }
}
