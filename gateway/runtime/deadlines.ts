import type { FactChanges, TimerFact } from '../engine/facts.js';

/** Sets sources' entries in the future queue apart from the engine's. */
const PREFIX = '@source:';

export function isDeadline({ key }: TimerFact): boolean {
  return key.startsWith(PREFIX);
}

interface Deadline {
  sourceId: string;
  due: number;
}

/** When each source that follows time wants to be asked next: the runtime's own part of the future queue. */
export class Deadlines {
  readonly #dues = new Map<string, number>();
  /** Each reading asks for it twice. */
  #earliest: Deadline | undefined;
  #stored: TimerFact[];

  constructor(stored: TimerFact[]) {
    this.#stored = stored;
  }

  set(sourceId: string, due: number | undefined): void {
    if (due === undefined) this.#dues.delete(sourceId);
    else this.#dues.set(sourceId, due);
    this.#earliest = this.list().sort((a, b) => a.due - b.due)[0];
  }

  list(): Deadline[] {
    return Array.from(this.#dues, ([sourceId, due]) => ({ sourceId, due }));
  }

  earliest(): Deadline | undefined {
    return this.#earliest;
  }

  takeChanges(): Omit<FactChanges, 'facts'> {
    const [before, after] = [this.#stored, this.list().map(({ sourceId, due }) => ({ due, key: PREFIX + sourceId }))];
    const without = (timers: TimerFact[], others: TimerFact[]): TimerFact[] =>
      timers.filter(({ due, key }) => !others.some((other) => other.due === due && other.key === key));
    this.#stored = after;
    return { queued: without(after, before), dequeued: without(before, after) };
  }
}
