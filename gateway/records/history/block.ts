// Spans are stored a dozen intervals to a record, since a key, a checksum and a set-up cost several times a span's
// own bytes. Within a block, each time is counted from the one before.

import type { Setup } from '../../assets/setup.js';
import type { Series } from '../types.js';
import type { Span } from './span.js';

export const INTERVALS_PER_BLOCK = 12;

/** Consecutive spans of one series under one set-up. There is at least one. */
export interface Block {
  series: Series;
  setup: Setup;
  spans: Span[];
  /** When its readings came, if that was after their time. */
  receivedAt?: number;
}

type StoredSpan = [
  afterMs: number,
  lengthMs: number,
  missingMs: number,
  mean: number,
  min: number,
  minAtSeconds: number,
  max: number,
  maxAtSeconds: number,
  mktAboveMean: number | null,
  outMs?: number,
];

export const startOf = ({ spans }: Block): number => (spans[0] as Span).from;

export function encodeBlock({ setup, spans, receivedAt }: Omit<Block, 'series'>): string {
  const stored = spans.map(({ from, to, missingMs, mean, min, minAt, max, maxAt, mkt, outMs }, index) => {
    const seconds = (atMs: number): number => Math.floor((atMs - from) / 1000);
    const rounded = Number(mean.toPrecision(7));
    const above = mkt === undefined ? null : Math.round((mkt - rounded) * 1e4) / 1e4;
    const afterMs = from - (index > 0 ? (spans[index - 1] as Span).to : 0);
    const span: StoredSpan = [afterMs, to - from, missingMs, rounded, min, seconds(minAt), max, seconds(maxAt), above];
    if (outMs !== undefined) span.push(outMs);
    return span;
  });
  return JSON.stringify([receivedAt === undefined ? setup : { ...setup, receivedAt }, ...stored]);
}

export function decodeBlock(text: string): Omit<Block, 'series'> {
  const [{ receivedAt, ...setup }, ...stored]: [Setup & Pick<Block, 'receivedAt'>, ...StoredSpan[]] = JSON.parse(text);
  let to = 0;
  const spans = stored.map(
    ([afterMs, lengthMs, missingMs, mean, min, minAtSeconds, max, maxAtSeconds, above, outMs]): Span => {
      const from = to + afterMs;
      to = from + lengthMs;
      const [minAt, maxAt] = [from + minAtSeconds * 1000, from + maxAtSeconds * 1000];
      const mkt = above === null ? undefined : mean + above;
      return { from, to, missingMs, mean, min, minAt, max, maxAt, mkt, outMs };
    },
  );
  return receivedAt === undefined ? { setup, spans } : { setup, spans, receivedAt };
}

export function shifted(block: Block, byMs: number): Block {
  const spans = block.spans.map(({ from, to, minAt, maxAt, missingMs, mean, min, max, mkt, outMs }) => {
    const times = { from: from + byMs, to: to + byMs, minAt: minAt + byMs, maxAt: maxAt + byMs };
    return { ...times, missingMs, mean, min, max, mkt, outMs };
  });
  return { ...block, spans };
}
