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
  #reports = new Map<string, GraphElement | undefined>();
  #values = noValues();
  #timers = new Map<string, { stored: number | undefined; due: number | undefined }>();
  #strays: TimerFact[] = [];

  writeElement(key: string, element: GraphElement | undefined): void {
    this.#elements.set(key, element);
  }

  writeReport(key: string, element: GraphElement | undefined): void {
    this.#reports.set(key, element);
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
    this.#reports.forEach((element, key) => {
      facts.push({ kind: 'report', key, value: element && encodeReport(element) });
    });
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
    [this.#elements, this.#reports, this.#values, this.#timers] = [new Map(), new Map(), noValues(), new Map()];
    this.#strays = [];
    this.mustSync = false;
    return { facts, queued, dequeued };
  }
}
