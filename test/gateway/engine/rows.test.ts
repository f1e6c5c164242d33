import { describe, expect, test } from 'vitest';
import { Engine, QueryError } from '../../../gateway/engine/index.js';
import { freezer, link, node, remove, Site } from './support/site.js';

const IN_ROOM = [
  {
    id: 'IN',
    keys: [
      { label: 'Freezer', property: 'room' },
      { label: 'Room', property: 'id' },
    ],
  },
];

function aggregated(aggregate: string, ...temps: unknown[]) {
  const site = new Site(`MATCH (f:Freezer) RETURN ${aggregate} AS value`);
  // They come last first, with wild values in between that then go.
  for (const [i, temp] of [...temps.entries()].reverse()) {
    site.send('12:00', freezer(`f${i}`, temp), freezer('wild', [3.4e38, Number.NaN, -Infinity, 5e-324][i % 4]));
  }
  site.send('12:00', remove('wild'));
  return site.engine.errors('q')[0]?.message ?? site.rows[0].value;
}

describe('aggregates depend only on the rows that are there', () => {
  test.each([
    ['sum(f.temp)', [0.1, 0.2, 0.3], 0.6],
    ['sum(f.temp)', [1e308, 1e308, -1e308, 1], 1e308],
    ['sum(f.temp)', [2 ** 53, 1, 5e-324], 2 ** 53 + 2],
    ['sum(f.temp)', [5e-324, 5e-324], 1e-323],
    ['sum(f.temp)', [Infinity, -Infinity], 'NaN'],
    ['sum(f.temp)', [2n ** 62n, 2n ** 62n, -1n], '9223372036854775807'],
    ['sum(f.temp)', [2n ** 62n, 2n ** 62n], expect.stringMatching(/overflow|64/)],
    ['sum(f.temp) / 2', [1n, 2n], 1],
    ['sum(f.temp)', [], 0],
    ['avg(f.temp)', [1e308, 1e308], 1e308],
    ['avg(f.temp)', [1n, 2n, null], 1.5],
    ['avg(duration({minutes: f.temp}))', [1, 2], 'PT1M30S'],
    ['stDev(f.temp)', [1e9 + 1, 1e9 + 2, 1e9 + 3], 1],
    ['stDevP(f.temp)', [2, 4, 4, 4, 5, 5, 7, 9], 2],
    ['stDev(f.temp)', [7], 0],
    ['percentileCont(f.temp, 0.25)', [40, 10, 20], 15],
    ['percentileDisc(f.temp, 0.5)', [40, 10, 20, 30], 20],
    ['percentileDisc(f.temp, 2)', [1], expect.stringMatching(/from 0 to 1/)],
    ['[min(f.temp), max(f.temp)]', [3, null, -1, 2], [-1, 3]],
    ['collect(f.temp)', [3, null, 1, 2], [3, 1, 2]],
    ['collect(DISTINCT f.temp)', [2, 1n, 2n, 1], [2, 1]],
    ['drasi.linearGradient(f.temp, 1)', [5, 5], null],
    ['sum(f.temp)', [1, 'warm'], expect.stringMatching(/sum\(\) needs a number/)],
  ])('%s of %o', (aggregate, temps, expected) => {
    expect(aggregated(aggregate, ...temps)).toEqual(expected);
  });

  test('a large group keeps its order as members come and go', () => {
    const site = new Site('MATCH (f:Freezer) RETURN collect(f.id) AS ids, percentileDisc(f.temp, 0.5) AS median');
    const ids = Array.from({ length: 2000 }, (_, i) => `f${(i * 7919) % 2000}`);
    site.send('12:00', ...ids.map((id, i) => freezer(id, i)));
    site.send('12:01', ...ids.slice(0, 1001).map(remove));
    expect(site.rows).toEqual([{ ids: ids.slice(1001).sort(), median: 1500 }]);
  });
});

describe('results', () => {
  test('an update of a group names the grouping keys, and an emptied group is deleted', () => {
    const site = new Site('MATCH (f:Freezer) RETURN f.room AS room, max(f.temp) AS warmest');
    const [{ rowId }] = site.send('12:00', freezer('a', 0, { room: 'back' }))[0].results;
    const [before, after] = [0, 5].map((warmest) => ({ room: 'back', warmest }));
    expect(site.send('12:01', freezer('a', 5))).toEqual([
      {
        queryId: 'q',
        sequence: 2,
        timestamp: '2026-01-05T12:01:00.000Z',
        results: [{ type: 'UPDATE', rowId, data: after, before, after, groupingKeys: ['room'] }],
      },
    ]);
    expect(site.send('12:02', remove('a'))[0].results).toEqual([{ type: 'DELETE', rowId, data: after }]);
  });

  test('a report with equal values emits nothing', () => {
    const site = new Site('MATCH (f:Freezer) RETURN f');
    site.send('12:00', freezer('a', 1));
    expect(site.send('12:01', freezer('a', 1n))).toEqual([]);
  });

  test('__proto__ is just a name', () => {
    const site = new Site('MATCH (f:Freezer) RETURN f.__proto__ AS __proto__');
    site.send('12:00', {
      op: 'insert',
      id: '__proto__',
      labels: ['Freezer'],
      properties: JSON.parse('{"__proto__": 7}'),
    });
    site.restart();
    expect(JSON.stringify(site.rows)).toBe('[{"__proto__":7}]');
  });

  test('an unwound value keeps its row when it moves in its list', () => {
    const site = new Site('MATCH (f:Freezer) UNWIND f.faults AS fault RETURN fault');
    site.send('12:00', freezer('a', 0, { faults: ['temp', 'door'] }));
    expect(site.send('12:01', freezer('a', 0, { faults: ['door', 'temp'] }))).toEqual([]);
    expect(site.rows).toEqual([{ fault: 'door' }, { fault: 'temp' }]);
  });

  test('WHERE and ORDER BY follow a variable that is no column', () => {
    const site = new Site(
      'MATCH (f:Freezer) WITH f.id AS id WHERE f.temp > 0 MATCH (g {id: id}) RETURN id ORDER BY g.rank',
    );
    site.send('12:00', freezer('a', 0, { rank: 1 }), freezer('b', 1, { rank: 2 }));
    site.send('12:01', freezer('a', 1));
    expect(site.rows).toEqual([{ id: 'a' }, { id: 'b' }]);
    expect(site.send('12:02', freezer('a', 1, { rank: 3 }))).toEqual([]);
    expect(site.rows).toEqual([{ id: 'b' }, { id: 'a' }]);
  });

  test('a LIMIT after UNWIND takes no room for the rest of the list', () => {
    expect(new Site('UNWIND range(1, 900000) AS i WITH i SKIP 1 LIMIT 2 RETURN sum(i) AS s').rows).toEqual([{ s: 5 }]);
  });
});

describe('patterns', () => {
  test('a relationship may come before its nodes, outlive them and be pointed elsewhere', () => {
    const site = new Site('MATCH (f:Freezer)-[:IN]->(r:Room) RETURN r.id AS room');
    site.send('12:00', link('a', 'IN', 'back', 'in'), node('Room', 'shop'));
    site.send('12:01', freezer('a', 0), node('Room', 'back'));
    site.send('12:02', remove('back'));
    site.send('12:03', { op: 'update', id: 'in', to: 'shop' });
    expect(site.events).toEqual([
      ['12:01', 'ADD', { room: 'back' }],
      ['12:02', 'DELETE', { room: 'back' }],
      ['12:03', 'ADD', { room: 'shop' }],
    ]);
  });

  test('a join crosses sources, but only those of the query, and ids do not', () => {
    const engine = new Engine();
    const query = 'MATCH (r:Room)-[:IN]->(f:Freezer) RETURN r.name AS room, f.temp AS temp';
    engine.addQuery({ id: 'q', query, joins: IN_ROOM, sources: ['wifi', 'site'] });
    engine.apply('wifi', [freezer('back', 1, { room: 'back' })], 0);
    engine.apply('other', [freezer('back', 2, { room: 'back' })], 0);
    engine.apply('site', [node('Room', 'back', { name: 'Back room' })], 0);
    expect(engine.rows('q')).toEqual([{ room: 'Back room', temp: 1 }]);
  });

  test('a join of a label with itself relates each pair once', () => {
    const key = { label: 'Freezer', property: 'room' };
    const site = new Site({
      query: "MATCH ({id: 'b'})-[:NEAR]-(f) RETURN f.id AS id",
      joins: [{ id: 'NEAR', keys: [key, key] }],
    });
    for (const id of ['a', 'b', 'c']) site.send('12:00', freezer(id, 0, { room: 'back' }));
    expect(site.rows).toEqual([{ id: 'a' }, { id: 'c' }]);
    site.send('12:01', freezer('a', 0, { room: 'shop' }));
    expect(site.rows).toEqual([{ id: 'c' }]);
  });

  test('a relationship that was carried through WITH is matched again, and its ends stay up to date', () => {
    const site = new Site('MATCH ()-[r:IN]->() WITH r MATCH (f)-[r]->() RETURN f.id AS id, endNode(r).name AS room');
    site.send('12:00', freezer('a', 0), link('a', 'IN', 'back'), node('Room', 'back', { name: 'Back' }));
    site.send('12:01', node('Room', 'back', { name: 'Store' }));
    expect(site.rows).toEqual([{ id: 'a', room: 'Store' }]);
  });

  test('a variable that is no node fails its row', () => {
    const site = new Site('MATCH (f:Freezer) WITH [f, f.temp][toInteger(f.temp)] AS n MATCH (n) RETURN n.id AS id');
    site.send('12:00', freezer('a', 0), freezer('b', 1));
    expect([site.rows, site.engine.errors('q')]).toEqual([
      [{ id: 'a' }],
      [{ message: expect.stringMatching(/needs a node/) }],
    ]);
  });
});

describe('Engine', () => {
  test('a query that is added late gets the rows that match already', () => {
    const engine = new Engine({ now: 1000 });
    engine.apply('s', [freezer('a', 0)], 2000);
    expect(engine.addQuery({ id: 'q', query: 'MATCH (f) RETURN f.id' })).toMatchObject([
      { sequence: 1, timestamp: '1970-01-01T00:00:02.000Z', results: [{ type: 'ADD', data: { 'f.id': 'a' } }] },
    ]);
  });

  test.each([
    [{ id: 'q' }, /two queries named q/],
    [{ id: '' }, /id must be text/],
    [{ params: { when: new Date(Number.NaN) } }, /^params: /],
    [{ history: -1 }, /history/],
    [{ joins: [{ id: 'IN', keys: [] }] }, /two keys/],
    [{ query: 'RETURN drasi.trueFor(5, 1000)' }, /Boolean/],
    [{ query: 'MATCH (f) RETURN reduce(n = f, i IN [1] | [(n)-->(m) | m][0])' }, /running value/],
  ])('refuses the definition %o', (fields, message) => {
    const engine = new Engine();
    engine.addQuery({ id: 'q', query: 'RETURN 1' });
    const add = () => engine.addQuery({ id: 'other', query: 'RETURN 1', ...fields });
    expect(add).toThrow(QueryError);
    expect(add).toThrow(message);
  });

  test('refuses a time that goes back or is no time, and a query that it does not have', () => {
    const engine = new Engine({ now: 1000 });
    expect(() => engine.advanceTo(999)).toThrow(/cannot go back/);
    expect(() => engine.apply('s', [], Number.NaN)).toThrow(/epoch milliseconds/);
    expect(() => engine.rows('q')).toThrow(/no query named q/);
  });
});
