import { describe, expect, test } from 'vitest';
import { clockOf, freeVariables, print } from '../../../gateway/cypher/index.js';
import { checked, lastClause, refusal } from '../../support/cypher.js';

const columns = (clause) => clause.items.map(({ name, expression }) => `${name} = ${print(expression)}`);

describe('the checked tree', () => {
  test('* stands for the visible variables by name, and a written column replaces one', () => {
    expect(columns(lastClause('MATCH (z)-[r]->(a), (:X|Y) RETURN *, 1 AS r'))).toEqual(['a = a', 'z = z', 'r = 1']);
  });

  test('calls get their documented names and roles', () => {
    const calls = lastClause('MATCH (f) RETURN TOUPPER(f.a), Drasi.TrueFor(f.b, 1), STDEV(f.c)').items.map(
      (i) => i.expression,
    );
    expect(calls.map(({ name, role }) => [name, role])).toEqual([
      ['toUpper', undefined],
      ['drasi.trueFor', 'stateful'],
      ['stDev', 'aggregate'],
    ]);
  });

  test('beside an aggregate, grouping keys become columns', () => {
    const clause = lastClause(
      'MATCH (f) RETURN f.room AS f, f.room + count(f) AS n, drasi.slidingWindow(f.span, max(f.t) + f.room) AS w',
    );
    expect(columns(clause)).toEqual([
      'f = f.room',
      'n = f + count(f)',
      'w = drasi.slidingWindow(f.span, max(f.t) + f)',
    ]);
  });

  test('ORDER BY and WHERE after grouping read columns', () => {
    const query =
      'MATCH (f) WITH f.a + 1 AS k, max(f.t) AS top ORDER BY -MAX(f.t), (f.a + 1) * 2 WHERE f.a + 1 > top RETURN k';
    const { orderBy, where } = checked(query).branches[0][1];
    expect([...orderBy.map((key) => key.expression), where].map(print)).toEqual(['-top', 'k * 2', 'k > top']);
  });

  test('SKIP and LIMIT become Integers, also from a whole Float', () => {
    const { skip, limit } = lastClause('RETURN 1 SKIP 1 + 1 LIMIT $n', { n: 3 });
    expect([skip.value, limit.value]).toEqual([2n, 3n]);
  });

  test('the parts of a UNION get one order of columns', () => {
    expect(columns(checked('RETURN 1 AS a, 2 AS b UNION RETURN 3 AS b, 4 AS a').branches[1][0])).toEqual([
      'a = 4',
      'b = 3',
    ]);
  });

  test('a subquery imports only what it names, and carries that past a WITH', () => {
    const query =
      'MATCH (a), (b), (c) RETURN EXISTS { MATCH (a)--(x) WITH count(x) AS n WHERE any(c IN [b.k] WHERE c = n) }';
    const [{ expression }] = lastClause(query).items;
    expect([...freeVariables(expression)]).toEqual(['a', 'b']);
    expect(expression.query.branches[0][1].items.map(({ name, carried }) => [name, carried])).toEqual([
      ['n', undefined],
      ['a', true],
      ['b', true],
    ]);
  });

  test('only calls that are given no value read a clock', () => {
    const { items } = lastClause(
      "RETURN date(), time({timezone: 'Z'}), date.transaction('Z'), timestamp(), date('2020'), pi()",
    );
    expect(items.map(({ expression }) => clockOf(expression))).toEqual([
      'now',
      'now',
      'transaction',
      'now',
      undefined,
      undefined,
    ]);
  });
});

test.each([
  ['RETURN frezer', /^1:36 the variable frezer is not defined here; did you mean "freezer"/],
  ['RETURN limit', /the parameter is written \$limit/],
  ['RETURN $limt', /^1:36 .*did you mean "limit"/],
  ['RETURN drasi.trueFro(true, 1)', /^1:36 unknown function drasi.trueFro\(\); did you mean "drasi.trueFor"/],
  ['RETURN trueFor(true, 1)', /did you mean "drasi.trueFor"/],
  ['RETURN left("a")', /left\(\) takes 2 arguments, not 1/],
  ['RETURN abs(DISTINCT 1)', /DISTINCT belongs in an aggregate/],
  ['WITH room RETURN freezer', /freezer is not defined/],
  ['WITH freezer.id RETURN 1', /needs a name/],
  ['RETURN 1 AS a, 2 AS a', /two columns named a/],
  ['RETURN {a: 1, a: 2}', /key a is given twice/],
  ['UNWIND [1] AS room RETURN 1', /room is already defined/],
  ['WHERE true', /must end with RETURN/],
  ['RETURN 1 AS a UNION RETURN 1 AS b', /same columns: a/],
  ['MATCH (r) RETURN 1', /r is already a Relationship, so it cannot be a Node/],
  ['MATCH ()-[r*]-() RETURN 1', /cannot be a list of relationships/],
  ['MATCH ()-[s]-()-[s]-() RETURN 1', /used twice in one MATCH/],
  ['MATCH room = ()--() RETURN 1', /cannot name a path/],
  ['WHERE (room)--(door) RETURN 1', /cannot declare one/],
  ['RETURN size((room)--())', /can only be a condition/],
  ['WHERE EXISTS { WITH 1 AS room RETURN room } RETURN 1', /already defined outside/],
  ['WHERE room RETURN 1', /WHERE needs a Boolean, not a Node/],
  ['RETURN labels(r)', /labels\(\) needs a Node, not a Relationship/],
  ['RETURN [x IN ["a"] | x * 2]', /\* cannot be used on a String and an Integer/],
  ['RETURN range(1.0, 3)', /needs an Integer, not a Float/],
  ['RETURN drasi.changeDateTime(room) + 5', /use a duration/],
  ['RETURN datetime() - drasi.changeDateTime(room)', /use duration.between/],
  ['WHERE drasi.changeDateTime(room) < timestamp() RETURN 1', /a DateTime cannot be compared with an Integer/],
  ['WHERE room.age > duration("PT5M") RETURN 1', /durations have no order/],
  ['RETURN duration({minuts: room.delay})', /"minuts" is not a field of a Duration; did you mean "minutes"/],
  ['RETURN datetime().huor', /did you mean "hour"/],
  ['RETURN date("2025-02-30")', /day must be from 1 to 28/],
  ['WHERE room.id =~ "(" RETURN 1', /bad regular expression/],
  ['WHERE count(*) > 1 RETURN 1', /aggregate count\(\) cannot be used in WHERE/],
  ['RETURN max(drasi.last(room))', /inside another aggregate/],
  ['RETURN [x IN [1] | count(*)]', /inside a loop/],
  ['RETURN sum(rand())', /random value/],
  ['RETURN room.id ORDER BY count(*)', /unless it is also a column/],
  ['RETURN count(*) ORDER BY max(room.t)', /must also be a column/],
  ['RETURN room.t + count(*)', /room is gone once rows are grouped/],
  ['RETURN DISTINCT room.id ORDER BY room.t', /room is gone/],
  ['RETURN room.t AS x, [x IN collect(1) | x + room.t]', /loop variable x hides the column/],
  ['RETURN 1 LIMIT room.n', /LIMIT needs a constant/],
  ['RETURN 1 SKIP -1', /cannot be negative/],
  ['RETURN 1 LIMIT 1.5', /whole number/],
  ['RETURN any(t IN room.ts WHERE drasi.trueFor(t > 1, 5))', /cannot depend on the loop variable t/],
  ['WHERE EXISTS { MATCH (d) WHERE drasi.trueFor(d.open, 5) } RETURN 1', /cannot be used inside EXISTS/],
  ['RETURN drasi.slidingWindow(5, room.t)', /must hold an aggregate/],
])('refuses … %s', (rest, cause) => {
  expect(refusal(`MATCH (freezer)-[r]->(room) ${rest}`, { limit: 1 })).toMatch(cause);
});

test.each([
  'RETURN room.id ORDER BY freezer.t',
  'RETURN DISTINCT room ORDER BY room.t',
  'RETURN room, room.high - max(freezer.t)',
  'RETURN room, size([(room)<--(f) | f]) - count(*)',
  'WITH room.id AS id WHERE freezer.t > 1 RETURN id',
  'WITH collect(r) AS rs MATCH ()-[rs*]-() RETURN 1',
  'WITH null AS n OPTIONAL MATCH (n)--() RETURN n',
  'RETURN drasi.trueFor(count(*) > 1, 5), count(drasi.trueFor(room.open, 5))',
  'RETURN [x IN [1] | drasi.trueFor(room.open, 5)], [v IN [room] | drasi.changeDateTime(v)]',
  'WHERE drasi.trueFor((room)--(:Door), 5) RETURN 1',
  'RETURN CASE WHEN $text = "" THEN null ELSE date($text) END',
])('accepts … %s', (rest) => expect(refusal(`MATCH (freezer)-[r]->(room) ${rest}`, { text: '' })).toBe('accepted'));
