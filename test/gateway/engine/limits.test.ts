import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { Engine, QueryError, restoreEngine } from '../../../gateway/engine/index.js';
import { LIMITS } from '../../../gateway/engine/limits.js';
import { at, eventsOf, freezer, link, minutes, node, remove, Site } from './support/site.js';

const count = (total: number) => Array.from({ length: total }, (_, i) => i);

function errorOf(query: string, changes = []) {
  const engine = new Engine();
  engine.addQuery({ id: 'q', query });
  engine.addQuery({ id: 'other', query: 'MATCH (n) RETURN count(n) AS nodes' });
  engine.apply('s', [...changes, freezer('a', 0)], 0);
  expect(engine.rows('other')[0].nodes).toBeGreaterThan(0);
  return engine.errors('q')[0]?.message;
}

describe('a query past a limit says why, and others go on', () => {
  const nodes = (total: number) => count(total).map((i) => node('Node', `n${i}`));

  test('a huge range', () => {
    expect(errorOf('MATCH (f) UNWIND range(1, 9999999999 + toInteger(f.temp)) AS i RETURN i')).toMatch(/at most/);
  });

  test('a five-way cartesian product', () => {
    expect(errorOf('MATCH (a), (b), (c), (d), (e) RETURN count(*)', nodes(100))).toMatch(/limit of [\d,]+ rows/);
  });

  test('an unbounded path on a dense graph', () => {
    const links = count(144).map((i) => link(`n${i % 12}`, 'TO', `n${Math.floor(i / 12)}`));
    expect(errorOf('MATCH (a)-[*]->(b) RETURN count(*)', [...nodes(12), ...links])).toMatch(/limit of/);
  });

  test('a very long path', () => {
    const chain = count(300).map((i) => link(`n${i}`, 'TO', `n${i + 1}`));
    expect(errorOf("MATCH ({id: 'n0'})-[*]->(b) RETURN b", [...nodes(301), ...chain])).toMatch(/256 relationships/);
  });

  test('long texts held by many rows', () => {
    const engine = new Engine();
    engine.addQuery({
      id: 'q',
      query: 'MATCH (n) WITH n.id + $text AS long RETURN size(long)',
      params: { text: 'x'.repeat(1_900_000) },
    });
    for (const i of count(150)) if (engine.errors('q').length === 0) engine.apply('s', [node('Node', `n${i}`)], 0);
    expect(engine.errors('q')[0].message).toMatch(/limit of [\d,]+ rows/);
  });

  test('a timer that keeps setting itself, across a long outage', () => {
    const engine = new Engine();
    engine.addQuery({ id: 'q', query: 'RETURN drasi.trueLater(true, timestamp() + 1) AS never' });
    engine.advanceTo(30 * 86_400_000);
    expect(engine.errors('q')[0].message).toMatch(/timers ended more than/);
  });

  test('rows that are few enough, but would fill a small heap', () => {
    const script = `
      const { Engine } = await import('${new URL('../../../dist/gateway/engine/index.js', import.meta.url)}');
      const engine = new Engine();
      engine.addQuery({ id: 'q', query: 'UNWIND range(1, 600) AS a UNWIND range(1, 600) AS b RETURN a, b' });
      console.log(engine.errors('q')[0].message);`;
    const output = execFileSync(process.execPath, ['--max-old-space-size=128', '--input-type=module', '-e', script]);
    expect(String(output)).toMatch(/filling the process's memory/);
  });

  test('10,000 nested brackets are refused', () => {
    expect(() => errorOf(`RETURN ${'('.repeat(10_000)}1${')'.repeat(10_000)}`)).toThrow(QueryError);
  });
});

test('on a small heap, a flood of new ids under many rules is refused before it ends the process', () => {
  const script = `
    const { Engine } = await import(${JSON.stringify(new URL('../../../dist/gateway/index.js', import.meta.url))});
    const engine = new Engine({ now: 0 });
    for (let n = 0; n < 30; n++) engine.addQuery({ id: 'q' + n, query: 'MATCH (f) WHERE drasi.trueFor(f.temp > 0, 1000) RETURN f' });
    try {
      for (let i = 0; ; i++) engine.apply('s', [{ op: 'insert', id: 'f' + i, properties: { temp: 1 } }], 0);
    } catch (error) {
      console.log(error.message);
    }`;
  const output = execFileSync(process.execPath, ['--max-old-space-size=128', '--input-type=module', '-e', script]);
  expect(String(output)).toMatch(/a source may have \d,\d{3} elements/);
});

test('a source that is flooded with new ids stops no rule, nor does a restart then', () => {
  const query = `MATCH (f:Freezer), (g:Gateway) OPTIONAL MATCH (f)-[:IN]->(r:Room)
    WITH f, coalesce(r.high, g.high) AS high WHERE drasi.trueFor(f.temp > high, 1000) RETURN f.id AS id`;
  const stored = { now: 0, facts: [], timers: [], sequences: new Map() };
  const { engine } = restoreEngine(stored, [{ id: 'q', query }]);
  engine.apply('system', [node('Gateway', 'g', { high: 32 })], 0);
  const flood = () => {
    for (let i = 0; i <= LIMITS.elementsPerSource; i++) engine.apply('s', [freezer(`f${i}`, 0)], 0);
  };
  expect(flood).toThrow(/a source may have [\d,]+ elements/);
  engine.apply('s', [freezer('f7', 35), freezer('new', 0), remove('f1')], 0);
  engine.apply('other', [freezer('new', 0)], 0);

  const { facts, queued } = engine.takeFacts();
  engine.setQueries([]);
  const restored = restoreEngine({ ...stored, facts, timers: queued }, [{ id: 'q', query }]).engine;
  restored.advanceTo(1000);
  expect([restored.errors('q'), restored.rows('q')]).toEqual([[], [{ id: 'f7' }]]);
}, 180_000);

describe('a stopped query', () => {
  // A huge `repeats` is cheap to refuse, as the list is paid for before it is made.
  const QUERY = `MATCH (f:Freezer) WHERE drasi.trueFor(f.temp > 32, ${minutes(15)})
                 AND size([i IN range(1, f.repeats) WHERE ${'i + '.repeat(200)}i > 0]) > 0 RETURN f.id AS id`;

  function stopped() {
    const site = new Site(QUERY);
    site.send('12:00', freezer('a', 35, { repeats: 1 }));
    site.send('12:10', freezer('b', 35, { repeats: 1 }));
    site.wait('12:16');
    expect(site.send('12:16', freezer('a', 35, { repeats: 300_000 }))).toEqual([]);
    expect(site.engine.errorSummary('q')).toEqual({
      count: 1,
      message: expect.stringMatching(/stopped.*steps of work/),
    });
    return site;
  }

  test('clears no alarm, even at a restart, and takes up its waits when it can run again', () => {
    const site = stopped();
    expect([site.restart(), site.rows, site.engine.errors('q').length]).toEqual([[], [{ id: 'a' }], 1]);
    expect(site.send('12:20', freezer('a', 35, { repeats: 1 }))).toEqual([]);
    expect(site.engine.errors('q')).toEqual([]);
    expect(eventsOf(site.wait('13:00'))).toEqual([['12:25', 'ADD', { id: 'b' }]]);
  });

  test('is tried ever more rarely, and not at all while nothing changes', () => {
    const site = stopped();
    site.wait('12:17');
    expect(site.engine.nextDue()).toBeUndefined();
    for (let i = 0; i < 10; i++) site.send('12:17', freezer('b', 35));
    site.send('12:17', freezer('a', 0, { repeats: 1 }));
    expect(site.engine.nextDue()).toBe(at('12:17:01'));
    expect(eventsOf(site.wait('12:18'))).toEqual([['12:17:01', 'DELETE', { id: 'a' }]]);
  });

  test('is tried at once when much of the graph has gone', () => {
    const site = stopped();
    for (let i = 0; i < 10; i++) site.send('12:16', freezer('b', 35));
    expect(eventsOf(site.send('12:16', remove('a')))).toEqual([['12:16', 'DELETE', { id: 'a' }]]);
  });
});
