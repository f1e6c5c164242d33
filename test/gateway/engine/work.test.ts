import { afterEach, describe, expect, test, vi } from 'vitest';
import { Engine } from '../../../gateway/engine/index.js';
import { Budget } from '../../../gateway/engine/operators/budget.js';
import { Row } from '../../../gateway/engine/operators/row.js';
import { trueFor } from '../../../gateway/engine/time/true-for.js';
import { freezer, link, node, remove, Site } from './support/site.js';

afterEach(() => vi.restoreAllMocks());

const joins = [
  {
    id: 'AT',
    keys: [
      { label: 'Freezer', property: 'room' },
      { label: 'Room', property: 'id' },
    ],
  },
];

/** The work that the engine charges for a round of changes in one room, beside that many rooms of five freezers. */
function workBeside(rooms: number, query: string) {
  const engine = new Engine();
  engine.addQuery({ id: 'q', query, joins });
  const install = (id: string, room: string, temp: number) => [
    freezer(id, temp, { room }),
    link(id, 'IN', room),
    link(room, 'PART_OF', 'site'),
  ];
  engine.apply('s', [node('Site', 'site')], 0);
  for (let i = 0; i < rooms * 5; i++) {
    const room = `r${i % rooms}`;
    engine.apply('s', [node('Room', room), ...install(`f${i}`, room, 0)], 0);
  }
  const charge = vi.spyOn(Budget.prototype, 'charge');
  const steps = [
    [freezer('f0', 40)],
    install('new', 'r0', 50),
    [node('Room', 'r0', { high: 5 })],
    [remove('f0-r0')],
    [remove('new')],
  ];
  const results = steps.flatMap((changes, i) => engine.apply('s', changes, 100 * i));
  const work = charge.mock.calls.reduce((total, [units]) => total + units, 0);
  charge.mockRestore();
  expect(results).not.toEqual([]);
  return work;
}

test.each([
  'MATCH (f:Freezer) WHERE drasi.trueFor(f.temp > 32, 50) RETURN f.id',
  'MATCH (f:Freezer)-[:IN]->(r:Room) RETURN r.id, avg(f.temp), max(f.temp), collect(f.id)',
  'MATCH (r:Room)-[:AT]-(f:Freezer) RETURN r.high, f.temp',
  'MATCH (f:Freezer), (r:Room) WHERE f.room = r.id RETURN r.high, f.temp',
  'MATCH (f:Freezer) MATCH (r:Room {id: f.room}) RETURN r.high, f.temp',
  'MATCH (r:Room) OPTIONAL MATCH (r)<-[:IN]-(f) WHERE f.temp > 32 RETURN r.id, f.id',
  'MATCH p = (:Site)<-[:IN|PART_OF*]-(f:Freezer) RETURN length(p), f.temp',
  'MATCH (r:Room) WHERE EXISTS { (r)<-[:IN]-(f) WHERE f.temp > 32 } RETURN [(r)<-[:IN]-(f) | f.temp]',
  'MATCH (f:Freezer) RETURN count(DISTINCT f.temp), percentileDisc(f.temp, 0.9), stDev(f.temp)',
  'MATCH (f:Freezer) RETURN f.id ORDER BY f.temp DESC LIMIT 3',
  'MATCH (f:Freezer) RETURN f.temp AS t UNION MATCH (r:Room) UNWIND [r.high, 1] AS t RETURN t',
  'MATCH ()-[e:IN]->() WITH e MATCH (f)-[e]->(r) RETURN f.temp, r.high',
])('ten times as many other rooms cost nothing more: %s', (query) => {
  const work = workBeside(10, query);
  expect(work).toBeGreaterThan(0);
  expect(workBeside(100, query)).toBe(work);
});

test('a time function is evaluated only when something that it reads has changed', () => {
  const engine = new Engine();
  const query = `MATCH (f:Freezer) UNWIND [1] AS n OPTIONAL MATCH (s:Site) WITH f, f.temp > 32 AS warm
    WHERE drasi.trueFor(warm, 50) OR drasi.trueFor(f.door, 50) RETURN f.temp AS temp`;
  engine.addQuery({ id: 'q', query });
  engine.apply('s', [node('Site', 'site'), freezer('f', 0)], 0);
  const evaluate = vi.spyOn(trueFor, 'evaluate');
  const callsFor = (change, at) => {
    evaluate.mockClear();
    engine.apply('s', [change], at);
    return evaluate.mock.calls.length;
  };
  const changes = [
    freezer('f', 1),
    freezer('f', 1, { battery: 9 }),
    freezer('f', 33),
    freezer('f', 34, { door: true }),
  ];
  expect(changes.map(callsFor)).toEqual([0, 0, 1, 1]);
  engine.apply('s', [freezer('f', 35)], 60);
  expect(engine.rows('q')).toEqual([{ temp: 35 }]);
});

test('a reading that changes none of the answers reaches no row, and a timer still sees it', () => {
  const engine = new Engine();
  const query = `MATCH (f:Freezer) WITH f, f.temp > f.high AS warm WHERE drasi.trueFor(warm, 50) OR f['door'] = true
    RETURN f.temp AS temp, datetime.transaction().epochMillis AS at`;
  engine.addQuery({ id: 'q', query });
  engine.apply('s', [freezer('f', 0, { high: 32 })], 0);
  const inherit = vi.spyOn(Row.prototype, 'inherit');
  const rowsReached = (change, at) => {
    inherit.mockClear();
    engine.apply('s', [change], at);
    return inherit.mock.calls.length;
  };
  const changes = [
    freezer('f', 1),
    freezer('f', 33),
    freezer('f', 34),
    freezer('f', 34, { door: false }),
    freezer('f', 35),
  ];
  expect(changes.map(rowsReached)).toEqual([0, 1, 0, 1, 0]);
  engine.advanceTo(60);
  expect(engine.rows('q')).toEqual([{ temp: 35, at: 4 }]);
  engine.apply('s', [freezer('f', 36)], 61);
  expect(engine.rows('q')).toEqual([{ temp: 36, at: 61 }]);
});

describe('a heartbeat', () => {
  const HEARTBEAT = `MATCH (f:Freezer) WHERE drasi.trueLater(true, watch.reportedAt(f, 'temp').epochMillis + 100)
    RETURN f.id AS id, f.temp AS temp`;

  test('is put off by readings that reach no row and force no sync, until a sensor is silent', () => {
    const site = new Site(HEARTBEAT, 0);
    site.send(0, freezer('a', 1), freezer('b', 1));
    const inherit = vi.spyOn(Row.prototype, 'inherit');
    for (const time of [60, 120, 180]) {
      site.send(time, freezer('a', time), freezer('b', time));
      expect(site.written.mustSync).toBe(false);
    }
    site.send(200, freezer('a', 200));
    expect(inherit).not.toHaveBeenCalled();
    expect(site.engine.waits().map(({ subject, due }) => [subject, due])).toEqual([
      ['Freezer b', 280],
      ['Freezer a', 300],
    ]);
    expect(site.wait(279)).toEqual([]);
    site.wait(280);
    expect(site.rows).toEqual([{ id: 'b', temp: 180 }]);
    site.send(290, freezer('b', 290));
    expect(site.rows).toEqual([]);
    site.wait(300);
    expect(site.rows).toEqual([{ id: 'a', temp: 200 }]);
  });

  test('comes forward with a reading that was measured before the last', () => {
    const site = new Site(HEARTBEAT, 1000);
    site.send(1000, freezer('a', 1));
    site.send(1010, { ...freezer('a', 2), measuredAt: { temp: 950 } });
    site.wait(1050);
    expect(site.rows).toEqual([{ id: 'a', temp: 2 }]);
  });

  test('of a month comes forward with a reading at the end of a longer one', () => {
    const query =
      'MATCH (f:Freezer) WHERE drasi.trueLater(true, drasi.changeDateTime(f) + duration({Months: 1})) RETURN f.id';
    const site = new Site(query, 0);
    site.send(Date.parse('2026-01-30T14:00Z'), freezer('a', 1));
    site.send(Date.parse('2026-01-31T13:00Z'), freezer('a', 1));
    expect(site.engine.nextDue()).toBe(Date.parse('2026-02-28T13:00Z'));
  });
});

test('a lookup follows a property whose name comes after a thousand others', () => {
  const engine = new Engine();
  engine.addQuery({ id: 'q', query: 'MATCH (f:Freezer) WHERE f[f.watched] = 1 RETURN f.id AS id' });
  engine.apply(
    's',
    Array.from({ length: 1100 }, (_, n) => freezer(`f${n}`, 0, { watched: `p${n}` })),
    0,
  );
  engine.apply('s', [freezer('f3', 0, { p3: 1 }), freezer('f1099', 0, { p1099: 1 })], 1);
  expect(engine.rows('q')).toEqual([{ id: 'f1099' }, { id: 'f3' }]);
});

test('a query with more inputs than a delta has bits still sees each of them change', () => {
  const names = Array.from({ length: 40 }, (_, n) => `p${n}`);
  const engine = new Engine();
  const query = `MATCH (f:Freezer) WITH ${names.map((name) => `f.${name} AS ${name}`)} WITH ${names} RETURN ${names.join('+')} AS sum`;
  engine.addQuery({ id: 'q', query });
  engine.apply('s', [freezer('f', 0, Object.fromEntries(names.map((name) => [name, 0])))], 0);
  const sums = names.map((name) => engine.apply('s', [freezer('f', 0, { [name]: 1 })], 1)[0].results[0].data.sum);
  expect(sums).toEqual(names.map((_, n) => n + 1));
});

test('a long list in a later branch of a UNION is counted once, however often its row is updated', () => {
  const engine = new Engine();
  engine.addQuery({ id: 'q', query: 'RETURN [] AS a UNION ALL MATCH (f:Freezer) RETURN range(0, 99) + f.temp AS a' });
  engine.apply('s', [freezer('f', 0)], 0);
  const hold = vi.spyOn(Budget.prototype, 'hold');
  for (const temp of [1, 2, 3]) engine.apply('s', [freezer('f', temp)], temp);
  expect(hold.mock.calls.reduce((total, [rows]) => total + rows, 0)).toBe(0);
});
