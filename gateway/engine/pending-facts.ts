import type { Fact, FactChanges, FactKind, Json, TimerFact } from './facts.js';
import { encodeElement, type GraphElement } from './graph/element.js';
import { encodeReport } from './graph/report.js';

/**
 * The facts that have changed since they were last taken. Only the latest value of each is kept, and an element is
 * encoded only when it is taken, so a sensor that reports many times between two commits is paid for once.
 */
export class PendingFacts {
  mustSync = false;
  readonly #elements = new Map<string, GraphElement | undefined>();
  readonly #reports = new Map<string, GraphElement | undefined>();
  readonly #values = {
    query: new Map<string, Json | undefined>(),
    mark: new Map<string, Json | undefined>(),
    row: new Map<string, Json | undefined>(),
  };
  readonly #timers = new Map<string, { stored: number | undefined; due: number | undefined }>();
  #strays: TimerFact[] = [];

  writeElement(key: string, element: GraphElement | undefined): void {
    this.#elements.set(key, element);
  }

  writeReport(key: string, element: GraphElement | undefined): void {
    this.#reports.set(key, element);
  }

  write(kind: Exclude<FactKind, 'element' | 'report'>, key: string, value: Json | undefined): void {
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
    for (const [key, element] of this.#elements) {
      facts.push({ kind: 'element', key, value: element && encodeElement(element) });
    }
    for (const [key, element] of this.#reports) {
      facts.push({ kind: 'report', key, value: element && encodeReport(element) });
    }
    this.#elements.clear();
    this.#reports.clear();
    for (const kind of ['query', 'mark', 'row'] as const) {
      for (const [key, value] of this.#values[kind]) facts.push({ kind, key, value });
      this.#values[kind].clear();
    }

    const queued: TimerFact[] = [];
    const dequeued = this.#strays.filter(({ key, due }) => this.#timers.get(key)?.due !== due);
    for (const [key, { stored, due }] of this.#timers) {
      if (stored === due) continue;
      if (stored !== undefined) dequeued.push({ due: stored, key });
      if (due !== undefined) queued.push({ due, key });
    }
    this.#timers.clear();
    this.#strays = [];
    this.mustSync = false;
    return { facts, queued, dequeued };
  }
}
