/**
 * Plain JSON. Integers past 2^53, NaN, the infinities and temporal values are strings, as Cypher's
 * toString writes them. A node is `{$id, $labels, ...properties}`, a relationship
 * `{$id, $type, $from, $to, ...properties}`, a path the list of its nodes and relationships.
 */
export type Row = Record<string, unknown>;

export type ResultDiff =
  | { type: 'ADD' | 'DELETE'; rowId: string; data: Row }
  | {
      type: 'UPDATE';
      rowId: string;
      data: Row;
      before: Row;
      after: Row;
      /** The columns that a final aggregation groups by. */
      groupingKeys?: string[];
    };

export interface QueryResult {
  queryId: string;
  /** Per query, from 1, without holes, across restarts and power cuts. */
  sequence: number;
  /** As Date#toISOString: the change's time, or the timer's due time. */
  timestamp: string;
  results: ResultDiff[];
}

/** A result as a reaction gets it. */
export interface DeliveredResult extends QueryResult {
  /** A random id of the gateway start that made the result. It is stored with it, so a redelivery has the same. */
  origin: string;
}

export interface StandingRow {
  rowId: string;
  data: Row;
}

/** A query's rows as they stood after the result numbered `sequence`. */
export interface Snapshot {
  sequence: number;
  rows: StandingRow[];
}
