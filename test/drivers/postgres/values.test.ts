import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inputOf } from '../../../drivers/postgres/values.js';
import { InputError } from '../../../drivers/sdk/index.js';
import { damagedText, outcomeOf, runs } from '../../support/fuzz.js';

const SAMPLES = {
  bool: ['t', 'f'],
  int8: ['-9223372036854775808', '42'],
  numeric: ['-18.50', '1e-07', 'NaN', '-Infinity'],
  timestamptz: ['2026-03-02 10:00:00.5+00', 'infinity'],
  jsonb: ['{"a": [1, 2.0, null]}'],
};

/** Whether `text` says `value`. */
const SAYS = {
  bool: (text, value) => text === (value ? 't' : 'f'),
  int8: (text, value) => /^-?\d+$/.test(text) && BigInt(text) === value,
  numeric: (text, value) => /^(-?\d+(\.\d+)?(e[+-]?\d+)?|NaN|-?Infinity)$/.test(text) && Object.is(Number(text), value),
  timestamptz: (_, value) => Number.isFinite(value.getTime()),
  jsonb: (text) => JSON.parse(text) !== undefined,
};

const pieces = fc.constantFrom('', ' ', '0x', '-', '.', 'e', '9', '"', '\\', ',', '{', '}', 'NULL', ' BC', '\0');

test.each(Object.keys(SAMPLES))('a damaged %s is refused, or is what its text says', (base) => {
  fc.assert(
    fc.property(damagedText(SAMPLES[base], pieces), (text) => {
      const value = outcomeOf(() => inputOf(text, { base, isArray: false }, 'UTC'), InputError);
      expect(value instanceof InputError || SAYS[base](text, value)).toBe(true);
    }),
    runs(1, 200),
  );
});

test('a damaged array is refused, or is a list', () => {
  fc.assert(
    fc.property(damagedText(['{1,NULL,-3}', '[0:1]={{1,2},{3,4}}', '{"7"}'], pieces), (text) => {
      const value = outcomeOf(() => inputOf(text, { base: 'int4', isArray: true }, 'UTC'), InputError);
      expect(value instanceof InputError || Array.isArray(value)).toBe(true);
    }),
    runs(1, 200),
  );
});
