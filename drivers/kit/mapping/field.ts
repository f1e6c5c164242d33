// One raw value to one property value, in this order: invalid, values, the type, and then a number's own steps.
// Whatever does not pass is a Fault, never a guess: no text is ever read as 0.
import type { Input, Site } from '../../sdk/index.js';
import { Decoded, Qualified, type Qualifiers } from './decoded.js';
import { Fault, quote } from './fault.js';
import { instantOfEpoch, instantOfText } from './instant.js';
import { type Expected, NumberField } from './number-field.js';
import { numberOf } from './number-text.js';
import type { FieldSettings } from './settings.js';

const MAX_TEXT_LENGTH = 1024;
const WHOLE = /^[+-]?\d{1,19}$/;
const BOOLEANS = new Map([
  ...['true', 'on', 'yes', '1'].map((word) => [word, true] as const),
  ...['false', 'off', 'no', '0'].map((word) => [word, false] as const),
]);
const NOTHING = {};

export class Field {
  readonly #settings: FieldSettings;
  readonly #site: Pick<Site, 'timezone'>;
  readonly #invalid: Set<unknown>;
  readonly #values: Map<string, Input> | undefined;
  readonly #number: NumberField;
  readonly #isPlainNumber: boolean;

  constructor(settings: FieldSettings, site: Pick<Site, 'timezone'>) {
    const { invalid = [], values } = settings;
    this.#settings = settings;
    this.#site = site;
    this.#invalid = new Set(invalid.map((value) => numberOf(value) ?? value));
    this.#values = values && new Map(Object.entries(values));
    this.#number = new NumberField(settings, this.#invalid);
    this.#isPlainNumber = settings.type === 'number' && !values && invalid.length === 0;
  }

  /** Whether what it makes of `raw` may depend on the node's unit. */
  involvesUnit(raw: unknown): boolean {
    const { type } = this.#settings;
    if (type !== 'number' && type !== 'integer') return false;
    return (
      this.#number.unit !== undefined || raw instanceof Qualified || (typeof raw === 'string' && /[^\d.\s-]/.test(raw))
    );
  }

  /** `raw` is a value of parsed JSON, a text or a Decoded, or one of those in a Qualified. */
  read(raw: unknown, expected: Expected = NOTHING, by: Qualifiers = NOTHING): Input | Fault {
    if (typeof raw === 'number' && this.#isPlainNumber) return this.#number.read(raw, by, expected);
    if (raw instanceof Qualified) return this.read(raw.raw, expected, raw.by);
    if (raw instanceof Decoded) return this.#refuse(raw.bits) ?? this.read(raw.value, expected, by);
    if (typeof raw === 'object') return new Fault(`${quote(raw)} is not a value`);
    const scalar = typeof raw === 'string' ? raw.trim() : raw;
    if (scalar === '') return new Fault('the value is empty');
    // A number with a unit is looked up once it is in the field's own: 85 °F is no DS18B20's 85.
    const refusal = this.#refuse(by.unit && numberOf(scalar) !== undefined ? undefined : (numberOf(scalar) ?? scalar));
    return refusal ?? this.#typed(this.#values?.get(String(scalar)) ?? scalar, by, expected);
  }

  #refuse(raw: unknown): Fault | undefined {
    return this.#invalid.has(raw) ? new Fault(`${quote(raw)} is listed as invalid`) : undefined;
  }

  #typed(raw: unknown, by: Qualifiers, expected: Expected): Input | Fault {
    switch (this.#settings.type) {
      case 'number':
        return this.#number.read(raw, by, expected);
      case 'integer':
        return integerOf(raw, this.#number.read(raw, by, expected));
      case 'boolean': {
        const value = BOOLEANS.get(String(raw).toLowerCase());
        if (value === undefined) return new Fault(`${quote(raw)} is not a boolean`);
        return this.#settings.invert ? !value : value;
      }
      case 'string': {
        const text = String(raw);
        return text.length > MAX_TEXT_LENGTH ? new Fault(`the text is over ${MAX_TEXT_LENGTH} characters`) : text;
      }
      case 'datetime': {
        const count = numberOf(raw);
        const instant = count === undefined ? instantOfText(String(raw), this.#site.timezone) : instantOfEpoch(count);
        return instant ?? new Fault(`${quote(raw)} is not an ISO 8601 date and time, or a time since 1970`);
      }
    }
  }
}

function integerOf(raw: unknown, value: number | Fault): bigint | Fault {
  if (value instanceof Fault) return value;
  if (Number.isSafeInteger(value)) return BigInt(value);
  // Past 2^53 only the digits themselves are exact.
  const digits = typeof raw === 'string' && WHOLE.test(raw) && Number(raw) === value ? BigInt(raw) : undefined;
  if (digits !== undefined && BigInt.asIntN(64, digits) === digits) return digits;
  return new Fault(`${value} is not an integer that can be held exactly`);
}
