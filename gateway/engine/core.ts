import { appended } from '../../drivers/kit/appended.js';
import type {
  Change,
  NodeReading,
  PropertyReader,
  QueryResult,
  Row,
  Snapshot,
  StoredElement,
} from '../../drivers/sdk/index.js';
import { QueryError } from '../cypher/index.js';
import type { QueryDefinition } from './definition.js';
import type { Advance, DurableEngine, ErrorSummary, StoredState, Wait } from './durable-engine.js';
import type { Fact, FactChanges, Json } from './facts.js';
import {
  decodeElement,
  encodeElement,
  type GraphElement,
  GraphNode,
  parseElementKey,
  reportedAt,
  toNodeReading,
  toPropertyReader,
  toStoredElement,
} from './graph/element.js';
import { Graph, type Touch } from './graph/graph.js';
import { stage } from './graph/transaction.js';
import { queryKey, splitKey } from './keys.js';
import { maxElementsPerSource } from './limits.js';
import type { PendingFacts } from './pending-facts.js';
import { ContinuousQuery, type Host } from './query/continuous-query.js';
import { prepare } from './query/program.js';
import { ClockStep } from './time/clock-step.js';
import { FutureQueue } from './time/future-queue.js';
import type { Cell, UndoMarks } from './time/marks.js';
import { byDue, waitsOf } from './time/waits.js';

/** The graph, the future queue and the queries. Without `pending`, no facts are collected for a store. */
export class Core implements DurableEngine {
  readonly #host: Host;
  #byKey = new Map<string, ContinuousQuery>();
  /** In the order of their definitions, which is that of their results at one instant. */
  #queries: ContinuousQuery[] = [];

  constructor(
    public now: number,
    pending: PendingFacts | undefined,
  ) {
    this.#host = { graph: new Graph(pending), queue: new FutureQueue<Cell>(pending), pending };
  }

  /** `setQueries` must follow, and removes the facts of the queries that are no longer there. */
  load({ facts, timers, sequences }: StoredState): void {
    const reports: [string, Json][] = [];
    for (const { kind, key, value } of facts) {
      if (value === undefined) continue;
      if (kind === 'element') this.#host.graph.load(key, value);
      else if (kind === 'report') reports.push([key, value]);
      else {
        const [query, rest] = splitKey(key);
        this.#open(query).load(kind, rest, value);
      }
    }
    for (const [key, value] of reports) this.#host.graph.loadReport(key, value);
    for (const timer of timers) {
      const [query, rest] = splitKey(timer.key);
      this.#open(query).marks.loadTimer(rest, timer);
    }
    for (const [id, sequence] of sequences) this.#open(queryKey(id)).sequence = sequence;
  }

  addQuery(definition: QueryDefinition): QueryResult[] {
    const program = prepare(definition);
    if (this.#byKey.has(queryKey(program.id))) throw duplicate(program.id);
    const query = this.#open(queryKey(program.id));
    this.#queries.push(query);
    return this.#defined([query.define(program, this.now)]);
  }

  setQueries(definitions: QueryDefinition[], undo?: UndoMarks): QueryResult[] {
    const programs = definitions.map(prepare);
    const keys = new Set<string>();
    for (const { id } of programs) {
      if (keys.has(queryKey(id))) throw duplicate(id);
      keys.add(queryKey(id));
    }
    for (const [key, query] of this.#byKey) if (!keys.has(key)) query.withUndo(undo, () => query.erase());
    this.#queries = Array.from(keys, (key) => this.#open(key));
    this.#byKey = new Map(this.#queries.map((query) => [query.key, query]));
    return this.#defined(programs.map((program, i) => this.#queries[i]?.define(program, this.now, undo)));
  }

  apply(sourceId: string, changes: Change[], at: number, undo?: UndoMarks): QueryResult[] {
    const now = this.#timeFor(at);
    const touches = stage(this.#host.graph, sourceId, changes, now);
    return this.#commit(sourceId, touches, this.advanceTo(now), undo);
  }

  reinstate(sourceId: string, facts: Fact[], undo: UndoMarks): QueryResult[] {
    const touches = facts.flatMap(({ key, value }) =>
      value === undefined || this.#host.graph.find(key)
        ? []
        : [{ key, before: undefined, after: decodeElement(key, parseElementKey(key)[1], value) }],
    );
    return this.#commit(sourceId, touches, [], undo);
  }

  advanceTo(at: number, advance?: Advance): QueryResult[] {
    const until = this.#timeFor(at);
    const results: QueryResult[] = [];
    for (let due = this.#nextEntry(); due <= until; due = this.#nextEntry()) {
      this.now = Math.max(this.now, due);
      this.#popDue(due);
      for (const query of this.#queries) {
        const result = query.wake(this.now, advance ?? { until, isAfterOutage: false });
        if (result) results.push(result);
      }
    }
    this.now = until;
    return results;
  }

  limitElements(perSource: number): void {
    this.#host.graph.maxPerSource = perSource;
  }

  exempt(sourceId: string): void {
    this.#host.graph.exempt.add(sourceId);
  }

  nextDue(): number | undefined {
    const due = this.#nextEntry();
    return due === Infinity ? undefined : due;
  }

  shiftTime(startedAt: number, byMs: number, changes: ReadonlyMap<string, Change[]>): QueryResult[] {
    const { graph } = this.#host;
    const step = new ClockStep(startedAt, Math.round(byMs));
    const now = this.now + step.byMs;
    // A dry run, so that a malformed change is refused before any stamp has moved.
    for (const [sourceId, some] of changes) stage(graph, sourceId, some, now);
    this.now = now;
    graph.restamp(step.move);
    for (const query of this.#queries) query.shift(step);
    for (const [sourceId, some] of changes) {
      const touches = stage(graph, sourceId, some, now);
      graph.commit(sourceId, touches);
      for (const query of this.#queries) query.record(sourceId, touches);
    }
    return present(this.#queries.map((query) => query.build('shift', now)));
  }

  onsets(): Map<string, number> {
    return new Map(this.#queries.flatMap(({ marks }) => [...marks.onsets()]));
  }

  backdate(onsets: ReadonlyMap<string, number>, knownTo: number): void {
    for (const [key, since] of onsets) {
      const [query, rest] = splitKey(key);
      this.#byKey.get(query)?.marks.backdate(rest, since, knownTo, this.now);
    }
  }

  rows(queryId: string): Row[] {
    return this.snapshot(queryId).rows.map(({ data }) => data);
  }

  snapshot(queryId: string): Snapshot {
    const { sequence, results } = this.#query(queryId);
    return { sequence, rows: results.rows() };
  }

  rowCount(queryId: string): number {
    return this.#query(queryId).results.size;
  }

  errors(queryId: string): { message: string }[] {
    return this.#query(queryId).errors();
  }

  errorSummary(queryId: string): ErrorSummary | undefined {
    return this.#query(queryId).errorSummary();
  }

  hasFailed(queryId: string, rowId: string): boolean {
    return this.#query(queryId).results.failed?.has(rowId) ?? false;
  }

  waits(): Wait[] {
    return [...this.eachWait()].sort(byDue);
  }

  *eachWait(): Generator<Wait> {
    for (const { id, marks } of this.#queries) yield* waitsOf(id, marks);
  }

  element(sourceId: string, id: string): StoredElement | undefined {
    const element = this.#host.graph.get(sourceId, id);
    return element && toStoredElement(element);
  }

  propertiesOf(sourceId: string, id: string): PropertyReader | undefined {
    const element = this.#host.graph.get(sourceId, id);
    return element && toPropertyReader(element);
  }

  reportedAt(sourceId: string, id: string, property: string): number | undefined {
    const element = this.#host.graph.get(sourceId, id);
    return element && reportedAt(element, property);
  }

  elementFact(sourceId: string, id: string): Fact | undefined {
    const element = this.#host.graph.get(sourceId, id);
    return element && { kind: 'element', key: element.key, value: encodeElement(element) };
  }

  elementIds(sourceId: string): string[] {
    return this.#host.graph.idsOf(sourceId);
  }

  nodes(label: string): NodeReading[] {
    return this.sourceIds().flatMap((sourceId) =>
      [...this.#host.graph.elements([sourceId])]
        .filter((element) => element instanceof GraphNode && element.labels.includes(label))
        .map((node) => toNodeReading(sourceId, node)),
    );
  }

  sourceIds(): string[] {
    return this.#host.graph.sourceIds();
  }

  elementFacts(): Iterable<Fact> {
    return this.#host.graph.facts();
  }

  get mustSync(): boolean {
    return this.#host.pending?.mustSync ?? false;
  }

  takeFacts(): FactChanges {
    return this.#host.pending?.take() ?? { facts: [], queued: [], dequeued: [] };
  }

  /** Puts a staged transaction into the graph, and adds the queries' results to `earlier`. */
  #commit(
    sourceId: string,
    touches: Touch<GraphElement>[],
    earlier: QueryResult[],
    undo: UndoMarks | undefined,
  ): QueryResult[] {
    if (touches.length === 0) return earlier;
    this.#host.graph.commit(sourceId, touches);
    let results = earlier;
    for (const query of this.#queries) {
      const result = undo
        ? query.withUndo(undo, () => query.apply(sourceId, touches, this.now))
        : query.apply(sourceId, touches, this.now);
      if (result) results = appended(results, result);
    }
    return results;
  }

  #defined(results: (QueryResult | undefined)[]): QueryResult[] {
    const operatorCount = this.#queries.reduce((sum, query) => sum + query.operatorCount, 0);
    this.#host.graph.maxPerSource = maxElementsPerSource(operatorCount);
    return present(results);
  }

  #timeFor(at: number): number {
    if (!(Math.abs(at) <= 8.64e15)) throw new RangeError(`a time must be in epoch milliseconds, and ${at} is not`);
    return Math.max(this.now, Math.floor(at));
  }

  #nextEntry(): number {
    let due = this.#host.queue.nextEntry;
    for (const { retry } of this.#queries) if (retry.dueAt < due) due = retry.dueAt;
    return due;
  }

  /** Takes the queue's entries for one instant. */
  #popDue(due: number): void {
    const { queue } = this.#host;
    while (queue.nextEntry === due) {
      const cell = queue.pop();
      cell?.table.call?.wake(cell);
    }
  }

  #open(key: string): ContinuousQuery {
    const query = this.#byKey.get(key) ?? new ContinuousQuery(key, this.#host);
    this.#byKey.set(key, query);
    return query;
  }

  #query(id: string): ContinuousQuery {
    const query = this.#byKey.get(queryKey(id));
    if (!query) throw new RangeError(`there is no query named ${id}`);
    return query;
  }
}

const present = (results: (QueryResult | undefined)[]): QueryResult[] => results.filter((each) => each !== undefined);

const duplicate = (id: string): QueryError => new QueryError(`there are two queries named ${id}`, '', 0);
