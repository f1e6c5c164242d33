import { appended } from '../appended.js';
import { Fault, quote } from './fault.js';
import { Field } from './field.js';
import { withTime } from './measured-at.js';
import {
  type Captures,
  type Entry,
  type MappingOptions,
  type NodeAddress,
  NodeMapping,
  type Reading,
} from './node-mapping.js';
import { formatPath, type Item, itemsAt, type Path, valueAt, wholeItem } from './path.js';
import type { Payload } from './payload.js';
import { type RawReader, rawReader } from './raw-value.js';
import { type PayloadSettings, splitPath } from './settings.js';

const MAX_ITEMS = 1000;
/** A stored reading's time is believed from 2020 to a little after that of the message which carries it. */
const [EARLIEST_MS, LEEWAY_MS] = [Date.UTC(2020, 0), 300_000];

/** `wanted` is as it was typed in the config, and is read as whatever type the payload has. */
function equalsLoosely(value: unknown, wanted: string): boolean {
  if (typeof value === 'number') return wanted !== '' && value === Number(wanted);
  if (typeof value === 'boolean') return String(value) === wanted.toLowerCase();
  return value === wanted;
}

/** A mapping of messages or lines: `each` picks the items, `where` filters them, and `from` finds the raw values. */
export class PayloadMapping {
  readonly #settings: PayloadSettings;
  readonly #options: MappingOptions;
  readonly #node: NodeMapping;
  readonly #where: { path: Path; wanted: string }[];
  readonly #readers: Map<string, RawReader>;

  constructor(settings: PayloadSettings, options: MappingOptions) {
    const { where = {}, fields, splitBy } = settings;
    this.#settings = settings;
    this.#options = options;
    // A mapping that `where` holds to one value has one sender, and must follow the config when that is changed.
    const isPinned = splitBy !== undefined && Object.hasOwn(where, formatPath(this.#pathOf(splitBy)));
    this.#node = new NodeMapping(settings, options, !isPinned);
    this.#where = Object.entries(where).map(([path, wanted]) => ({ path: splitPath(path), wanted }));
    this.#readers = new Map(Object.entries(fields).map(([name, field]) => [name, rawReader(name, field)]));
  }

  /** Empty if the mapping does not fit the payload. */
  read(payload: Payload, captures?: Captures): (Reading | Fault)[] {
    return this.readAt(captures ? this.addressOf(captures) : this.#node.address, payload);
  }

  /** For a source that hears the same captures again and again, and keeps their address for `readAt`. */
  addressOf(captures: Captures): NodeAddress {
    return this.#node.addressOf(captures);
  }

  readAt(address: NodeAddress, payload: Payload): (Reading | Fault)[] {
    const { measuredAt, history } = this.#settings;
    const items = this.#itemsOf(payload);
    if (items.length > MAX_ITEMS) return [new Fault(`each finds more than ${MAX_ITEMS} items`)];
    let readings: (Reading | Fault)[] = [];
    let storedCount = 0;
    for (const item of items) {
      if (!this.#passes(item)) continue;
      const reading = this.#read(item, address, measuredAt);
      if (reading) readings = appended(readings, reading);
      if (!history) continue;
      const stored = itemsAt(item, history.each);
      storedCount += stored.length;
      if (storedCount > MAX_ITEMS) return [...readings, new Fault(`history has more than ${MAX_ITEMS} items`)];
      const sentAt = measuredAt && timeOf(valueAt(item, measuredAt), this.#options);
      for (const old of stored) {
        const late = believed(this.#read(old, address, history.measuredAt), sentAt);
        if (late) readings.push(late);
      }
    }
    return readings;
  }

  /** Why it does not fit: a Fault if the payload was meant for it, or else the values that `where` turned away. */
  explain(payload: Payload): Fault | string[] {
    const items = this.#itemsOf(payload).slice(0, MAX_ITEMS);
    if (items.some((item) => this.#passes(item))) {
      const paths = this.#node.measured.map((name) => formatPath(this.#pathOf(name)));
      return new Fault(`the payload has no value at ${[...new Set(paths)].join(' or ')}`);
    }
    return items.flatMap((item) =>
      this.#where.flatMap(({ path }) => {
        const value = valueAt(item, path);
        return value === undefined ? [] : [`${formatPath(path)}=${quote(value)}`];
      }),
    );
  }

  /** For a payload that gave no reading: whether it is this mapping's, and has nothing to report yet. */
  hasOnlyNulls(payload: Payload): boolean {
    const hasNull = (item: Item): boolean =>
      this.#node.measured.some((name) => valueAt(item, this.#pathOf(name)) === null);
    return (
      this.#settings.ignoreNull === true && this.#itemsOf(payload).some((item) => this.#passes(item) && hasNull(item))
    );
  }

  #read(item: Item, address: NodeAddress, measuredAt: Path | undefined): Entry {
    const rawOf = (name: string): unknown =>
      this.#settings.ignoreNull && valueAt(item, this.#pathOf(name)) === null
        ? undefined
        : this.#readers.get(name)?.(item);
    const reading = this.#node.read(rawOf, address);
    return reading && measuredAt ? withTime(reading, valueAt(item, measuredAt), this.#options) : reading;
  }

  #pathOf(field: string): Path {
    return this.#settings.fields[field]?.from ?? [field];
  }

  #itemsOf({ value }: Payload): Item[] {
    const { each, matchAs } = this.#settings;
    if (value === undefined) return [];
    const items = each ? itemsAt(wholeItem(value), each) : [wholeItem(value)];
    return matchAs === undefined ? items : withMatches(items, matchAs);
  }

  #passes(item: Item): boolean {
    for (const { path, wanted } of this.#where) if (!equalsLoosely(valueAt(item, path), wanted)) return false;
    return true;
  }
}

/** Gives each item, under `key`, the text that the `*` of `each` stood for. */
function withMatches(items: Item[], key: string): Item[] {
  return items.map((item) =>
    item.value instanceof Object ? { ...item, value: { [key]: item.match, ...item.value } } : item,
  );
}

function timeOf(raw: unknown, options: MappingOptions): number | undefined {
  const instant = new Field({ type: 'datetime' }, options).read(raw);
  return instant instanceof Date ? instant.getTime() : undefined;
}

/** A live reading from a wrong clock is stamped on arrival. A stored one is known not to be live, so it is dropped. */
function believed(stored: Entry, sentAt = Infinity): Entry {
  if (!stored || stored instanceof Fault) return stored;
  const { measuredAt = 0 } = stored;
  if (measuredAt >= EARLIEST_MS && measuredAt <= sentAt + LEEWAY_MS) return stored;
  return new Fault(`a stored reading of ${stored.id} has no time that can be believed: set its device's clock`);
}
