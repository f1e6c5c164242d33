import { describe, expect, test } from 'vitest';
import { parse, print, printPattern } from '../../../gateway/cypher/index.js';
import { evaluate, lastClause, refusal } from '../../support/cypher.js';

const read = (text) => print(parse(`RETURN ${text}`).branches[0][0].items[0].expression);

describe('expressions', () => {
  test.each([
    ['a OR b XOR c AND NOT d = e', 'a OR (b XOR (c AND (NOT (d = e))))'],
    ['a = b + c * d ^ -e.f', 'a = (b + (c * (d ^ (-e.f))))'],
    ['a - b - c', '(a - b) - c'],
    ['a + b IN c IS NULL != d', '(((a + b) IN c) IS NULL) <> d'],
    ['2 <= t < 8', '2 <= t < 8'],
    ['a<-1', 'a < -1'],
    ['(a + b)--(c)', '(a + b) - (-c)'],
    ['(a)--(b)', 'EXISTS { MATCH (a)-[]-(b) }'],
    ['[x IN l]', '[x IN l]'],
    ['[(x IN l)]', '[(x IN l)]'],
    ['[x IN l, y]', '[(x IN l), y]'],
    ['[x IN l WHERE x:A | x.b]', '[x IN l WHERE x:A | x.b]'],
    ['[p = (a)<-[:A|:B*..3]-() | p]', '[p = (a)<-[:A|B*1..3]-() | p]'],
    ['l[1..][..-1][0]', 'l[1..][..-1][0]'],
    ['f {.a, b, c: 1, .*}', 'f {.*, a: f.a, b: b, c: 1}'],
    ['exists(f.temp)', 'f.temp IS NOT NULL'],
    ['order.limit + end + notes + `a``b`', '((order.limit + end) + notes) + `a``b`'],
    ['température /* °C */ starts\nwith "x" // why', "température STARTS WITH 'x'"],
  ])('%s', (text, printed) => expect(read(text)).toBe(printed));

  test.each([
    ['-9223372036854775808', -(2n ** 63n)],
    ['0x1e+0o17', 45n],
    ['.5e1', 5],
    [String.raw`'\t\u00e9\U0001F976\\\''`, "\té🥶\\'"],
  ])('the literal %s', (text, value) => expect(evaluate(text)).toBe(value));
});

test('conditions inside a pattern join the WHERE', () => {
  const [match] = parse('MATCH (a:X|Y:Z WHERE a.t > 1)-[r WHERE r.on]->(b) WHERE b.ok RETURN a').branches[0];
  expect(printPattern(match.patterns[0])).toBe('(a:Z)-[r]->(b)');
  expect(print(match.where)).toBe('(((a.t > 1) AND ((a:X) OR (a:Y))) AND r.on) AND b.ok');
});

test('a query pasted from a web page or saved on Windows has the same columns', () => {
  const pasted = '\ufeffMATCH\u00a0(f)\u200b\r\nRETURN f.a\u202f+\r\n1\u200b +\u00a02;\r\n';
  expect(lastClause(pasted).items[0].name).toBe('f.a +\n1 + 2');
});

test.each([
  ['MATCH (f)\r\nRETRUN f', /^2:1 .*found "RETRUN"; did you mean "RETURN"/],
  ['MATCH (f)\nWHERE f.t >\n\n', /^2:12 expected an expression, but found the end/],
  ['MATCH (f) WHERE f.a ADN f.b RETURN f', /^1:21 .*did you mean "AND"/],
  ['MATCH (f) RETURN f.a f.b', /^1:22 expected AS, ",", ORDER, SKIP, LIMIT or the end of the query/],
  ['RETURN [1, 2', /^1:13 expected "," or "]"/],
  ['RETURN ‘a’', /^1:8 .*U\+2018.*quote/],
  ['RETURN 1 – 2', /^1:10 .*U\+2013.*dash/],
  ['RETURN 1\u0007', /^1:9 .*the character U\+0007/],
  ["RETURN 'a", /^1:8 .*no closing quote/],
  ['RETURN 1 /* a', /^1:10 .*no closing \*\//],
  [String.raw`RETURN 'a\d'`, /^1:10 \\d is not an escape/],
  ['RETURN 1 == 1', /^1:10 .*single =/],
  ['RETURN 15m', /^1:8 15m is not a number/],
  ['RETURN 010', /^1:8 .*octal/],
  ['RETURN 9223372036854775808', /^1:8 .*64 bits/],
  ['RETURN 1e400', /^1:8 .*too large/],
  ['MATCH (f:Walk-in) RETURN f', /^1:14 .*backticks/],
  ['MATCH (f) SET f.a = 1', /^1:11 SET is refused/],
  ['create (f)', /^1:1 CREATE is refused/],
  ['MATCH (f) WHERE EXISTS { MATCH (g) DELETE g } RETURN f', /^1:36 DELETE is refused/],
  ['CALL db.labels()', /^1:1 CALL is not supported/],
  ['MATCH p = shortestPath((a)-->(b)) RETURN p', /^1:11 shortestPath is not supported/],
  ['MATCH (f) RETURN COUNT { (f)--() }', /^1:18 .*pattern comprehension/],
  ['MATCH (f $all) RETURN f', /^1:10 a parameter cannot/],
  ['MATCH ()-[r* WHERE r.a]-() RETURN r', /^1:20 .*variable length/],
  ['RETURN 1 AS a RETURN 2', /^1:15 RETURN must be the last/],
  ['MATCH (f) RETURN f WHERE f.a', /^1:20 a WHERE belongs/],
  ['RETURN 1 AS a UNION RETURN 2 AS a UNION ALL RETURN 3 AS a', /^1:35 .*cannot be mixed/],
])('refuses %j', (query, cause) => expect(refusal(query)).toMatch(cause));

describe('limits', () => {
  test.each([
    ['brackets', `RETURN ${'('.repeat(10_000)}1${')'.repeat(10_000)}`, /nested at most 64/],
    ['open lists', `RETURN ${'['.repeat(10_000)}`, /nested at most 64/],
    ['maps in patterns', `RETURN ${'(a {b: '.repeat(5000)}`, /nested at most 64/],
    ['CASEs', `RETURN ${'CASE WHEN '.repeat(5000)}`, /nested at most 64/],
    ['a sum', `RETURN 1${'+1'.repeat(10_000)}`, /at most 500 operators/],
    ['ANDs', `RETURN a${' AND a'.repeat(10_000)}`, /at most 500 operators/],
    ['NOTs', `RETURN ${'NOT '.repeat(10_000)}true`, /at most 500 operators/],
    ['a path', `MATCH ()${'--()'.repeat(10_000)} RETURN 1`, /at most 500 clauses and nodes/],
    ['columns', `RETURN ${Array.from({ length: 501 }, (_, i) => i)}`, /at most 500 columns/],
    ['text', `RETURN '${'x'.repeat(70_000)}'`, /at most 65536 characters/],
  ])('refuses too much of %s', (_, query, cause) => expect(refusal(query)).toMatch(cause));

  test('takes what is just within them', () => {
    expect(evaluate(`${'('.repeat(63)}0${'+x'.repeat(500)}${')'.repeat(63)}`, { x: 1n })).toBe(500n);
  });

  // Reading each level twice would take 2^30 steps.
  test.each(['({a: ', '(a {b: ', '[x IN ', '[(', 'all(x IN ', 'f(', 'l[', '(a)-[{b: '])(
    'does not backtrack over %s',
    (opening) => {
      expect(refusal(`RETURN ${opening.repeat(30)}1 1`)).toMatch(/expected/);
    },
  );
});
