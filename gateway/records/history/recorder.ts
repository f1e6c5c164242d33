// Feeds the tracks from the graph's transactions. A query would do the same through an outbox, which stores every reading.
import { isDeepStrictEqual } from 'node:util';
import type { Assets } from '../../../drivers/sdk/asset.js';
import type { Change, Log, StoredElement } from '../../../drivers/sdk/index.js';
import { kindOf } from '../../assets/assets.js';
import { numberOf, type Properties, silentAfterMs } from '../../assets/properties.js';
import { setupNames, setupOf, textOf } from '../../assets/setup.js';
import type { Transaction } from '../../runtime/access.js';
import type { RecordsSettings } from '../settings.js';
import type { Series } from '../types.js';
import { ByElement } from './by-element.js';
import { type OnChange, Track, type TrackOptions } from './track.js';

type Settings = Pick<RecordsSettings, 'history' | 'interval' | 'gapAfter'> & { assets: Assets };

export interface RecorderHost {
  element(sourceId: string, id: string): StoredElement | undefined;
  onChange: OnChange;
  log: Log;
}

/** The properties of a node that go with one of its readings. */
interface Names {
  reading: string;
  raw: string;
  setup: ReadonlySet<string>;
}

interface Probe {
  track: Track;
  options: TrackOptions;
  /** That of `options`, which a reading would otherwise have to reach for. */
  offset: number | undefined;
  names: Names;
  /** The node's properties, as of the last change to its set-up. */
  properties: Properties | undefined;
}

export const identityOf = ({ label, id, property }: Series): string => JSON.stringify([label, id, property]);

/** Calibrated value minus raw value. */
function offsetOf(properties: Properties, names: Names): number | undefined {
  const [value, raw] = [numberOf(properties[names.reading]), numberOf(properties[names.raw])];
  return value === undefined || raw === undefined ? undefined : Number((value - raw).toFixed(6));
}

function altersSetup(given: Properties, probe: Probe): boolean {
  for (const name in given) if (probe.names.setup.has(name) && given[name] !== probe.properties?.[name]) return true;
  return false;
}

/** A value that a change of config gives with its time is an earlier reading in another unit, and history has that. */
function withoutRestated({ measuredAt = {}, properties = {}, ...change }: Change): Change {
  return {
    ...change,
    properties: Object.fromEntries(Object.entries(properties).filter(([name]) => !(name in measuredAt))),
  };
}

export class Recorder {
  readonly #host: RecorderHost;
  #settings: Settings;
  /** A node that is left out has none. */
  readonly #probes = new ByElement<Probe[]>();
  readonly #tracks = new Map<string, Track>();
  /** By label and property. */
  readonly #names = new Map<string, Names>();

  constructor(settings: Settings, host: RecorderHost) {
    this.#settings = settings;
    this.#host = host;
  }

  configure(settings: Settings): void {
    const isSameSeries = isDeepStrictEqual(settings.history, this.#settings.history);
    this.#settings = settings;
    this.#names.clear();
    for (const probe of this.#probes.values().flat()) probe.properties = undefined;
    if (isSameSeries) return;
    this.#probes.clear();
    this.#tracks.clear();
  }

  track(series: Series): Track | undefined {
    return this.#tracks.get(identityOf(series));
  }

  /** The series that a node's readings go into, each as it is set up now. */
  seriesOf({ id, labels, properties }: StoredElement): { series: Series; options: TrackOptions }[] {
    return this.#settings.history
      .filter(({ label }) => labels.includes(label))
      .map(({ label, property }) => {
        const series = { label, id: textOf(properties.id) ?? id, property };
        return { series, options: this.#optionsOf(series, properties, offsetOf(properties, this.#namesOf(series))) };
      });
  }

  shift(byMs: number): void {
    for (const track of this.#tracks.values()) track.shift(byMs);
  }

  see({ sourceId, changes, at, isRestored, isDeclared, late = [] }: Transaction): void {
    if (isRestored) return;
    for (const reading of late) {
      for (const { track } of this.#probes.get(sourceId, reading.id) ?? [])
        if (track.series.property in reading.properties) track.release(reading.at);
    }
    for (const change of changes) {
      if (change.op === 'delete') this.#forget(sourceId, change.id);
      else
        for (const probe of this.#probes.get(sourceId, change.id) ?? this.#meet(sourceId, change))
          this.#feed(probe, sourceId, isDeclared ? withoutRestated(change) : change, at);
    }
  }

  #meet(sourceId: string, { id, properties = {} }: Change): Probe[] {
    const { history } = this.#settings;
    const node = history.some(({ property }) => property in properties) && this.#host.element(sourceId, id);
    if (!node || !history.some(({ label }) => node.labels.includes(label))) return [];
    const probes: Probe[] = [];
    for (const { label, property } of history.filter(({ label }) => node.labels.includes(label))) {
      const series = { label, id: textOf(node.properties.id) ?? id, property };
      if (this.track(series)) {
        this.#host.log.warn(`two sources have a ${label} "${series.id}", so that of ${sourceId} is not recorded`);
        continue;
      }
      const options = this.#optionsOf(series, node.properties, undefined);
      const track = new Track(series, options, this.#host.onChange);
      this.#tracks.set(identityOf(series), track);
      probes.push({ track, options, offset: undefined, names: this.#namesOf(series), properties: node.properties });
    }
    // A list that has been pushed to has room for 17.
    this.#probes.set(sourceId, id, probes.slice());
    return probes;
  }

  #namesOf({ label, property }: Series): Names {
    const key = JSON.stringify([label, property]);
    const names = this.#names.get(key) ?? {
      reading: property,
      raw: `${property}Raw`,
      setup: new Set(setupNames(kindOf(this.#settings.assets, label), property)),
    };
    this.#names.set(key, names);
    return names;
  }

  #forget(sourceId: string, id: string): void {
    for (const { track } of this.#probes.take(sourceId, id) ?? []) this.#tracks.delete(identityOf(track.series));
  }

  #feed(probe: Probe, sourceId: string, { op, id, properties = {}, measuredAt }: Change, atMs: number): void {
    const property = probe.names.reading;
    if (op === 'insert' || altersSetup(properties, probe)) {
      const current = this.#host.element(sourceId, id)?.properties ?? {};
      probe.track.amend(this.#optionsOf(probe.track.series, current, undefined).setup, atMs);
      probe.properties = undefined;
    }

    const value = numberOf(properties[property]);
    const measuredMs = measuredAt?.[property];
    if (measuredMs !== undefined) probe.track.release();
    if (Array.isArray(properties.faults) && properties.faults.includes(property)) probe.track.interrupt(atMs);
    else if (value !== undefined) {
      const offset = offsetOf(properties, probe.names);
      if (!probe.properties || offset !== probe.offset) {
        probe.offset = offset;
        probe.properties = this.#host.element(sourceId, id)?.properties ?? {};
        const options = this.#optionsOf(probe.track.series, probe.properties, offset);
        if (!isDeepStrictEqual(options, probe.options)) probe.options = options;
      }
      if (measuredMs === undefined) probe.track.read(value, atMs, probe.options);
      else probe.track.resume(value, Math.min(measuredMs, atMs), probe.options);
    } else if (op === 'insert' || property in properties) probe.track.interrupt(atMs);
  }

  #optionsOf({ label, property }: Series, properties: Properties, offset: number | undefined): TrackOptions {
    const kind = kindOf(this.#settings.assets, label);
    return {
      intervalMs: this.#settings.interval,
      gapAfterMs: silentAfterMs(properties, this.#settings.gapAfter ?? kind.silentAfterMs),
      setup: { ...setupOf(kind, property, properties), offset },
    };
  }
}
