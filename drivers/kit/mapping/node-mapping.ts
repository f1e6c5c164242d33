import type { Assets } from '../../sdk/asset.js';
import type { Input, PropertyReader, Site } from '../../sdk/index.js';
import { Calibration } from './calibration.js';
import { Fault } from './fault.js';
import { Field } from './field.js';
import { type UnitFinder, unitFinder } from './node-unit.js';
import { MAX_ID_LENGTH, type NodeSettings } from './settings.js';

const PLACEHOLDER = /\{([^{}]+)\}/;

/** Texts that a source takes from outside the payload, such as a topic's `{id}`. */
export type Captures = ReadonlyMap<string, string>;
export const NO_CAPTURES: Captures = new Map();

/** What one message or poll says of one node. */
export interface Reading {
  mapping: NodeMapping;
  id: string;
  captures: Captures;
  /** The fields that were there. */
  values: Map<string, Input | Fault>;
  /** By its device's clock, in epoch ms. Without it, the reading is stamped on arrival. */
  measuredAt?: number;
  /** The raw values that involve a unit. Until `inUnitsOf`, their fields' values are those for a node with no unit. */
  withUnits?: Map<string, unknown>;
}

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
  readonly constants: Readonly<Record<string, Input>>;
  /** Each field that has a `faultWhen`, with the boolean field that it names. */
  readonly flags: readonly { field: string; flag: string }[];
  /** The fields that are not part of the id. */
  readonly measured: readonly string[];
  /** By field. */
  readonly calibrations: ReadonlyMap<string, Calibration>;
  /** The field that tells apart senders which have the same id. */
  readonly splitBy: string | undefined;
  readonly #fields: readonly { name: string; field: Field; findUnit: UnitFinder }[];
  /** Literal text and placeholders' names by turns. */
  readonly #idPieces: readonly string[];

  constructor(settings: NodeSettings, options: MappingOptions, splits = true) {
    const { id = '{id}', fields, splitBy } = settings;
    const idNames = ['id', ...placeholdersOf(id), splitBy];
    const entries = Object.entries(fields);
    this.label = settings.label;
    this.splitBy = splits ? splitBy : undefined;
    this.into = settings.into ?? options.into;
    this.constants = settings.properties ?? {};
    this.flags = entries.flatMap(([field, { faultWhen }]) => (faultWhen ? [{ field, flag: faultWhen }] : []));
    this.measured = Object.keys(fields).filter((name) => !idNames.includes(name));
    this.calibrations = new Map(
      this.measured.map((name) => [name, new Calibration(name, this.measured, this.constants)]),
    );
    this.#fields = entries.map(([name, field]) => ({
      name,
      field: new Field(idNames.includes(name) ? { ...field, type: 'string' } : field, options),
      findUnit: unitFinder(options.assets?.kinds ?? [], settings.label, name),
    }));
    this.#idPieces = id.split(PLACEHOLDER);
  }

  /**
   * `rawOf` gives a field's raw value (see Field#read), a Fault, or undefined if it is absent.
   * The answer is undefined if every measured field is absent, and a Fault if there is no telling which node is meant.
   */
  read(rawOf: (field: string) => unknown, captures = NO_CAPTURES): Reading | Fault | undefined {
    const values = new Map<string, Input | Fault>();
    let withUnits: Reading['withUnits'];
    for (const { name, field } of this.#fields) {
      const raw = rawOf(name);
      if (raw === undefined) continue;
      values.set(name, raw instanceof Fault ? raw : field.read(raw));
      if (raw instanceof Fault || !field.involvesUnit(raw)) continue;
      withUnits ??= new Map();
      withUnits.set(name, raw);
    }
    if (this.measured.length > 0 && !this.measured.some((name) => values.has(name))) return undefined;
    const id = this.#idOf(values, captures);
    values.delete('id');
    return id instanceof Fault ? id : { mapping: this, id, captures, values, withUnits };
  }

  /** The reading's values, in the units of the node that has these properties. */
  inUnitsOf(node: PropertyReader | undefined, reading: Reading): Reading['values'] {
    const values = new Map(reading.values);
    const propertyOf = (name: string): Input | undefined => {
      const sent = values.get(name);
      return typeof sent === 'string' ? sent : (this.constants[name] ?? node?.(name));
    };
    for (const { name, field, findUnit } of this.#fields) {
      if (reading.withUnits?.has(name)) values.set(name, field.read(reading.withUnits.get(name), findUnit(propertyOf)));
    }
    return values;
  }

  #idOf(values: Reading['values'], captures: Captures): string | Fault {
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
