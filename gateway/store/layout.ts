// The store's keys and values. docs/extend/storage.md describes them.
import type { DeliveredResult, ResultDiff, Row } from '../../drivers/sdk/index.js';
import type { FactKind, Json, TimerFact } from '../engine/facts.js';

/** The kinds of fact that the runtime holds in RAM as they are stored, for itself or for a participant. */
export const KEPT_KINDS = [
  'run',
  'undo',
  'incidents',
  'journal',
  'history',
  'roster',
  'paging',
  'edits',
  'clock',
  'late',
  'checks',
  'unclosed',
  'deliveries',
] as const;
export type KeptKind = (typeof KEPT_KINDS)[number];

/** The engine's kinds of fact, and the runtime's own. */
export type StoredKind = FactKind | 'source' | 'sequence' | 'cursor' | 'refusal' | KeptKind;

export interface StoredFact {
  kind: StoredKind;
  key: string;
  /** Undefined: the fact is gone. */
  value: Json | undefined;
}

/** A run of one query's results, without holes, stored as one record. */
export interface ChunkRange {
  queryId: string;
  first: number;
  last: number;
}

/** A chunk as an outbox remembers it. The size is not stored: it is measured when the store is opened. */
export interface SizedChunk extends ChunkRange {
  bytes: number;
}

export const PREFIX = { commit: 'commit/', fact: 'fact/', outbox: 'outbox/', timer: 'timer/' } as const;

/** Pads a count, so that keys sort in numeric order. */
export function ordered(count: number): string {
  return String(Math.min(Math.max(count, 0), Number.MAX_SAFE_INTEGER)).padStart(16, '0');
}

// Names go into keys as JSON, which has no unpaired surrogate for UTF-8 to mangle.

export function commitKey(number: number): string {
  return PREFIX.commit + ordered(number);
}

export function factKey(kind: StoredKind, key: string): string {
  return PREFIX.fact + JSON.stringify([kind, key]);
}

export function parseFactKey(key: string): [kind: StoredKind, key: string] {
  return JSON.parse(key.slice(PREFIX.fact.length));
}

/** Due time first, so that LevelDB's order is the priority order. */
export function timerKey({ due, key }: TimerFact): string {
  return `${PREFIX.timer}${ordered(due)}/${JSON.stringify(key)}`;
}

export function parseTimer(key: string, due: number): TimerFact {
  return { due, key: JSON.parse(key.slice(key.indexOf('/', PREFIX.timer.length) + 1)) };
}

export function chunkKey({ queryId, first, last }: ChunkRange): string {
  return PREFIX.outbox + JSON.stringify([queryId, ordered(first), last]);
}

export function parseChunkKey(key: string): ChunkRange {
  const [queryId, first, last]: [string, string, number] = JSON.parse(key.slice(PREFIX.outbox.length));
  return { queryId, first: Number(first), last };
}

/** An UPDATE's `after` is its `data`, so it is stored once. */
type StoredDiff = Exclude<ResultDiff, { type: 'UPDATE' }> | { type: 'UPDATE'; rowId: string; data: Row; before: Row };
type StoredResult = [origin: string, timestamp: string, diffs: StoredDiff[]];

export function encodeChunk(results: DeliveredResult[]): string {
  const withoutAfter = (diff: ResultDiff): object => (diff.type === 'UPDATE' ? { ...diff, after: undefined } : diff);
  return JSON.stringify(
    results.map(({ origin, timestamp, results }) => [origin, timestamp, results.map(withoutAfter)]),
  );
}

export function decodeChunk({ queryId, first }: ChunkRange, json: string): DeliveredResult[] {
  const stored: StoredResult[] = JSON.parse(json);
  return stored.map(([origin, timestamp, diffs], index) => ({
    queryId,
    sequence: first + index,
    timestamp,
    results: diffs.map((diff) => (diff.type === 'UPDATE' ? { ...diff, after: diff.data } : diff)),
    origin,
  }));
}
