// What the engine needs stored in order to be rebuilt. The store looks into no fact but a report, to pack it.

/** Survives JSON.stringify and JSON.parse unchanged. */
export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json | undefined };

export const FACT_KINDS = ['element', 'report', 'query', 'mark', 'row'] as const;
export type FactKind = (typeof FACT_KINDS)[number];

/** The latest value under a kind and key. The value is never changed once it has been handed out. */
export interface Fact {
  kind: FactKind;
  key: string;
  /** Undefined: the fact is gone. */
  value: Json | undefined;
}

/** The value of a `report` fact. After the time come names and values by turns. */
export type Report = readonly [changedAt: number, ...properties: Json[]];

/** An entry of the future queue, which is its due time and its key together. */
export interface TimerFact {
  /** Epoch ms. It may be earlier than the wait's real end, and is then requeued when it comes up. */
  due: number;
  key: string;
}

/** All that has changed since it was last taken, netted out: a key or timer appears at most once. */
export interface FactChanges {
  facts: Fact[];
  queued: TimerFact[];
  dequeued: TimerFact[];
}
