import { hostname } from 'node:os';
import { resolve } from 'node:path';
import type { LocalBroker, Log, ReactionBase, SourceBase } from '../../drivers/sdk/index.js';
import type { QueryDefinition } from '../engine/index.js';
import { type Clock, systemClock } from './clock.js';
import type { Gateway } from './gateway.js';
import { defaultLog } from './log.js';
import type { RunSettings } from './run.js';
import type { Topology } from './topology.js';

export const DEFAULT_FLUSH_INTERVAL_MS = 10_000;

export class GatewayBuilder {
  readonly #create: (topology: Topology, settings: RunSettings) => Gateway;
  readonly #topology: Topology = { sources: [], queries: [], reactions: [] };
  readonly #settings: RunSettings = {
    id: hostname(),
    dataDir: undefined,
    flushIntervalMs: DEFAULT_FLUSH_INTERVAL_MS,
    clock: systemClock,
    log: defaultLog,
    broker: undefined,
  };

  constructor(create: (topology: Topology, settings: RunSettings) => Gateway) {
    this.#create = create;
  }

  /** The name that events carry. Default: the host's. */
  withId(id: string): this {
    this.#settings.id = id;
    return this;
  }

  /** Without it, nothing is stored. */
  withDataDir(path: string): this {
    this.#settings.dataDir = resolve(path);
    return this;
  }

  /** The longest that a lazy change or a reaction's checkpoint stays unsynced. */
  withFlushInterval(intervalMs: number): this {
    this.#settings.flushIntervalMs = intervalMs;
    return this;
  }

  withClock(clock: Clock): this {
    this.#settings.clock = clock;
    return this;
  }

  /** Default: warnings and errors go to the console. */
  withLog(log: Log): this {
    this.#settings.log = log;
    return this;
  }

  /** What drivers see as `context.broker`. */
  withBroker(broker: LocalBroker): this {
    this.#settings.broker = broker;
    return this;
  }

  /** Sources are started in the order that they are added. */
  withSource(source: SourceBase): this {
    this.#topology.sources.push(source);
    return this;
  }

  withQuery(query: QueryDefinition): this {
    this.#topology.queries.push(query);
    return this;
  }

  withReaction(reaction: ReactionBase): this {
    this.#topology.reactions.push(reaction);
    return this;
  }

  /** Rejects settings that cannot work. Nothing is opened until `start`. */
  async build(): Promise<Gateway> {
    const { sources, queries, reactions } = this.#topology;
    return this.#create(
      { sources: [...sources], queries: [...queries], reactions: [...reactions] },
      { ...this.#settings },
    );
  }
}
