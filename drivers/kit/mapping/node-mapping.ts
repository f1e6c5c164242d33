import type { Assets } from '../../sdk/asset.js';
import type { Input, PropertyReader, Site } from '../../sdk/index.js';
import { elementIdOf } from '../own-nodes.js';
import { Calibration } from './calibration.js';
import { Fault } from './fault.js';
import { Field } from './field.js';
import { type UnitFinder, unitFinder } from './node-unit.js';
import { MAX_ID_LENGTH, type NodeSettings } from './settings.js';

const PLACEHOLDER = /\{([^{}]+)\}/;
const NO_VALUES: ReadonlyMap<string, never> = new Map<string, never>();

/** Texts that a source takes from outside the payload, such as a topic's `{id}`. */
export type Captures = ReadonlyMap<string, string>;

/** What a mapping makes of captures, before it has seen a field. It serves every message that has the same. */
export interface NodeAddress {
  readonly captures: Captures;
  /** What each reading writes besides its id and fields: the mapping's constants, and the captures. */
  readonly properties: Readonly<Record<string, Input>>;
  /** Both are known unless a field is part of the id. */
  readonly id: string | undefined;
  readonly elementId: string | undefined;
}

/** What one message or poll says of one node. */
export interface Reading {
  mapping: NodeMapping;
  id: string;
  address: NodeAddress;
  /** The fields that were there. */
  values: Map<string, Input | Fault>;
  /** By its device's clock, in epoch ms. Without it, the reading is stamped on arrival. */
  measuredAt?: number;
  /** The raw values that involve a unit. Until `inUnitsOf`, their fields' values are those for a node with no unit. */
  withUnits?: Map<string, unknown>;
}

/** What a mapping has read: a reading, why there is none, or nothing. */
export type Entry = Reading | Fault | undefined;

/** The element that a reading was sent for. An inventory may give it to another. */
export const senderOf = ({ mapping, id, address }: Reading): string =>
  id === address.id ? (address.elementId as string) : elementIdOf(mapping.label, id);

export interface MappingOptions {
  /** For a datetime without an offset. */
  timezone: string;
  /** The source's own `into`. */
  into?: string;
  /** They say which properties a node's `unit` is about. Without them, a freezer's. */
  assets?: Pick<Assets, 'kinds'>;
}

/** Leaves the site's time zone unread until a datetime needs it, since finding it loads megabytes of ICU data. */
export function mappingOptions(
  site: Pick<Site, 'timezone'> & Partial<Pick<Site, 'assets'>>,
  into: string | undefined,
): MappingOptions {
  return {
    into,
    assets: site.assets,
    get timezone() {
      return site.timezone;
    },
  };
}

/** The names in braces in an id such as `{device}-{probe}`. */
export function placeholdersOf(id: string): string[] {
  return id.split(PLACEHOLDER).filter((_, index) => index % 2 === 1);
}

export function idFault(id: string): Fault | undefined {
  if (id.length > MAX_ID_LENGTH) return new Fault(`the id is over ${MAX_ID_LENGTH} characters`);
  // Line noise would otherwise make a new node of each garbled id.
  return /[\p{Cc}\p{Cs}\ufffd]/u.test(id) ? new Fault(`the id ${JSON.stringify(id)} is not readable text`) : undefined;
}

/** Turns raw field values into a Reading. It knows nothing of where they come from, or of the graph. */
export class NodeMapping {
  readonly label: string;
  readonly into: string | undefined;
  /** For input that has no captures. */
  readonly address: NodeAddress;
  /** Each field that has a `faultWhen`, with the boolean field that it names. */
  readonly flags: readonly { field: string; flag: string }[];
  /** The fields that are not part of the id. */
  readonly measured: readonly string[];
  /** By field. */
  readonly calibrations: ReadonlyMap<string, Calibration>;
  /** The field that tells apart senders which have the same id. */
  readonly splitBy: string | undefined;
  readonly #constants: Readonly<Record<string, Input>>;
  readonly #fields: readonly { name: string; field: Field; findUnit: UnitFinder; isMeasured: boolean }[];
  /** Literal text and placeholders' names by turns. */
  readonly #idPieces: readonly string[];

  constructor(settings: NodeSettings, options: MappingOptions, splits = true) {
    const { id = '{id}', fields, splitBy } = settings;
    const idNames = ['id', ...placeholdersOf(id), splitBy];
    const entries = Object.entries(fields);
    this.label = settings.label;
    this.splitBy = splits ? splitBy : undefined;
    this.into = settings.into ?? options.into;
    this.#constants = settings.properties ?? {};
    this.flags = entries.flatMap(([field, { faultWhen }]) => (faultWhen ? [{ field, flag: faultWhen }] : []));
    this.measured = Object.keys(fields).filter((name) => !idNames.includes(name));
    this.calibrations = new Map(
      this.measured.map((name) => [name, new Calibration(name, this.measured, this.#constants)]),
    );
    this.#fields = entries.map(([name, field]) => ({
      name,
      field: new Field(idNames.includes(name) ? { ...field, type: 'string' } : field, options),
      findUnit: unitFinder(options.assets?.kinds ?? [], settings.label, name),
      isMeasured: this.measured.includes(name),
    }));
    this.#idPieces = id.split(PLACEHOLDER);
    this.address = this.addressOf(new Map());
  }

  addressOf(captures: Captures): NodeAddress {
    let properties = this.#constants;
    for (const name of captures.keys())
      if (name !== 'id') properties = { ...properties, [name]: captures.get(name) as string };
    const id = this.#idOf(NO_VALUES, captures);
    return id instanceof Fault
      ? { captures, properties, id: undefined, elementId: undefined }
      : { captures, properties, id, elementId: elementIdOf(this.label, id) };
  }

  /**
   * `rawOf` gives a field's raw value (see Field#read), a Fault, or undefined if it is absent.
   * The answer is undefined if every measured field is absent, and a Fault if there is no telling which node is meant.
   */
  read(rawOf: (field: string) => unknown, address = this.address): Entry {
    const values = new Map<string, Input | Fault>();
    let withUnits: Reading['withUnits'];
    let hasNews = this.measured.length === 0;
    for (const { name, field, isMeasured } of this.#fields) {
      const raw = rawOf(name);
      if (raw === undefined) continue;
      hasNews ||= isMeasured;
      values.set(name, raw instanceof Fault ? raw : field.read(raw));
      if (raw instanceof Fault || !field.involvesUnit(raw)) continue;
      withUnits ??= new Map();
      withUnits.set(name, raw);
    }
    if (!hasNews) return undefined;
    const id = address.id ?? this.#idOf(values, address.captures);
    values.delete('id');
    return id instanceof Fault ? id : { mapping: this, id, address, values, withUnits };
  }

  /** The reading's values, in the units of the node that has these properties. */
  inUnitsOf(node: PropertyReader | undefined, reading: Reading): Reading['values'] {
    const values = new Map(reading.values);
    const propertyOf = (name: string): Input | undefined => {
      const sent = values.get(name);
      return typeof sent === 'string' ? sent : (this.#constants[name] ?? node?.(name));
    };
    for (const { name, field, findUnit } of this.#fields) {
      if (reading.withUnits?.has(name)) values.set(name, field.read(reading.withUnits.get(name), findUnit(propertyOf)));
    }
    return values;
  }

  #idOf(values: ReadonlyMap<string, Input | Fault>, captures: Captures): string | Fault {
    let id = this.#idPieces[0] as string;
    for (let index = 1; index < this.#idPieces.length; index += 2) {
      const name = this.#idPieces[index] as string;
      const part = captures.get(name) ?? values.get(name);
      if (part instanceof Fault) return new Fault(`no id for the ${this.label}: ${name}: ${part.cause}`);
      if (!part) return new Fault(`no id for the ${this.label}: ${name} is missing`);
      id += `${part}${this.#idPieces[index + 1]}`;
    }
    return idFault(id) ?? id;
  }
}
