// Whatever the text, the only failures are a QueryError and an EvaluationError.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SCALAR_FUNCTIONS } from '../../../gateway/cypher/functions/library.js';
import {
  decode,
  EvaluationError,
  encode,
  Node,
  Path,
  parse,
  print,
  QueryError,
  Relationship,
  same,
  toJson,
} from '../../../gateway/cypher/index.js';
import { contextWith, evaluate, OutOfBudget, refusal } from '../../support/cypher.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? 3000);
const sample = (arbitrary) => fc.sample(arbitrary, { seed: 7, numRuns: RUNS });

const n = new Node('s/n', 'n', new Map([['a', 1]]), 0, ['A']);
const r = new Relationship('s/r', 'r', new Map(), 0, 'T', 'n', 'n');
const variables = { n, r, p: new Path([n, n], [r]), x: 2, s: 'day', l: [1n, null, 'a'] };

const LEAVES =
  `null true 0 -1 3 0.5 -0.0 1e308 9223372036854775807 -9223372036854775808 (0.0/0) (1/0.0) '' 'a🥶' '2025-03-30T02:30'
  'P1M' '+01:00' 'UP' [] {} date() time() localdatetime() datetime() datetime('2025T01[Europe/Oslo]') date('+999999999-12-31')
  duration('P1M1DT1.5S') duration({days:9e15}) duration({seconds:-9e18}) n r p x s l`.split(/\s+/);
const OPERATORS = ['+', '-', '*', '/', '%', '^', '=', '<>', '<', '>=', 'AND', 'OR', 'XOR', 'IN', '=~', 'CONTAINS'];
const KEYS = [
  'a',
  'year',
  'week',
  'hour',
  'date',
  'time',
  'timezone',
  'epochMillis',
  'months',
  'seconds',
  'nanosecond',
];
const FORMS = [
  '[#, #]',
  '{@: #}',
  '{year: 2024, @: #}',
  '(#).@',
  '(#)[#]',
  '(#)[#..#]',
  '(-#)',
  '(NOT #)',
  '(# IS NULL)',
  '((#):A)',
  'n {.*, @: #}',
  '(# < # <= #)',
  'CASE # WHEN # THEN # END',
  'coalesce(#, #)',
  '[x IN # WHERE # | #]',
  'single(x IN # WHERE #)',
  'reduce(s = #, x IN # | #)',
];

const fill = (form, parts, key) => parts.reduce((text, part) => text.replace('#', () => part), form.replace('@', key));
const forms = fc.oneof(
  fc.constantFrom(...FORMS),
  fc.constantFrom(...OPERATORS.map((operator) => `(# ${operator} #)`)),
  fc.constantFrom(
    ...Array.from(SCALAR_FUNCTIONS.values(), ({ name, parameters }) => `${name}(${parameters.map(() => '#')})`),
  ),
);
const expression = fc.memo((depth) => {
  const leaf = fc.constantFrom(...LEAVES);
  if (depth <= 1) return leaf;
  const parts = fc.array(fc.oneof(leaf, expression(depth - 1)), { minLength: 3, maxLength: 3 });
  return fc.tuple(forms, parts, fc.constantFrom(...KEYS)).map((args) => fill(...args));
});
const expressions = sample(expression(3));

test('an expression gives a value that can be stored and shown, or a known error', () => {
  let values = 0;
  for (const text of expressions) {
    try {
      const value = evaluate(text, variables, contextWith(100_000));
      expect(same(decode(JSON.parse(JSON.stringify(encode(value)))), value)).toBe(true);
      expect(JSON.parse(JSON.stringify(toJson(value)))).toEqual(toJson(value));
      values++;
    } catch (error) {
      if (![QueryError, EvaluationError, OutOfBudget].some((known) => error instanceof known))
        throw new Error(text, { cause: error });
    }
  }
  expect(values).toBeGreaterThan(RUNS / 5);
});

test('a printed expression reads back as itself', () => {
  const reprint = (text) => print(parse(`RETURN ${text}`).branches[0][0].items[0].expression);
  // Negating the lowest Integer's literal is refused.
  for (const text of expressions.filter((text) => !text.includes('-9223372036854775808')))
    expect(reprint(reprint(text))).toBe(reprint(text));
});

const QUERIES = [
  'MATCH p = ( a : A | B { k : 1 } ) - [ r : T * 1 .. 2 ] -> ( b WHERE b . k ) WHERE NOT ( a ) <- - ( ) RETURN * ORDER BY a . k DESC SKIP 1 LIMIT 2',
  'MATCH ( a ) OPTIONAL MATCH ( a ) - - ( b ) WITH DISTINCT a , count ( b ) + a . k AS n WHERE drasi.trueFor ( n > 1 , 5 ) RETURN a { . k , n }',
  'UNWIND [ x IN range ( 1 , 3 ) | x ] AS y RETURN y , drasi.slidingWindow ( 5 , max ( y ) ) AS m UNION ALL RETURN "s" AS y , $q AS m',
  'MATCH ( a ) WHERE EXISTS { MATCH ( a ) - - ( b ) WITH count ( * ) AS c RETURN c } RETURN [ ( a ) - -> ( c ) | CASE WHEN c : A THEN 1 END ]',
].map((query) => query.split(' '));

test('a damaged query is accepted or refused with a place and a cause', () => {
  const token = fc.oneof(
    fc.constantFrom(...QUERIES.flat()),
    fc.constantFrom(...QUERIES.flat()),
    fc.string({ unit: 'binary', maxLength: 2 }),
    fc.string({ maxLength: 2 }),
  );
  const edits = fc.array(fc.tuple(fc.nat(60), fc.nat(2), fc.array(token, { maxLength: 1 })), {
    minLength: 1,
    maxLength: 2,
  });
  expect(QUERIES.map((tokens) => refusal(tokens.join(' '), { q: 1 }))).toEqual(QUERIES.map(() => 'accepted'));
  for (const [tokens, changes] of sample(fc.tuple(fc.constantFrom(...QUERIES), edits))) {
    const query = changes
      .reduce((edited, [at, removed, added]) => edited.toSpliced(at, removed, ...added), tokens)
      .join(' ');
    expect(refusal(query, { q: 1 }), query).toMatch(/^(accepted|\d+:\d+ (?!.*(undefined|\[object)).+)/);
  }
});
