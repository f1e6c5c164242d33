// Folds one series' blocks, in the order of their starts, into figures, gaps and the points of a chart. It keeps no
// span, so years take no more memory than a day. Where the clock was set back and two spans claim the same time,
// the first has the weight, and both have their extremes.

import { isDeepStrictEqual } from 'node:util';
import { convertTemperature } from '../../../drivers/kit/mapping/units.js';
import type { Setup } from '../../assets/setup.js';
import { iso } from '../../incidents/time.js';
import type { Block } from '../history/block.js';
import { rateOf, type Span, Tally } from '../history/span.js';
import type { Figures, Gap, Point, SeriesReport } from '../types.js';
import type { Day, Window } from './period.js';

/** Later gaps are joined to the last. */
const MAX_GAPS = 1000;
const MAX_SETUPS = 100;

export interface SummaryOptions extends Window {
  /** What is later than this is neither a reading nor a gap yet. */
  knownToMs: number;
  /** When the asset was not part of the site, in order. */
  absences: Window[];
  days: Day[];
  points: number;
  /** For a period without readings. */
  setup: Setup;
}

export const rounded = (value: number): number => Number(value.toFixed(4)) + 0;

export class Summary {
  readonly #options: SummaryOptions;
  readonly #total = new Tally();
  readonly #days: Tally[];
  readonly #points: (Window & { bucket: number; tally: Tally })[] = [];
  readonly #gaps: (Window & { missingMs: number })[] = [];
  readonly #late: (Window & { receivedAt: number })[] = [];
  readonly #absences: Window[];
  readonly #setups: { fromMs: number; setup: Setup }[] = [];
  /** Sums are kept in the first unit that is met. */
  #unit: string | undefined;
  #reachedMs: number;

  constructor(options: SummaryOptions) {
    this.#options = options;
    this.#days = options.days.map(() => new Tally());
    this.#absences = structuredClone(options.absences);
    this.#reachedMs = options.fromMs;
  }

  add({ setup, spans, receivedAt }: Omit<Block, 'series'>): void {
    const { days, knownToMs } = this.#options;
    const within = spans.filter((span) => span.from <= knownToMs && touches(span, this.#options));
    if (!within[0]) return;
    this.#unit ??= setup.unit;
    if (!isDeepStrictEqual(setup, this.#setups.at(-1)?.setup)) {
      this.#setups.splice(MAX_SETUPS - 1, 1, { fromMs: Math.max(within[0].from, this.#options.fromMs), setup });
    }
    const reach = { from: within[0].from, to: (within.at(-1) as Span).to + 1 };
    const dayIndexes = days.flatMap((day, index) => (touches(reach, day) ? [index] : []));
    for (const span of within) {
      const fresh = { fromMs: Math.max(span.from, this.#reachedMs), toMs: Math.min(span.to, knownToMs) };
      const addTo = (tally: Tally, window: Window): void => this.#addTo(tally, span, setup.unit, window, fresh);
      // Readings prove that it was there.
      for (const it of this.#absences) if (span.from > it.fromMs && span.from < it.toMs) it.toMs = span.from;
      this.#addSilence(this.#reachedMs, fresh.fromMs);
      this.#addGap(fresh.fromMs, fresh.toMs, span.missingMs && Math.min(span.missingMs, fresh.toMs - fresh.fromMs));
      if (receivedAt !== undefined) this.#addLate(span, receivedAt);
      addTo(this.#total, this.#options);
      addTo(this.#pointFor(fresh), this.#options);
      for (const index of dayIndexes) addTo(this.#days[index] as Tally, days[index] as Day);
      this.#reachedMs = Math.max(this.#reachedMs, fresh.toMs);
    }
  }

  finish(): Omit<SeriesReport, 'label' | 'id' | 'property' | 'isFirst'> {
    const { fromMs, toMs, knownToMs, days } = this.#options;
    const setup = this.#setups.at(-1)?.setup ?? this.#options.setup;
    const shown = (value: number): number => rounded(convertTemperature(value, this.#unit, setup.unit));
    const figures = (tally: Tally, window: Window): Figures => {
      const present = this.#present(window.fromMs, Math.min(window.toMs, knownToMs));
      const lengthMs = present.reduce((sum, part) => sum + part.toMs - part.fromMs, 0);
      const coverage = lengthMs > 0 ? Math.min(Math.floor((tally.coveredMs / lengthMs) * 1e6) / 1e6, 1) : 0;
      if (tally.isEmpty) return { coverage };
      const { min, minAt, max, maxAt, mean } = tally;
      const mkt = tally.mktIn(this.#unit);
      const extremes = { min: shown(min), minAt: iso(minAt), max: shown(max), maxAt: iso(maxAt) };
      return { coverage, ...extremes, mean: shown(mean), mkt: mkt === undefined ? undefined : shown(mkt) };
    };
    this.#addSilence(this.#reachedMs, knownToMs);
    return {
      ...instantsOf({ fromMs, toMs }),
      setup,
      setups: this.#setups.map(({ fromMs, setup }) => ({ from: iso(fromMs), ...setup })),
      total: figures(this.#total, this.#options),
      absences: this.#absences.map(instantsOf),
      days: days.flatMap((day, index) =>
        this.#present(day.fromMs, day.toMs).length > 0
          ? { day: day.day, ...figures(this.#days[index] as Tally, day) }
          : [],
      ),
      gaps: this.#gaps.map((gap): Gap => ({ ...instantsOf(gap), missingMs: gap.missingMs })),
      late: this.#late.map((it) => ({ ...instantsOf(it), receivedAt: iso(it.receivedAt) })),
      points: this.#points.map((point): Point => {
        const { min, mean, max } = point.tally;
        return { ...instantsOf(point), min: shown(min), mean: shown(mean), max: shown(max) };
      }),
    };
  }

  /** `fresh` is the part of the span that no other has covered. */
  #addTo(tally: Tally, span: Span, unit: string | undefined, window: Window, fresh: Window): void {
    if (!touches(span, window)) return;
    const value = (stored: number): number => convertTemperature(stored, unit, this.#unit);
    // A span that straddles the window's edge may have had an extreme outside it.
    for (const [extreme, atMs] of [
      [span.min, span.minAt],
      [span.max, span.maxAt],
    ] as const) {
      if (atMs >= window.fromMs && atMs < window.toMs) tally.see(value(extreme), atMs);
      else tally.see(value(span.mean), Math.max(span.from, window.fromMs));
    }
    const forMs = Math.min(fresh.toMs, window.toMs) - Math.max(fresh.fromMs, window.fromMs);
    const known = span.missingMs === 0 ? 1 : 1 - span.missingMs / (span.to - span.from);
    tally.weigh(value(span.mean), rateOf(span.mkt, unit), forMs * known);
  }

  /** A gap ends a point, unless gaps are so many that the chart could not show them. */
  #pointFor({ fromMs, toMs }: Window): Tally {
    const options = this.#options;
    const bucket = Math.floor(((fromMs - options.fromMs) / (options.toMs - options.fromMs)) * options.points);
    const last = this.#points.at(-1);
    if (last?.bucket === bucket && (last.toMs >= fromMs || this.#gaps.length > options.points / 2)) {
      last.toMs = Math.max(last.toMs, toMs);
      return last.tally;
    }
    const tally = new Tally();
    this.#points.push({ bucket, fromMs, toMs: Math.max(fromMs, toMs), tally });
    return tally;
  }

  /** The parts of a time in which the asset was there. */
  #present(fromMs: number, toMs: number): Window[] {
    const parts: Window[] = [];
    let startMs = fromMs;
    for (const absence of this.#absences) {
      parts.push({ fromMs: startMs, toMs: Math.min(absence.fromMs, toMs) });
      startMs = Math.max(startMs, absence.toMs);
    }
    return [...parts, { fromMs: startMs, toMs }].filter((part) => part.fromMs < part.toMs);
  }

  #addSilence(fromMs: number, toMs: number): void {
    if (fromMs >= toMs) return;
    for (const part of this.#present(fromMs, toMs)) this.#addGap(part.fromMs, part.toMs, part.toMs - part.fromMs);
  }

  #addLate({ from, to }: Span, receivedAt: number): void {
    const last = this.#late.at(-1);
    if (last && (last.toMs >= from || this.#late.length === MAX_GAPS))
      Object.assign(last, { toMs: Math.max(last.toMs, to), receivedAt: Math.max(last.receivedAt, receivedAt) });
    else this.#late.push({ fromMs: from, toMs: to, receivedAt });
  }

  #addGap(fromMs: number, toMs: number, missingMs: number): void {
    if (missingMs <= 0) return;
    const last = this.#gaps.at(-1);
    if (last && (last.toMs >= fromMs || this.#gaps.length === MAX_GAPS)) {
      Object.assign(last, { toMs, missingMs: last.missingMs + missingMs });
    } else this.#gaps.push({ fromMs, toMs, missingMs });
  }
}

/** A lone reading has no length, and touches the window that it is in. */
export function touches({ from, to }: Pick<Span, 'from' | 'to'>, { fromMs, toMs }: Window): boolean {
  return from < toMs && (to > fromMs || from >= fromMs);
}

const instantsOf = ({ fromMs, toMs }: Window): { from: string; to: string } => ({ from: iso(fromMs), to: iso(toMs) });
