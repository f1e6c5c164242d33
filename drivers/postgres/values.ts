// The server's text for a value, to a property. The snapshot and the stream both come through here, so they agree.
import { types } from 'pg';
import { parseTypedJson } from '../kit/json.js';
import { instantOfText } from '../kit/mapping/instant.js';
import { type Input, InputError, messageOf } from '../sdk/index.js';
import type { Column } from './tables.js';

/** Makes the text of each type what is expected here, whatever the server's or the user's own settings. */
export const TEXT_SETTINGS = `SET DateStyle = ISO; SET IntervalStyle = iso_8601; SET TimeZone = UTC;
  SET extra_float_digits = 3; SET bytea_output = hex`;

/** The most that the engine takes. */
export const MAX_TEXT_LENGTH = 100_000;

const ENDS_OF_TIME = new Map([
  ['infinity', '9999-12-31 00:00:00Z'],
  ['-infinity', '0001-01-01 00:00:00Z'],
]);

/** pg's declarations have this as a function. */
const arrayParser = types.arrayParser as unknown as {
  create(text: string, itemOf: (text: string) => Input): { parse(): Input[] };
};

function instantOf(text: string, timezone: string): Date {
  const instant = instantOfText(ENDS_OF_TIME.get(text) ?? text, timezone);
  if (!instant) throw new InputError(`${text} is not in the years 1 to 9999`);
  return instant;
}

/** `Number` and `BigInt` would read an empty text as 0. */
function inForm(text: string, form: RegExp, type: string): string {
  if (form.test(text)) return text;
  throw new InputError(`it is no value of the type ${type}`);
}

function scalarOf(text: string, type: string, timezone: string): Input {
  switch (type) {
    case 'bool':
      return inForm(text, /^[tf]$/, type) === 't';
    case 'int2':
    case 'int4':
    case 'int8':
      return BigInt(inForm(text, /^-?\d+$/, type));
    case 'float4':
    case 'float8':
    case 'numeric':
      return Number(inForm(text, /^(-?\d+(\.\d+)?(e[+-]?\d+)?|NaN|-?Infinity)$/, type));
    case 'timestamp':
    case 'timestamptz':
      return instantOf(text, timezone);
    case 'json':
    case 'jsonb':
      return parseTypedJson(text);
    default:
      return text;
  }
}

/** Throws an InputError for a value that no property can hold. */
export function inputOf(text: string, { base, isArray }: Column, timezone: string): Input {
  if (text.length > MAX_TEXT_LENGTH) throw new InputError(`it has over ${MAX_TEXT_LENGTH} characters`);
  const itemOf = (item: string): Input => scalarOf(item, base, timezone);
  if (!isArray) return itemOf(text);
  try {
    // An array that does not start at 1 has its bounds in front.
    return arrayParser.create(text.slice(text.indexOf('{')), itemOf).parse();
  } catch (error) {
    throw new InputError(messageOf(error));
  }
}
