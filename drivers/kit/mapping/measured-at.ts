// A mapping's `measuredAt`: sorts the readings of one input into those that are current and those that are late.
import type { DeviceClock, Input, SourceContext } from '../../sdk/index.js';
import { type ClockState, judge, type Sample } from './device-clock.js';
import { Fault } from './fault.js';
import { Field } from './field.js';
import { type Entry, type MappingOptions, type Reading, senderOf } from './node-mapping.js';
import { changeOf, type Transactions } from './transactions.js';

export type TimingContext = Pick<SourceContext, 'clock' | 'clockOf' | 'propertiesOf' | 'recipientOf' | 'reportedAt'>;

type States = Record<string, ClockState>;

/** The readings that one input has for one node. */
interface Batch {
  id: string;
  into: string | undefined;
  readings: Reading[];
}

/** A mapping with no fields reports only that its device is alive, which is when the node's id was last reported. */
const ALIVE = 'id';

const isTimed = (entry: Entry): boolean => !(entry instanceof Fault) && entry?.measuredAt !== undefined;

const namesOf = ({ mapping: { measured }, values }: Reading): string[] =>
  measured.length === 0 ? [ALIVE] : measured.filter((name) => values.has(name));

const textOf = (value: Input | Fault | undefined): string =>
  value instanceof Fault ? '' : String(value instanceof Date ? value.getTime() : value);

/** Gives a reading the time in `raw`. One that cannot be read counts as that of a clock which was never set. */
export function withTime(reading: Reading | Fault, raw: unknown, options: MappingOptions): Reading | Fault {
  if (reading instanceof Fault || raw === undefined || raw === null) return reading;
  const instant = raw instanceof Fault ? raw : new Field({ type: 'datetime' }, options).read(raw);
  return { ...reading, measuredAt: instant instanceof Date ? instant.getTime() : 0 };
}

export class TimedInput {
  /** What may change the graph. A reading that still has its `measuredAt` is known to be the newest. */
  readonly current: Entry[] = [];
  readonly #context: TimingContext;
  readonly #isReplayed: boolean;
  readonly #nodes: (Batch & { clock: DeviceClock; stamps: Record<string, number>; late: Reading[] })[] = [];

  /** Undefined if none of the readings has a time. */
  static of(entries: Entry[], context: TimingContext, isReplayed = false): TimedInput | undefined {
    return entries.some(isTimed) ? new TimedInput(entries, context, isReplayed) : undefined;
  }

  private constructor(entries: Entry[], context: TimingContext, isReplayed: boolean) {
    this.#context = context;
    this.#isReplayed = isReplayed;
    const batches = new Map<string, Batch>();
    const others: Entry[] = [];
    for (const entry of entries) {
      const batch = entry instanceof Fault || !entry ? undefined : this.#batchFor(entry, batches);
      batch?.readings.push(entry as Reading);
      if (!batch || !isTimed(entry)) others.push(entry);
    }
    for (const batch of batches.values()) if (batch.readings.some(isTimed)) this.#sort(batch);
    this.current.push(...others);
  }

  /** Stamps the changes that `current` has given, and adds the rest. `propertiesOf` gives what a reading would write. */
  finish(transactions: Transactions, propertiesOf: (reading: Reading) => Record<string, Input> | undefined): void {
    for (const { id, into, clock, stamps, late } of this.#nodes) {
      // Even a repeat is dispatched, so that it is acknowledged no sooner than what it repeats is on disk.
      const transaction = transactions.into(into);
      transaction.late ??= [];
      transaction.clocks ??= new Map();
      transaction.clocks.set(id, clock);
      const change = changeOf(transaction, id);
      if (change && Object.keys(stamps).length > 0) change.measuredAt = stamps;
      for (const reading of late.filter(({ mapping }) => mapping.measured.length > 0)) {
        const written = propertiesOf(reading);
        const properties = Object.fromEntries(namesOf(reading).map((name) => [name, written?.[name] ?? null]));
        transaction.late.push({ id, at: reading.measuredAt as number, properties });
      }
    }
  }

  /** Undefined for a reading that no node takes. */
  #batchFor(reading: Reading, batches: Map<string, Batch>): Batch | undefined {
    const { into } = reading.mapping;
    const own = senderOf(reading);
    const id = into === undefined ? own : this.#context.recipientOf(own, reading.values, into);
    if (id === undefined) return undefined;
    const key = JSON.stringify([into, id]);
    if (!batches.has(key) && (into === undefined || this.#context.propertiesOf(id, into)))
      batches.set(key, { id, into, readings: [] });
    return batches.get(key);
  }

  #sort(batch: Batch): void {
    const { id, into, readings } = batch;
    const now = this.#context.clock.now();
    const known = this.#context.clockOf(id, into);
    const states = { ...(known?.state as States | undefined) };
    const [current, late] = [new Parts(), new Parts()];
    const stamps: Record<string, number> = {};
    let [problem, hasNews] = [undefined as string | undefined, false];
    for (const name of new Set(readings.filter(isTimed).flatMap(namesOf))) {
      const all = readings.filter((reading) => namesOf(reading).includes(name));
      const samples = all.filter(isTimed).map((reading): Sample & { reading: Reading } => ({
        reading,
        at: reading.measuredAt as number,
        value: textOf(reading.values.get(name)),
      }));
      // A value without a time, beside those that have one, is the present one.
      const reportedAt = samples.length < all.length ? Infinity : this.#context.reportedAt(id, name, into);
      const verdict = judge(Object.hasOwn(states, name) ? (states[name] as ClockState) : {}, samples, {
        now,
        reportedAt,
      });
      const { sample, at } = verdict.current ?? {};
      const isNewest = sample !== undefined && verdict.problem === undefined;
      if (sample) current.add(sample.reading, name, isNewest ? sample.at : undefined);
      // When a broker sends a message again says nothing of its device's clock.
      if (this.#isReplayed && !isNewest) continue;
      if (at !== undefined) stamps[name] = at;
      for (const it of verdict.late) late.add(it.sample.reading, name, it.at);
      states[name] = verdict.state;
      problem ??= verdict.problem;
      hasNews ||= sample !== undefined;
    }
    this.current.push(...current.all());
    const clock = { problem: problem ?? (hasNews ? undefined : known?.problem), state: states };
    this.#nodes.push({ ...batch, clock, stamps, late: late.all() });
  }
}

/** Copies of readings, each with those of its fields that share a time. */
class Parts {
  readonly #parts = new Map<Reading, Reading[]>();

  add(reading: Reading, name: string, measuredAt: number | undefined): void {
    const parts = this.#parts.get(reading) ?? [];
    this.#parts.set(reading, parts);
    let part = parts.find((it) => it.measuredAt === measuredAt);
    if (!part) {
      const idFields = [...reading.values].filter(([field]) => !reading.mapping.measured.includes(field));
      part = { ...reading, measuredAt, values: new Map(idFields) };
      parts.push(part);
    }
    if (reading.values.has(name)) part.values.set(name, reading.values.get(name) as Input | Fault);
  }

  all(): Reading[] {
    return [...this.#parts.values()].flat();
  }
}
