// Readings to graph changes. A node's `faults` list lives in the graph and nowhere else: each reading starts from
// the stored list and touches only the names of its own fields. Since `dispatch` applies a change before it returns,
// that is right across messages, mappings, sources and restarts. Readings of one node in one input are merged first.
import {
  type Input,
  InputError,
  messageOf,
  type PropertyReader,
  type RawInput,
  type SourceBase,
  type SourceContext,
} from '../../sdk/index.js';
import type { Stray } from '../../sdk/input-log.js';
import { appended } from '../appended.js';
import { Fault } from './fault.js';
import { TimedInput, type TimingContext } from './measured-at.js';
import { type Entry, type Reading, senderOf } from './node-mapping.js';
import type { Payload } from './payload.js';
import type { PayloadMapping } from './payload-mapping.js';
import { placed } from './placement.js';
import { changeOf, type Transaction, Transactions } from './transactions.js';

const DONE = Promise.resolve();

export interface FeedOptions {
  lazy?: boolean;
  /** An old message, sent again. It may introduce a node, or an inventory node's property, but updates none. */
  replayed?: boolean;
  /** Where it came from, such as a topic. Health lists one whose input names no node, until some does. */
  origin?: string;
}

type Context = Pick<SourceContext, 'input'> & TimingContext;
type Properties = Record<string, Input>;

const faultsOf = (stored: PropertyReader | undefined): string[] => (stored?.('faults') ?? []) as string[];

/** Apart from its caller, where a closure would cost every reading an allocation. */
const without = (names: string[], name: string): string[] => names.filter((other) => other !== name);

/** Faults the fields whose `faultWhen` is raised, in this reading or, if it does not say, in the last that did. */
function applyFlags({ mapping, values }: Reading, stored: PropertyReader | undefined): void {
  for (const { field, flag } of mapping.flags) {
    const said = values.get(flag);
    const isRaised = typeof said === 'boolean' ? said : values.has(field) && stored?.(flag) === true;
    if (isRaised) values.set(field, new Fault(`${flag} is true`));
  }
}

/** Removes from a replayed reading the fields that the node already has. Returns whether any are left. */
function keepUnreported({ mapping, values }: Reading, stored: PropertyReader): boolean {
  if (mapping.into === undefined) return false;
  for (const name of values.keys()) {
    if (stored(name) !== undefined || faultsOf(stored).includes(name)) values.delete(name);
  }
  return values.size > 0;
}

function isUsable(reading: Entry): boolean {
  if (!reading || reading instanceof Fault) return false;
  const { measured } = reading.mapping;
  for (const name of measured) {
    const value = reading.values.get(name);
    if (value !== undefined && !(value instanceof Fault)) return true;
  }
  return measured.length === 0;
}

const isFault = (reading: Entry): boolean => reading instanceof Fault;

/** Dispatches a source's readings, and accounts for all of its input in its InputLog. Make it in `onStart`. */
export class Feed {
  readonly #source: Pick<SourceBase, 'dispatch'>;
  readonly #context: Context;
  #last: { commit: Promise<void>; written: Promise<void>; lazy: boolean | undefined } | undefined;

  constructor(source: Pick<SourceBase, 'dispatch'>, context: Context) {
    this.#source = source;
    this.#context = context;
  }

  /**
   * All that one input said, as one transaction for each source whose nodes it fills. Resolves as `dispatch` does,
   * and also for input that can never be used. If lazy, it never rejects.
   */
  write(raw: RawInput, given: Entry[], options: FeedOptions = {}): Promise<void> {
    const readings = placed(given, this.#context);
    const transactions = new Transactions(options.lazy);
    const { origin } = options;
    if (origin !== undefined && readings.length > 0 && !readings.some(isFault)) this.#context.input.mended(origin);
    const timed = TimedInput.of(readings, this.#context, options.replayed);
    for (const reading of timed?.current ?? readings) {
      if (reading instanceof Fault) this.#context.input.rejected(raw, reading.cause, origin);
      else if (reading) this.#add(raw, reading, transactions, options);
    }
    timed?.finish(transactions, this.#propertiesOf.bind(this, raw));
    let written = DONE;
    for (const transaction of transactions.all) {
      const next = this.#dispatch(raw, transaction, readings.some(isUsable));
      written = written === DONE ? next : Promise.all([written, next]).then(() => {});
    }
    return written;
  }

  /** Accounts for a payload that none of `mappings` fits. `origin`, such as a topic, is listed if it is unknown. */
  unmatched(raw: RawInput, payload: Payload, mappings: PayloadMapping[], origin: string): void {
    if (mappings.some((mapping) => mapping.hasOnlyNulls(payload))) return;
    const reasons = mappings.map((mapping) => mapping.explain(payload));
    const cause = payload.problem ?? reasons.find((reason) => reason instanceof Fault)?.cause;
    if (cause !== undefined) this.#context.input.rejected(raw, cause, origin);
    else this.#context.input.unknown(raw, [origin, ...new Set(reasons.flat())].join(' '), 'no mapping fits it');
  }

  /** What a late reading would have written. */
  #propertiesOf(raw: RawInput, late: Reading): Properties | undefined {
    const transactions = new Transactions();
    this.#add(raw, late, transactions, { isLate: true });
    return transactions.all[0]?.changes[0]?.properties;
  }

  #add(raw: RawInput, reading: Reading, transactions: Transactions, options: FeedOptions & { isLate?: true }): void {
    const { label, into, calibrations } = reading.mapping;
    const sender = senderOf(reading);
    const id = into === undefined ? sender : this.#context.recipientOf(sender, reading.values, into);
    const stored = id === undefined ? undefined : this.#context.propertiesOf(id, into);
    if (id === undefined || (!stored && into !== undefined)) {
      this.#turnAway(raw, reading, id === undefined);
      return;
    }
    applyFlags(reading, stored);
    if (options.replayed && reading.measuredAt === undefined && stored && !keepUnreported(reading, stored)) return;

    const transaction = transactions.into(into);
    let change = changeOf(transaction, id);
    if (!change) {
      change = stored
        ? { op: 'update', id, properties: {} }
        : { op: 'update', id, labels: [label], properties: { faults: [] } };
      transaction.changes = appended(transaction.changes, change);
    }
    const properties = Object.assign(change.properties, reading.address.properties);
    properties.id = id === sender ? reading.id : (stored?.('id') as string);
    for (const name of reading.values.keys()) {
      const read = reading.values.get(name) as Input | Fault;
      const value = typeof read === 'number' ? (calibrations.get(name)?.apply(read, stored, properties) ?? read) : read;
      const faults = (properties.faults as string[] | undefined) ?? faultsOf(stored);
      if (value instanceof Fault) {
        this.#reject(raw, value, name, id, into);
        if (!faults.includes(name)) properties.faults = [...faults, name].sort();
      } else {
        properties[name] = value;
        if (!faults.includes(name) || options.isLate) continue;
        properties.faults = without(faults, name);
        this.#context.input.mended(`${name} of ${id}`);
      }
    }
  }

  #reject(raw: RawInput, { cause }: Fault, name: string, id: string, into: string | undefined): void {
    // Another source may mend it, or the node may be retired.
    const isOver = (): boolean => !faultsOf(this.#context.propertiesOf(id, into)).includes(name);
    this.#context.input.rejected(raw, `${name} of ${id}: ${cause}`, `${name} of ${id}`, isOver);
  }

  #turnAway(raw: RawInput, reading: Reading, isSwappedOut: boolean): void {
    const { id, values } = reading;
    const { label, into = '' } = reading.mapping;
    const cause = isSwappedOut
      ? `the ${label} "${id}" has another sensor now: switch this one off, or give it to an asset`
      : `the inventory "${into}" has no ${label} with the id "${id}": add it, or correct the sensor's id`;
    const plain = [...values].filter((entry): entry is [string, Stray['values'][string]] =>
      ['number', 'boolean'].includes(typeof entry[1]),
    );
    const sender = senderOf(reading);
    const isKnown = (): boolean => {
      const recipient = this.#context.recipientOf(sender, values, into);
      return recipient !== undefined && this.#context.propertiesOf(recipient, into) !== undefined;
    };
    this.#context.input.unknown(raw, sender, cause, isKnown);
    this.#context.input.stray({ id, label, inventory: into, values: Object.fromEntries(plain) }, isKnown);
  }

  #dispatch(raw: RawInput, transaction: Transaction, hasValue: boolean): Promise<void> {
    const commit = this.#source.dispatch(transaction.changes, transaction);
    // Dispatches of one commit share a promise, and a refusal has its own. Sharing ours too lets callers wait in bulk.
    if (commit !== this.#last?.commit || transaction.lazy !== this.#last.lazy)
      return this.#follow(commit, raw, transaction, hasValue);
    this.#context.input.accepted(raw, transaction.changes, hasValue);
    return this.#last.written;
  }

  #follow(commit: Promise<void>, raw: RawInput, { changes, lazy }: Transaction, hasValue: boolean): Promise<void> {
    const { input } = this.#context;
    let isRefused = false;
    const written = commit.catch((error: unknown) => {
      isRefused = true;
      if (!(error instanceof InputError || lazy)) throw error;
      input.rejected(raw, messageOf(error));
    });
    this.#last = { commit, written, lazy };
    // A refusal is known at once, so its handler runs before this one. The commit may be a long time coming.
    void DONE.then(() => {
      if (!isRefused) input.accepted(raw, changes, hasValue);
    });
    return written;
  }
}
