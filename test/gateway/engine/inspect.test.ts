import { describe, expect, test } from 'vitest';
import { explainQuery, inspectQuery, QueryError } from '../../../gateway/engine/index.js';

const joins = [
  {
    id: 'IN',
    keys: [
      { label: 'Freezer', property: 'room' },
      { label: 'Room', property: 'id' },
    ],
  },
];

describe('inspectQuery', () => {
  test('lists the columns, and where each label, type and property is named', () => {
    const query = `MATCH (f:Freezer {armed: true})-[:IN]->(:Room) OPTIONAL MATCH (f)-[h:HAS]->(d)
      WITH f AS unit, h, d, {other: 1} AS m WHERE d:Door AND NOT (unit)-[:MUTED]->()
      RETURN unit.temp AS temp, h.since, m.other, watch.reportedAt(unit, 'door') AS seen, [unit IN [m] | unit.other] AS l`;
    const { columns, uses } = inspectQuery({ id: 'q', query, joins });
    expect(columns).toEqual(['temp', 'h.since', 'm.other', 'seen', 'l']);
    expect(
      uses.map((use) => (use.kind === 'property' ? `${use.of} ${use.labels}.${use.name}` : `${use.kind} ${use.name}`)),
    ).toEqual([
      'label Freezer',
      'node Freezer.armed',
      'label Room',
      'type HAS',
      'label Door',
      'type MUTED',
      'node Freezer.temp',
      'relationship HAS.since',
      'node Freezer.door',
    ]);
    for (const { name, offset } of uses) expect(query.slice(offset)).toMatch(new RegExp(`^'?${name}`));
  });

  test.each([
    ['WHERE f.due < datetime()', 'datetime()'],
    ['WITH f, timestamp() AS now WHERE f.due < now', 'now RETURN'],
    ['WHERE watch.latch(f.due < date(), false)', 'date()'],
    ['WHERE drasi.trueNowOrLater(f.due < datetime(), f.due)', undefined],
    ['WITH f, drasi.trueNowOrLater(f.due < datetime(), f.due) AS late WHERE late', undefined],
    ['WHERE f.due < datetime.transaction()', undefined],
  ])('warns of a clock without a timer: %s', (clauses, place) => {
    const query = `MATCH (f) ${clauses} RETURN datetime()`;
    const expected = place ? [{ message: expect.stringMatching(/trueNowOrLater/), offset: query.indexOf(place) }] : [];
    expect(inspectQuery({ id: 'q', query }).warnings).toEqual(expected);
  });

  test('refuses what the engine would', () => {
    expect(() => inspectQuery({ id: 'q', query: 'MATCH (f)\nRETURN g' })).toThrow(
      expect.objectContaining({ constructor: QueryError, line: 2, column: 8 }),
    );
  });
});

test('explainQuery shows the operators, indexes and timers', () => {
  const query = `MATCH (f:Freezer)-[:IN]->(r:Room), (g:Gateway {site: r.site}) WHERE f.armed = true
    OPTIONAL MATCH (f)-[:HAS]->(d:Door)
    WITH r, max(f.temp) AS warmest WHERE drasi.trueFor(warmest > 32, 60000)
    RETURN r.id AS room ORDER BY warmest DESC LIMIT 3`;
  expect(explainQuery({ id: 'q', query, joins }).split('\n')).toEqual([
    'join IN, by indexes on Freezer.room, Room.id',
    'scan (f:Freezer), by its label index',
    'filter f.armed = true',
    'expand (f:Freezer)-[:IN]->(r:Room) from the left, by its adjacency index',
    'scan (g:Gateway {site: r.site}), by an index on g.site',
    'filter g.site = r.site',
    'optional:',
    '  expand (f)-[:HAS]->(d:Door) from the left, by its adjacency index',
    'aggregate max(f.temp) by r',
    'timer for each row: drasi.trueFor(warmest > 32, 60000)',
    'filter drasi.trueFor(warmest > 32, 60000)',
    'project room',
    'order by warmest DESC',
    'limit 3',
  ]);
});
