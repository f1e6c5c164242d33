// Turns one series' readings into spans. A reading counts from its own time until the next, but only once that next
// one has come, and come soon enough. So a probe that falls silent, or a gateway that stops, leaves a gap from its
// last reading on, and no timer is needed.

import { isDeepStrictEqual } from 'node:util';
import type { Setup } from '../../assets/setup.js';
import type { Series } from '../types.js';
import { type Block, INTERVALS_PER_BLOCK, startOf } from './block.js';
import { GrowingSpan } from './span.js';

/** A probe that comes and goes more often within an interval adds to `missingMs`, and takes no more room. */
const MAX_SPANS_PER_INTERVAL = 4;
/** The same, for spans that were cut on purpose. */
const MAX_CUTS_PER_INTERVAL = 20;

type Limits = Pick<Setup, 'low' | 'high'>;

export interface TrackOptions {
  intervalMs: number;
  gapAfterMs: number;
  setup: Setup;
}

export type OnChange = (block: Block, hasNewExtreme: boolean) => void;

export class Track {
  readonly series: Series;
  /** Told of each block as it changes. */
  readonly #onChange: OnChange;
  #options: TrackOptions;
  #held: { value: number; atMs: number } | undefined;
  /** Changes of limits since the held reading, which takes them on at their own times. */
  #amendments: { atMs: number; limits: Limits }[] = [];
  #open: { block: Block; span: GrowingSpan; endMs: number; inInterval: number; isCut?: true } | undefined;

  constructor(series: Series, options: TrackOptions, onChange: OnChange) {
    this.series = series;
    this.#options = options;
    this.#onChange = onChange;
  }

  /** The time of the latest reading, if the next may yet come soon enough to follow on from it. */
  awaitedSince(nowMs: number): number | undefined {
    return this.#held && nowMs - this.#held.atMs <= this.#options.gapAfterMs ? this.#held.atMs : undefined;
  }

  /** Other `options` than the last begin a new block. */
  read(value: number, atMs: number, options: TrackOptions): void {
    this.interrupt(atMs);
    this.#take(options);
    this.#add(value, atMs, atMs);
    this.#held = { value, atMs };
  }

  /** Holds a value from an earlier time on, without recording the reading, which a late block has. */
  resume(value: number, atMs: number, options: TrackOptions): void {
    this.release();
    this.#take(options);
    this.#held = { value, atMs: Math.max(atMs, this.#open?.span.to ?? atMs) };
  }

  /** Ends the held value at its own time, if that is before `untilMs`: a late reading says what came after it. */
  release(untilMs = Number.POSITIVE_INFINITY): void {
    if (this.#held && this.#held.atMs >= untilMs) return;
    this.#held = undefined;
    if (this.#amendments.length > 0) this.#amendments = [];
  }

  /** The node's set-up has changed. Limits hold from now. The rest describes a reading, and so waits for the next. */
  amend({ unit, low, high }: Setup, atMs: number): void {
    if (this.awaitedSince(atMs) !== undefined && unit === this.#options.setup.unit)
      this.#amendments.push({ atMs, limits: { low, high } });
  }

  /** The probe has spoken, so its last value was good until now. */
  interrupt(atMs: number): void {
    if (this.awaitedSince(atMs) !== undefined) {
      for (const amendment of this.#amendments) {
        this.#holdUntil(amendment.atMs);
        this.#take({ ...this.#options, setup: { ...this.#options.setup, ...amendment.limits } });
      }
      this.#holdUntil(atMs);
    }
    this.release();
  }

  /** The next reading begins a new span, with the value that is held until then. */
  cut(): void {
    if (this.#open && this.#open.inInterval < MAX_CUTS_PER_INTERVAL) this.#open.isCut = true;
  }

  /** The clock was stepped. The held value goes on in a new block. */
  shift(byMs: number): void {
    this.#open = undefined;
    if (this.#held) this.#held.atMs += byMs;
    for (const amendment of this.#amendments) amendment.atMs += byMs;
  }

  #take(options: TrackOptions): void {
    if (options !== this.#options && !isDeepStrictEqual(options, this.#options)) this.#open = undefined;
    this.#options = options;
  }

  #holdUntil(untilMs: number): void {
    for (const held = this.#held; held && held.atMs < untilMs; ) {
      const toMs = Math.min(untilMs, endOfInterval(held.atMs, this.#options.intervalMs));
      this.#add(held.value, held.atMs, toMs);
      held.atMs = toMs;
    }
  }

  #add(value: number, fromMs: number, toMs: number): void {
    const { block, span } = this.#openAt(fromMs);
    this.#onChange(block, span.add(value, fromMs, toMs));
  }

  #openAt(fromMs: number): { block: Block; span: GrowingSpan } {
    const { intervalMs, setup } = this.#options;
    const last = this.#open;
    const inInterval = last && fromMs < last.endMs ? last.inInterval : 0;
    const goesOn = last?.span.to === fromMs || inInterval >= MAX_SPANS_PER_INTERVAL;
    if (last && inInterval > 0 && goesOn && !last.isCut) return last;

    const hasRoom = last && fromMs - startOf(last.block) < INTERVALS_PER_BLOCK * intervalMs;
    const block = hasRoom ? last.block : { series: this.series, setup, spans: [] };
    const span = new GrowingSpan(fromMs, setup);
    block.spans.push(span);
    this.#open = { block, span, endMs: endOfInterval(fromMs, intervalMs), inInterval: inInterval + 1 };
    return this.#open;
  }
}

const endOfInterval = (atMs: number, intervalMs: number): number => (Math.floor(atMs / intervalMs) + 1) * intervalMs;
