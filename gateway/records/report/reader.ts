// Answers one question from the records. It reads a day or a page at a time, so the event loop is never held for long.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { didYouMean } from '../../../drivers/kit/suggest.js';
import type { Asset, Assets } from '../../../drivers/sdk/asset.js';
import { InputError } from '../../../drivers/sdk/index.js';
import { kindOf } from '../../assets/assets.js';
import { type Setup, setupOf } from '../../assets/setup.js';
import { type CorrectiveSettings, needsClosing } from '../../incidents/corrective/settings.js';
import type { JournalFeed } from '../../incidents/source.js';
import { iso } from '../../incidents/time.js';
import type { RuntimeAccess } from '../../runtime/access.js';
import { inSlices, inTurnOfItsOwn, mapInSlices } from '../../runtime/async.js';
import { UnknownNameError } from '../../runtime/gateway.js';
import { formatHead } from '../chain/link.js';
import type { Block } from '../history/block.js';
import { ReadAhead } from '../history/read-ahead.js';
import { identityOf, type Recorder } from '../history/recorder.js';
import { leftAt, type Member, type Roster } from '../history/roster.js';
import type { RecordWriter } from '../record-writer.js';
import { matcherOf, type Search } from '../search.js';
import type { RecordsSettings } from '../settings.js';
import type {
  CheckRecord,
  Excursion,
  History,
  JournalEntry,
  JournalLine,
  RecordedAsset,
  Report,
  Series,
  SeriesReport,
} from '../types.js';
import { checkOf } from './check-log.js';
import { Chronicle } from './chronicle.js';
import { type LocalTime, localTimes, wallTimes } from './local-time.js';
import { type Day, type Period, periodOf, type Window } from './period.js';
import { inOrderOfTime, type Scope, selectionOf } from './selection.js';
import { Summary } from './summary.js';
import { textOf } from './words.js';

const REPORT_POINTS = 400;
/** Reading ahead keeps some of each day in memory. */
const MAX_DAYS_READ_AHEAD = 31;
const SERIES_PER_TURN = 20;
const ALL_TIME = { fromMs: 0, toMs: Date.UTC(9999, 0) };

/** What every answer of a reader is narrowed to. The search is of the journal alone. */
export interface Narrowing extends Search {
  zone?: string;
}

export interface ReaderOptions extends Narrowing {
  runtime: RuntimeAccess;
  feed: JournalFeed;
  writer: RecordWriter;
  recorder: Recorder;
  roster: Roster;
  settings: RecordsSettings;
  corrective: CorrectiveSettings;
  assets: Assets;
  gatewayId: string;
  timezone: string;
  /** Aborted once nobody waits for the answer. */
  signal?: AbortSignal;
}

export type Found = Series & { setup: Setup };

export class Reader {
  readonly nowMs: number;
  readonly local: LocalTime;
  readonly wall: LocalTime;
  readonly #options: ReaderOptions;
  /** The assets that are in the zone, or were when they left. */
  readonly #inZone: Set<string> | undefined;
  readonly #warnings = new Set<string>();

  constructor(options: ReaderOptions) {
    this.#options = options;
    this.#inZone = options.zone === undefined ? undefined : options.roster.idsIn(options.zone);
    this.nowMs = options.runtime.time.advance();
    this.local = localTimes(options.timezone);
    this.wall = wallTimes(options.timezone);
  }

  period(asked: { from?: string; to?: string }): Period {
    return periodOf(asked, this.#options.timezone, this.nowMs);
  }

  /** The same, for a report. One of days to come would be an empty sheet to sign. */
  pastPeriod(asked: { from?: string; to?: string }): Period {
    const period = this.period(asked);
    if (period.days.length === 0)
      throw new InputError(`the period starts on ${period.firstDay}, which is still to come`);
    return period;
  }

  assets(): RecordedAsset[] {
    return this.#options.roster.all().map(assetOf);
  }

  /** Those that have history in the window, and those of the assets that were there, even if they never reported. */
  async series(window: Window, wanted: Partial<Series> = {}): Promise<Found[]> {
    const { writer, settings, runtime, assets, roster } = this.#options;
    const found = new Map<string, Found>();
    await inSlices(await writer.blocks.series(window.fromMs, window.toMs), (series) =>
      found.set(identityOf(series), { ...series, setup: {} }),
    );
    for (const { label, property } of settings.history) {
      const kind = kindOf(assets, label);
      const nodes = new Map(
        await mapInSlices(runtime.graph.nodes(label), (it) => [String(it.properties.id ?? it.id), it] as const),
      );
      const members = roster.all().filter((member) => member.label === label);
      await inSlices(members, ({ id }) => {
        const [series, properties] = [{ label, id, property }, nodes.get(id)?.properties ?? {}];
        if (kind.readings[0].property === property || property in properties)
          found.set(identityOf(series), { ...series, setup: setupOf(kind, property, properties) });
      });
    }
    const ours = [...found].filter(([, { id }]) => this.#inZone?.has(id) ?? true);
    const all = await inTurnOfItsOwn(() => ours.sort(([a], [b]) => a.localeCompare(b)).map(([, series]) => series));
    const fits = all.filter((it) =>
      (['id', 'label', 'property'] as const).every((key) => (wanted[key] ?? it[key]) === it[key]),
    );
    if (fits.length > 0 || wanted.id === undefined) return fits;
    const others = all.map(({ id }) => id).filter((id) => id !== wanted.id);
    throw new UnknownNameError(`there is no such history of "${wanted.id}"${didYouMean(wanted.id, others)}`);
  }

  /** Whether it is the reading that its asset's card shows. */
  isFirst({ label, property }: Series): boolean {
    return kindOf(this.#options.assets, label).readings[0].property === property;
  }

  blocks(series: Series, { fromMs, toMs }: Window, ahead?: ReadAhead): AsyncIterable<Omit<Block, 'series'>> {
    const { writer, signal } = this.#options;
    const warn = (): void => void this.#warnings.add(`Some history of ${series.id} is damaged, and shows as a gap.`);
    return untilAborted(writer.blocks.blocks(series, fromMs, Math.min(toMs, this.nowMs), warn, ahead), signal);
  }

  async history(series: Found, window: Window, points: number): Promise<History> {
    const {
      total: _total,
      days: _days,
      isFirst: _isFirst,
      ...history
    } = await this.summarise(series, window, [], points);
    return history;
  }

  /** An outage is in every window that it reaches into. With `id`, what concerns only other assets is left out. */
  async *journal({ fromMs, toMs }: Window, id?: string): AsyncIterable<JournalLine> {
    const [from, to] = [iso(fromMs), iso(toMs)];
    const [select, fits] = [selectionOf(this.#scopeOf(id)), matcherOf(this.#options)];
    for await (const entry of inOrderOfTime(this.#entries())) {
      const since = entry.type === 'outage' && entry.from < entry.at ? entry.from : entry.at;
      const ours = select(entry);
      if (ours && entry.at >= from && since < to && fits(ours)) yield this.#line(ours);
    }
  }

  /** As the journal has them, so a large zone's comes in parts. With `id`, those of one asset. */
  async *checks(window: Window, id?: string): AsyncIterable<CheckRecord> {
    const select = selectionOf(this.#scopeOf(id));
    for await (const entry of this.#entries()) {
      const record = checkOf(select(entry), window);
      if (record) yield record;
    }
  }

  /** Of one incident, oldest first. Throws an UnknownNameError. */
  async episodes(id: string): Promise<[Excursion, ...Excursion[]]> {
    const begin = (): Chronicle => new Chronicle(ALL_TIME, undefined, (entry) => this.#line(entry));
    const [entries, standing] = [this.#entries(), this.#options.feed.standing().filter((it) => it.id === id)];
    let chronicle = begin();
    for await (const entry of entries) {
      const isOurs = 'incident' in entry && entry.incident.id === id;
      // Numbers start again if the main store is lost.
      if (isOurs && entry.type === 'opened' && entry.incident.episodes === 1) chronicle = begin();
      if (isOurs || 'incidentId' in entry || 'until' in entry) chronicle.add(entry);
    }
    const [first, ...later] = this.#withClosures(chronicle.finish(standing, iso(this.nowMs)).excursions);
    if (!first) throw new UnknownNameError(`the journal has no incident ${id}`);
    return [first, ...later];
  }

  /** Readings from now on go into a span of their own, so that history can tell their extremes from earlier ones. */
  cut({ label, id, property }: Asset): void {
    this.#options.recorder.track({ label, id, property })?.cut();
  }

  heading(): Pick<Report, 'gateway' | 'timezone' | 'madeAt' | 'head'> {
    const { gatewayId, timezone, writer } = this.#options;
    return { gateway: gatewayId, timezone, madeAt: iso(this.nowMs), head: formatHead(writer.head) };
  }

  /** Of the damage that it has met so far. */
  warnings(): string[] {
    return [...this.#warnings];
  }

  /** With `id`, it is about that node alone. */
  async report(period: Period, id?: string): Promise<Report> {
    const { feed } = this.#options;
    const { firstDay, lastDay, days } = period;
    const series: SeriesReport[] = [];
    const ahead = id === undefined && days.length <= MAX_DAYS_READ_AHEAD ? new ReadAhead() : undefined;
    for (const [index, found] of (await this.series(period, { id })).entries()) {
      // What was read ahead comes without a wait for the disk, in which alarms would have had their turn.
      if (index % Math.ceil(SERIES_PER_TURN / Math.max(days.length, 1)) === 0) await nextTurn();
      const summary = await this.summarise(found, period, days, REPORT_POINTS, ahead);
      if (id === undefined && summary.days.length === 0) continue;
      const due = summary.setup.calibrationDue;
      if (due && due < (days.at(-1)?.day ?? ''))
        this.#warnings.add(`The calibration of ${found.id} was due on ${due}.`);
      series.push(summary);
    }
    const chronicle = new Chronicle(period, this.#scopeOf(id), (entry) => this.#line(entry));
    const [entries, open] = [this.#entries(), feed.standing()];
    for await (const entry of entries) chronicle.add(entry);
    const { excursions, checks, events, warnings } = chronicle.finish(open, iso(this.nowMs));
    return {
      ...this.heading(),
      firstDay,
      lastDay,
      asset: id === undefined ? undefined : (this.assets().find((it) => it.id === id) ?? { id }),
      zone: this.#options.zone,
      series,
      excursions: this.#withClosures(excursions),
      checks,
      events,
      warnings: [...this.#warnings, ...warnings],
    };
  }

  async summarise(
    { setup, ...series }: Found,
    window: Window,
    days: Day[],
    points: number,
    ahead?: ReadAhead,
  ): Promise<SeriesReport> {
    const { fromMs, toMs } = window;
    const awaitedMs = this.#options.recorder.track(series)?.awaitedSince(this.nowMs);
    const knownToMs = Math.min(toMs, awaitedMs ?? this.nowMs);
    const member = this.#options.roster.get(series);
    const absences = member ? absencesOf(member, window) : [];
    const summary = new Summary({ fromMs, toMs, knownToMs, absences, days, points, setup });
    for await (const block of this.blocks(series, window, ahead)) summary.add(block);
    const figures = summary.finish();
    return {
      ...series,
      ...figures,
      isFirst: this.isFirst(series),
      setup: { ...figures.setup, ...(member && { name: member.name ?? undefined }) },
    };
  }

  #withClosures(excursions: Excursion[]): Excursion[] {
    return excursions.map((it) => (needsClosing(this.#options.corrective, it) ? { closure: 'open', ...it } : it));
  }

  #scopeOf(id: string | undefined): Scope | undefined {
    const ids = id === undefined ? this.#inZone : new Set([id]);
    return ids && { ids, gatewayId: this.#options.gatewayId };
  }

  #entries(): AsyncIterable<JournalEntry> {
    const { writer, feed, signal } = this.#options;
    const warn = (): void => void this.#warnings.add('Some entries of the journal are damaged or missing.');
    return untilAborted(writer.journal.read(feed.oldest(), warn), signal);
  }

  #line(entry: JournalEntry): JournalLine {
    return { ...entry, text: textOf(entry, this.local) };
  }
}

async function* untilAborted<T>(items: AsyncIterable<T>, signal: AbortSignal | undefined): AsyncIterable<T> {
  signal?.throwIfAborted();
  for await (const item of items) {
    signal?.throwIfAborted();
    yield item;
  }
}

function assetOf(member: Member): RecordedAsset {
  const removedMs = leftAt(member);
  return {
    id: member.id,
    name: member.name ?? undefined,
    zone: member.zone ?? undefined,
    removedAt: removedMs === null ? undefined : iso(removedMs),
  };
}

/** The times before, between and after its spells. */
function absencesOf({ spells }: Member, window: Window): Window[] {
  const ends = [window.fromMs, ...spells.map(([, toMs]) => toMs ?? window.toMs)];
  return ends
    .map((endMs, index) => ({
      fromMs: Math.max(endMs, window.fromMs),
      toMs: Math.min(spells[index]?.[0] ?? window.toMs, window.toMs),
    }))
    .filter(({ fromMs, toMs }) => fromMs < toMs);
}
