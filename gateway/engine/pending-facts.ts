import type { Fact, FactChanges, FactKind, Json, TimerFact } from './facts.js';
import { encodeElement, type GraphElement } from './graph/element.js';
import { encodeReport } from './graph/report.js';

type PlainKind = Exclude<FactKind, 'element' | 'report'>;

const noValues = (): Record<PlainKind, Map<string, Json | undefined>> => ({
  query: new Map(),
  mark: new Map(),
  row: new Map(),
});

/**
 * The facts that have changed since they were last taken. Only the latest value of each is kept, and an element is
 * encoded only when it is taken, so a sensor that reports many times between two commits is paid for once.
 */
export class PendingFacts {
  mustSync = false;
  #elements = new Map<string, GraphElement | undefined>();
  /** Each version knows its place here, which saves every reading a lookup by key. */
  #reports: (GraphElement | undefined)[] = [];
  #removedReports = new Set<string>();
  #values = noValues();
  #timers = new Map<string, { stored: number | undefined; due: number | undefined }>();
  #strays: TimerFact[] = [];

  writeElement(key: string, element: GraphElement | undefined): void {
    this.#elements.set(key, element);
  }

  writeReport(before: GraphElement, after: GraphElement): void {
    after.reportIndex = this.#hasReport(before) ? before.reportIndex : this.#reports.length;
    this.#reports[after.reportIndex] = after;
    if (this.#removedReports.size > 0) this.#removedReports.delete(after.key);
  }

  /** `reported` is the version that it holds, if that is known. */
  removeReport(key: string, reported: GraphElement | undefined): void {
    if (reported && this.#hasReport(reported)) this.#reports[reported.reportIndex] = undefined;
    this.#removedReports.add(key);
  }

  write(kind: PlainKind, key: string, value: Json | undefined): void {
    this.#values[kind].set(key, value);
  }

  /** Undefined stands for no entry in the future queue. */
  moveTimer(key: string, from: number | undefined, to: number | undefined): void {
    const move = this.#timers.get(key);
    if (move) move.due = to;
    else this.#timers.set(key, { stored: from, due: to });
  }

  /** Removes a stored entry that was never loaded. */
  discardTimer(timer: TimerFact): void {
    this.#strays.push(timer);
  }

  take(): FactChanges {
    const facts: Fact[] = [];
    this.#elements.forEach((element, key) => {
      facts.push({ kind: 'element', key, value: element && encodeElement(element) });
    });
    for (const element of this.#reports)
      if (element) facts.push({ kind: 'report', key: element.key, value: encodeReport(element) });
    for (const key of this.#removedReports) facts.push({ kind: 'report', key, value: undefined });
    for (const kind of ['query', 'mark', 'row'] as const)
      for (const [key, value] of this.#values[kind]) facts.push({ kind, key, value });

    const queued: TimerFact[] = [];
    const dequeued = this.#strays.filter(({ key, due }) => this.#timers.get(key)?.due !== due);
    for (const [key, { stored, due }] of this.#timers) {
      if (stored === due) continue;
      if (stored !== undefined) dequeued.push({ due: stored, key });
      if (due !== undefined) queued.push({ due, key });
    }
    // Not `clear()`: V8 puts an old map's next table in the old generation too, and all that it has held ends up there.
    [this.#elements, this.#removedReports, this.#values, this.#timers] = [new Map(), new Set(), noValues(), new Map()];
    [this.#reports, this.#strays] = [[], []];
    this.mustSync = false;
    return { facts, queued, dequeued };
  }

  #hasReport(element: GraphElement): boolean {
    const index = element.reportIndex;
    return index >= 0 && index < this.#reports.length && this.#reports[index] === element;
  }
}
