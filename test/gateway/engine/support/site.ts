import type { Change, QueryResult } from '../../../../drivers/sdk/index.js';
import {
  type DurableEngine,
  type Fact,
  type FactChanges,
  type QueryDefinition,
  restoreEngine,
  type StoredState,
} from '../../../../gateway/engine/index.js';

export const at = (time: string) => Date.parse(`2026-01-05T${time.length === 5 ? `${time}:00` : time}Z`);
export const minutes = (count: number) => `duration({minutes: ${count}})`;

export const node = (label: string, id: string, properties = {}): Change => ({
  op: 'update',
  id,
  labels: [label],
  properties: { id, ...properties },
});
export const freezer = (id: string, temp: unknown, more = {}) => node('Freezer', id, { temp, ...more });
export const link = (from: string, type: string, to: string, id = `${from}-${to}`): Change => ({
  op: 'update',
  id,
  labels: [type],
  from,
  to,
});
export const remove = (id: string): Change => ({ op: 'delete', id });

/** What a store would hold: the facts as JSON text. It refuses changes that do not add up. */
export class Disk {
  readonly facts = new Map<string, string>();
  readonly timers = new Set<string>();
  readonly sequences = new Map<string, number>();

  constructor(public now: number) {}

  commit(engine: DurableEngine, results: QueryResult[]): FactChanges {
    const changes = engine.takeFacts();
    for (const { kind, key, value } of changes.facts) {
      if (value === undefined) this.facts.delete(`${kind} ${key}`);
      else this.facts.set(`${kind} ${key}`, JSON.stringify(value));
    }
    for (const { due, key } of changes.dequeued) {
      if (!this.timers.delete(`${due} ${key}`)) throw new Error(`dequeued a timer that is not stored: ${key}`);
    }
    for (const { due, key } of changes.queued) this.timers.add(`${due} ${key}`);
    for (const { queryId, sequence } of results) this.sequences.set(queryId, sequence);
    this.now = engine.now;
    return changes;
  }

  keysOf(kind: Fact['kind']): string[] {
    return [...this.facts.keys()].filter((key) => key.startsWith(`${kind} `));
  }

  read(): StoredState {
    const split = (text: string) => [text.slice(0, text.indexOf(' ')), text.slice(text.indexOf(' ') + 1)];
    const facts = [...this.facts.keys()].sort().map((stored) => {
      const [kind, key] = split(stored);
      return { kind, key, value: JSON.parse(this.facts.get(stored)!) } as Fact;
    });
    const timers = Array.from(this.timers, split).map(([due, key]) => ({ due: Number(due), key }));
    return { now: this.now, facts, timers: timers.sort((a, b) => a.due - b.due), sequences: this.sequences };
  }
}

/** An engine whose every step is committed, as in a gateway. */
export class Site {
  readonly disk: Disk;
  readonly results: QueryResult[] = [];
  engine!: DurableEngine;
  /** Of the latest commit. */
  written!: FactChanges & { mustSync: boolean };
  private definitions: QueryDefinition[];

  constructor(query: string | Partial<QueryDefinition> | QueryDefinition[], now = at('12:00')) {
    this.disk = new Disk(now);
    this.definitions = definitionsOf(query);
    this.restart();
  }

  /** Cuts the power and starts again, with an edited query if one is given. */
  restart(query?: Parameters<typeof definitionsOf>[0]): QueryResult[] {
    if (query) this.definitions = definitionsOf(query);
    const { engine, results } = restoreEngine(this.disk.read(), this.definitions);
    this.engine = engine;
    return this.commit(results);
  }

  reload(query: Parameters<typeof definitionsOf>[0]): QueryResult[] {
    const results = this.engine.setQueries(definitionsOf(query));
    this.definitions = definitionsOf(query);
    return this.commit(results);
  }

  send(time: string | number, ...changes: Change[]): QueryResult[] {
    return this.commit(this.engine.apply('s', changes, epochMs(time)));
  }

  wait(time: string | number): QueryResult[] {
    return this.commit(this.engine.advanceTo(epochMs(time)));
  }

  stepClock(startedAt: string | number, byMs: number, changes = new Map<string, Change[]>()): QueryResult[] {
    return this.commit(this.engine.shiftTime(epochMs(startedAt), byMs, changes));
  }

  commit(results: QueryResult[]): QueryResult[] {
    const { mustSync } = this.engine;
    this.written = { ...this.disk.commit(this.engine, results), mustSync };
    this.results.push(...results);
    return results;
  }

  get rows() {
    return this.engine.rows('q');
  }

  /** Every diff so far, as `[time, type, row]`. */
  get events() {
    return eventsOf(this.results);
  }
}

export function eventsOf(results: QueryResult[]) {
  const time = (timestamp: string) => timestamp.slice(11, 23).replace(/(:00)?\.000$/, '');
  return results.flatMap(({ timestamp, results }) => results.map(({ type, data }) => [time(timestamp), type, data]));
}

const epochMs = (time: string | number) => (typeof time === 'string' ? at(time) : time);

function definitionsOf(query: string | Partial<QueryDefinition> | QueryDefinition[]): QueryDefinition[] {
  if (Array.isArray(query)) return query;
  return [{ id: 'q', query: '', ...(typeof query === 'string' ? { query } : query) }];
}

export type Step = [time: string, ...changes: Change[]];

/** Plays the steps until 23:00, twice: straight through, and with a power cut after each. Both must agree. */
export function play(query: string | Partial<QueryDefinition>, ...steps: Step[]) {
  const [steady, cut] = [new Site(query), new Site(query)];
  for (const [time, ...changes] of [...steps, ['23:00'] as Step]) {
    steady.send(time, ...changes);
    cut.send(time, ...changes);
    cut.restart();
  }
  if (JSON.stringify(cut.results) !== JSON.stringify(steady.results)) {
    throw new Error(`power cuts changed the results to ${JSON.stringify(cut.events)}`);
  }
  return steady.events;
}
