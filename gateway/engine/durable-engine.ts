import type {
  Change,
  NodeReading,
  PropertyReader,
  QueryResult,
  Row,
  Snapshot,
  StoredElement,
} from '../../drivers/sdk/index.js';
import type { QueryDefinition } from './definition.js';
import type { Fact, FactChanges, TimerFact } from './facts.js';
import type { UndoMarks } from './time/marks.js';

export interface StoredState {
  /** The time of the last commit. */
  now: number;
  facts: Iterable<Fact>;
  /** In due order. */
  timers: Iterable<TimerFact>;
  /** The number of each query's last result. */
  sequences: ReadonlyMap<string, number>;
}

/** A running wait, for people to read. */
export interface Wait {
  queryId: string;
  /** The call as the query has it, on one line. */
  call: string;
  /** What the row is about, such as `Freezer walk-in`, or a group's values. */
  subject: string;
  /** Whether it runs only because a condition holds, and not for an instant or a window. */
  isOnCondition: boolean;
  /** The names of the parameters and variables that give it its length. */
  lengths: string[];
  /** When its condition became true, where it has such a time. */
  since?: number;
  /** Its real end, even where the queue entry is earlier. */
  due: number;
}

export interface ErrorSummary {
  count: number;
  message: string;
}

/** A move of the clock that is made one due instant at a time. */
export interface Advance {
  until: number;
  /** Whether a timer that keeps setting itself again skips to `until`, as it would otherwise end once for each period. */
  isAfterOutage: boolean;
}

/** The engine as the runtime drives it. A time before `now` is taken as `now`. */
export interface DurableEngine {
  readonly now: number;
  /** Throws an InputError, before anything is changed or any timer fires, for a malformed change or one past a limit. */
  apply(sourceId: string, changes: Change[], at: number, undo?: UndoMarks): QueryResult[];
  /** Brings back elements that were deleted, from their facts, with the times that they had. */
  reinstate(sourceId: string, facts: Fact[], undo: UndoMarks): QueryResult[];
  /** `advance` is the whole move, where this is a part of it. */
  advanceTo(at: number, advance?: Advance): QueryResult[];
  /** How many elements a source may have. It is worked out from the queries each time that they are set. */
  limitElements(perSource: number): void;
  /** Frees a source from the limit on elements, for one that keeps to a limit of its own. */
  exempt(sourceId: string): void;
  /** The head of the future queue, or the next attempt at a query that has stopped at a limit. */
  nextDue(): number | undefined;
  /**
   * Makes these the queries. One that is unchanged is left alone, an edited one emits the difference from
   * its rows and keeps the marks that still fit, and a removed one leaves no fact. On a QueryError nothing changes.
   */
  setQueries(definitions: QueryDefinition[], undo?: UndoMarks): QueryResult[];
  /**
   * The wall clock was stepped by `byMs`. Stamps from `startedAt` on move with it, older ones are clamped to
   * before the moved `startedAt`, and the queries are rebuilt at the moved `now`, with `changes` (by source)
   * already applied. Instants in data stay, and a wait that has fired stays fired.
   */
  shiftTime(startedAt: number, byMs: number, changes: ReadonlyMap<string, Change[]>): QueryResult[];
  /** Since when each condition of `drasi.trueFor` and `watch.trueSince` has held, under a key that names its call and row. */
  onsets(): Map<string, number>;
  /**
   * Takes on the earlier `onsets` of an engine that knew more of the time up to `knownTo`. Their rows are evaluated
   * again by the next advance.
   */
  backdate(onsets: ReadonlyMap<string, number>, knownTo: number): void;

  rows(queryId: string): Row[];
  snapshot(queryId: string): Snapshot;
  rowCount(queryId: string): number;
  errors(queryId: string): { message: string }[];
  /** How many entries `errors` has, and the first one's message, at no cost. Undefined if it has none. */
  errorSummary(queryId: string): ErrorSummary | undefined;
  /** Whether the query's latest result deleted this row because evaluating it fails. */
  hasFailed(queryId: string, rowId: string): boolean;
  /** In due order. */
  waits(): Wait[];
  /** The same in no order, each as it is when it is taken. */
  eachWait(): Iterable<Wait>;
  element(sourceId: string, id: string): StoredElement | undefined;
  propertiesOf(sourceId: string, id: string): PropertyReader | undefined;
  /** When an element's property was last given a value. */
  reportedAt(sourceId: string, id: string, property: string): number | undefined;
  elementFact(sourceId: string, id: string): Fact | undefined;
  elementIds(sourceId: string): string[];
  /** Of every source, by a scan. */
  nodes(label: string): NodeReading[];
  /** The sources that have elements. */
  sourceIds(): string[];
  /** The graph as it is at this call, encoded only as it is iterated. */
  elementFacts(): Iterable<Fact>;

  /** Whether, since `takeFacts`, a wait has started, been cancelled or come forward, or a row was added or deleted. */
  readonly mustSync: boolean;
  takeFacts(): FactChanges;
}
