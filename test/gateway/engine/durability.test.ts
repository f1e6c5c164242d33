import { describe, expect, test } from 'vitest';
import { QueryError, restoreEngine } from '../../../gateway/engine/index.js';
import { at, eventsOf, freezer, link, minutes, node, play, remove, Site } from './support/site.js';

const WARM = `MATCH (f:Freezer) WHERE drasi.trueFor(f.temp > 32, ${minutes(15)}) RETURN f.id AS id, f.temp AS temp`;
const SILENT = `MATCH (f:Freezer) WHERE drasi.trueLater(true, drasi.changeDateTime(f) + ${minutes(5)}) RETURN f.id AS id`;
const HOUR = 3_600_000;
const a = { id: 'a' };

function warmSinceNoon(query: ConstructorParameters<typeof Site>[0] = WARM) {
  const site = new Site(query);
  site.send('12:00', freezer('a', 35));
  site.wait('12:10');
  return site;
}

const alarmTimes = (site: Site) => eventsOf(site.wait('23:00')).map(([time]) => time);

describe('what is written', () => {
  test('format 1', () => {
    const site = new Site(WARM);
    site.send('12:00', freezer('a', 35, { doors: 2n }), link('a', 'IN', 'back'));
    site.send('12:20', freezer('a', 36), freezer('b', 40));
    const call = 'q/drasi.trueFor.2dc00796e031b6b3ef2599580cf8abc4';
    expect(Object.fromEntries([...site.disk.facts].map(([key, value]) => [key, JSON.parse(value)]))).toEqual({
      'query q': { query: WARM, params: ['m', []], sources: null, joins: [], history: '3600000' },
      'element ["s","a"]': [
        at('12:20'),
        ['Freezer'],
        ['id', 'a', 'temp', 36, 'doors', ['i', '2']],
        ['doors', at('12:00')],
      ],
      'element ["s","a-back"]': [at('12:00'), { ends: ['IN', 'a', 'back'] }, []],
      'element ["s","b"]': [at('12:20'), ['Freezer'], ['id', 'b', 'temp', 40]],
      [`mark ${call}/["s","a"]`]: [at('12:00')],
      [`mark ${call}/["s","b"]`]: [at('12:20')],
      'row q/23808e427e8f1cbef05b6a0bd7465726': { id: 'a', temp: 36 },
    });
    expect([...site.disk.timers]).toEqual([`${at('12:35')} ${call}/["s","b"]`]);
  });

  test('only a wait that starts, stops or comes forward, or a row that comes or goes, must be synced', () => {
    const site = new Site('MATCH (f:Freezer) WHERE drasi.trueFor(f.temp > 32, f.delay) RETURN f.temp AS temp');
    const mustSync = (time: string, temp: number, delayMinutes: number) => {
      site.send(time, freezer('a', temp, { delay: delayMinutes * 60_000 }));
      return site.written.mustSync;
    };
    expect({
      healthy: mustSync('12:00', 0, 15),
      started: mustSync('12:01', 35, 15),
      running: mustSync('12:02', 36, 15),
      postponed: mustSync('12:03', 36, 30),
      broughtForward: mustSync('12:04', 36, 20),
      cancelled: mustSync('12:05', 0, 20),
      added: mustSync('12:06', 35, 0),
      updated: mustSync('12:07', 36, 0),
      deleted: mustSync('12:08', 0, 0),
    }).toEqual({
      healthy: false,
      started: true,
      running: false,
      postponed: false,
      broughtForward: true,
      cancelled: true,
      added: true,
      updated: false,
      deleted: true,
    });
  });

  test('a heartbeat writes only its element, and its queue entry moves when it comes up', () => {
    const site = new Site(SILENT);
    site.send('12:00', freezer('a', 0));
    site.send('12:04', freezer('a', 0));
    expect(site.written).toMatchObject({ facts: [{ kind: 'element' }], queued: [], dequeued: [], mustSync: false });
    site.restart();
    expect([site.engine.nextDue(), site.engine.waits()[0].due]).toEqual([at('12:05'), at('12:09')]);
    expect(site.wait('12:05')).toEqual([]);
    expect(site.written).toMatchObject({
      queued: [{ due: at('12:09') }],
      dequeued: [{ due: at('12:05') }],
      mustSync: false,
    });
  });

  test('a report that is like the last is stored without the rest of its node', () => {
    const site = new Site("MATCH (f) RETURN f.temp AS temp, f.high AS high, watch.reportedAt(f, 'high').minute AS set");
    const stored = () =>
      site.written.facts.filter(({ kind }) => kind !== 'row').map(({ kind, value }) => [kind, value]);
    site.send('12:01', freezer('a', 0, { high: 8 }));
    site.send('12:02', freezer('a', 1));
    site.send('12:03', freezer('a', 2));
    expect(stored()).toEqual([['report', [at('12:03'), 'id', 'a', 'temp', 2]]]);
    expect([site.restart(), site.rows]).toEqual([[], [{ temp: 2, high: 8, set: 1 }]]);
    site.send('12:04', node('Freezer', 'a', { high: 9 }));
    expect(stored()).toEqual([
      ['element', expect.anything()],
      ['report', undefined],
    ]);
    expect([site.restart(), site.rows]).toEqual([[], [{ temp: 2, high: 9, set: 4 }]]);
  });

  test('between two commits, an element is written once and a wait that came and went not at all', () => {
    const { engine } = new Site(WARM);
    for (const temp of [35, 36, 0]) engine.apply('s', [freezer('a', temp)], at('12:01'));
    const { facts, queued, dequeued } = engine.takeFacts();
    expect([facts.filter(({ value }) => value !== undefined).length, queued, dequeued]).toEqual([1, [], []]);
  });

  test('the facts of the graph are as it was when they were asked for', () => {
    const site = warmSinceNoon();
    const facts = site.engine.elementFacts();
    site.send('12:11', freezer('a', 0), freezer('b', 0));
    const stored = { now: at('12:11'), facts, timers: [], sequences: new Map() };
    const { engine } = restoreEngine(stored, [{ id: 'q', query: 'MATCH (f) RETURN f.temp AS temp' }]);
    expect(engine.rows('q')).toEqual([{ temp: 35 }]);
  });

  test('waits are listed for people to read', () => {
    const byRoom = 'MATCH (f:Freezer) WITH f.room AS room, count(*) AS n WHERE drasi.trueFor(n > 0, 60000) RETURN room';
    const site = new Site([
      { id: 'warm', query: WARM },
      { id: 'rooms', query: byRoom },
    ]);
    site.send('12:00', freezer('walk-in', 35, { room: 'back' }));
    expect(site.engine.waits()).toEqual([
      {
        queryId: 'rooms',
        call: 'drasi.trueFor(n > 0, 60000)',
        subject: 'back, 1',
        isOnCondition: true,
        lengths: [],
        since: at('12:00'),
        due: at('12:01'),
      },
      {
        queryId: 'warm',
        call: 'drasi.trueFor(f.temp > 32, duration({minutes: 15}))',
        subject: 'Freezer walk-in',
        isOnCondition: true,
        lengths: [],
        since: at('12:00'),
        due: at('12:15'),
      },
    ]);
  });
});

describe('a start after damage', () => {
  test.each([
    ['is older than its node', [at('12:01'), 'id', 'a', 'temp', 50]],
    ['has other properties than its node last reported', [at('12:09'), 'id', 'a', 'high', 50]],
  ])('a report that %s is dropped', (_, report) => {
    const site = new Site('MATCH (f) RETURN f.temp AS temp, f.high AS high');
    site.send('12:01', freezer('a', 0, { high: 8 }));
    site.send('12:02', freezer('a', 1));
    site.disk.facts.set('report ["s","a"]', JSON.stringify(report));
    expect([site.restart(), site.disk.keysOf('report')]).toEqual([[], []]);
  });

  test('a lost queue entry is derived again, and a doubled one removed', () => {
    const site = warmSinceNoon();
    const [entry] = site.disk.timers;
    site.disk.timers.clear();
    site.restart();
    expect([...site.disk.timers]).toEqual([entry]);
    site.disk.timers.add(entry.replace(/^\d+/, String(at('12:40'))));
    site.restart();
    expect([...site.disk.timers]).toEqual([entry]);
  });

  test('a lost mark starts the wait again', () => {
    const site = warmSinceNoon();
    site.disk.facts.delete(site.disk.keysOf('mark')[0]);
    site.restart();
    expect(alarmTimes(site)).toEqual(['12:25']);
  });

  test('a row that disagrees with its element is put right, even beside a column that reads the clock', () => {
    const site = new Site('MATCH (f:Freezer) RETURN f.temp AS temp, timestamp() AS at');
    site.send('12:00', freezer('a', 1));
    const older = site.disk.facts.get('element ["s","a"]')!;
    site.send('12:01', freezer('a', 2));
    site.disk.facts.set('element ["s","a"]', older);
    expect(eventsOf(site.restart())).toEqual([['12:01', 'UPDATE', { temp: 1, at: at('12:01') }]]);
  });
});

describe.each(['restart', 'reload'] as const)('an edit, by a %s', (how) => {
  const edited = (from: string, to: string) => {
    const site = warmSinceNoon();
    site[how](WARM.replace(from, to));
    return alarmTimes(site);
  };

  test.each([
    ['layout', 'drasi.trueFor(f.temp > 32,', 'DRASI.TRUEFOR (\n  (f.temp>32) /* too warm */ ,', '12:15'],
    ['RETURN', 'f.temp AS temp', 'f.room AS room', '12:15'],
    ['the duration', 'minutes: 15', 'minutes: 20', '12:20'],
    ['a neighbouring call', 'WHERE', 'WHERE drasi.trueFor(f.temp > 99, 0) OR', '12:15'],
    ['an OPTIONAL MATCH', 'WHERE', 'OPTIONAL MATCH (f)-->(d) WITH f WHERE', '12:15'],
  ])('keeps the wait: %s', (_, from, to, time) => {
    expect(edited(from, to)).toEqual([time]);
  });

  test('resets it: the condition', () => {
    expect(edited('> 32', '> 33')).toEqual(['12:25']);
  });

  test('a limit in a parameter keeps the wait of a freezer that is above both, and cancels that of one below', () => {
    const query = WARM.replace('32', '$limit');
    const site = warmSinceNoon({ query, params: { limit: 32 } });
    site.send('12:10', freezer('b', 33));
    site[how]({ query, params: { limit: 34 } });
    expect(eventsOf(site.wait('23:00'))).toEqual([['12:15', 'ADD', { id: 'a', temp: 35 }]]);
  });

  test('a latch stays raised when a duration inside it is edited', () => {
    const query = (ms: number) =>
      `MATCH (f:Freezer) WHERE watch.latch(drasi.trueFor(f.temp > 32, ${ms}), false) RETURN f.id AS id`;
    const site = warmSinceNoon(query(1000));
    site.send('12:11', freezer('a', 0));
    expect(site[how](query(2000))).toEqual([]);
    expect(site.rows).toEqual([a]);
  });

  test('gives the difference from the rows, and the sequence goes on', () => {
    const site = warmSinceNoon();
    site.wait('12:20');
    expect(site[how](WARM.replace(', f.temp AS temp', ''))).toMatchObject([
      { sequence: 2, results: [{ type: 'UPDATE', before: { id: 'a', temp: 35 }, after: a }] },
    ]);
  });

  test('a removed query leaves no fact', () => {
    const site = warmSinceNoon();
    site.send('12:20', freezer('b', 35));
    expect(site[how]([])).toEqual([]);
    expect([site.disk.facts.size, site.disk.timers.size, site.engine.nextDue()]).toEqual([2, 0, undefined]);
  });
});

test('a reload with a bad query changes nothing', () => {
  const site = warmSinceNoon();
  expect(() => site.reload([{ id: 'other', query: 'MATCH (f RETURN f' }])).toThrow(QueryError);
  expect(alarmTimes(site)).toEqual(['12:15']);
});

describe('a row that cannot be evaluated', () => {
  const SCALED = `MATCH (f:Freezer) WITH f, f.temp * 1.8 AS t WHERE drasi.trueFor(t > 32, ${minutes(15)}) RETURN f.id AS id`;
  const IN_CALL = `MATCH (f:Freezer) WHERE drasi.trueFor(f.temp * 1.8 > 32, ${minutes(15)}) RETURN f.id AS id`;
  const GROUPED = `MATCH (f:Freezer) WITH f.id AS id, avg(f.temp) AS t WHERE drasi.trueFor(t > 32, ${minutes(15)}) RETURN id`;

  test.each([SCALED, IN_CALL, GROUPED])('keeps its wait while others go on: %s', (query) => {
    const events = play(
      query,
      ['12:00', freezer('a', 35), freezer('b', 35)],
      ['12:05', freezer('a', 'err')],
      ['12:06', freezer('a', 'err')],
      ['12:16', freezer('a', 35)],
    );
    expect(events).toEqual([
      ['12:15', 'ADD', { id: 'b' }],
      ['12:16', 'ADD', a],
    ]);
  });

  test.each([SCALED, IN_CALL, GROUPED])('loses it when it leaves: %s', (query) => {
    const events = play(
      query,
      ['12:00', freezer('a', 35), freezer('b', 'err')],
      ['12:05', freezer('a', 'err')],
      ['12:06', remove('a')],
      ['12:07', freezer('a', 35)],
    );
    expect(events).toEqual([['12:22', 'ADD', a]]);
  });

  test('keeps it when a row that it stems from fails as well', () => {
    const events = play(
      `MATCH (r:Room) WITH r, r.high - 0 AS high MATCH (f:Freezer)
       WHERE drasi.trueFor(f.temp - high > 0, ${minutes(15)}) RETURN f.id AS id`,
      ['12:00', freezer('a', 35), node('Room', 'r', { high: 32 })],
      ['12:01', freezer('a', 'err')],
      ['12:02', node('Room', 'r', { high: 'err' })],
      ['12:03', freezer('a', 35), node('Room', 'r', { high: 32 })],
    );
    expect(events).toEqual([['12:15', 'ADD', a]]);
  });

  test('is reported until it is mended', () => {
    const site = new Site(SCALED);
    site.send('12:00', freezer('a', 'err'), freezer('b', 'err'));
    expect(site.engine.errors('q')).toHaveLength(2);
    expect(site.engine.errorSummary('q')).toEqual({ count: 2, message: expect.stringMatching(/String/) });
    site.send('12:01', freezer('a', 0), remove('b'));
    expect([site.engine.errors('q'), site.engine.errorSummary('q')]).toEqual([[], undefined]);
  });
});

describe('a step of the clock', () => {
  test.each([HOUR, -HOUR])('by %i ms neither shortens nor stretches a wait begun since the start', (byMs) => {
    const site = warmSinceNoon();
    expect(site.stepClock('12:00', byMs)).toEqual([]);
    site.restart();
    expect(site.engine.waits()).toMatchObject([{ since: at('12:00') + byMs, due: at('12:15') + byMs }]);
  });

  test('forward, gives a wait from before the start the downtime that it reveals', () => {
    const site = warmSinceNoon();
    site.send('12:11', freezer('b', 35));
    expect(eventsOf(site.stepClock('12:10', HOUR))).toEqual([['13:11', 'ADD', { id: 'a', temp: 35 }]]);
  });

  test('back, leaves no older stamp after the start', () => {
    const site = warmSinceNoon();
    site.stepClock('12:10', -HOUR);
    expect(site.engine.waits()).toMatchObject([{ since: at('11:10') - 1 }]);
  });

  test.each([
    WARM,
    SILENT,
    `MATCH (f:Freezer) WHERE drasi.trueNowOrLater(timestamp() >= ${at('12:15')}, ${at('12:15')}) RETURN f.id`,
    `MATCH (f:Freezer) WHERE watch.trueForTotal(f.temp > 32, ${minutes(15)}, ${minutes(60)}) RETURN f.id`,
    `MATCH (f:Freezer) WITH f.id AS id, drasi.slidingWindow(${minutes(5)}, count(*)) AS n WHERE n = 0 RETURN id`,
  ])('back, clears no alarm, not even after a restart: %s', (query) => {
    const site = warmSinceNoon(query);
    site.wait('12:21');
    expect([...site.stepClock('12:20', -HOUR), ...site.restart(), ...site.wait('11:30')]).toEqual([]);
    expect(site.rows).toHaveLength(1);
  });

  test('a sensor that was silent before a step back is heard after it', () => {
    const site = warmSinceNoon(SILENT);
    site.stepClock('12:10', -HOUR);
    expect(eventsOf(site.send('11:11', freezer('a', 0)))).toEqual([['11:11', 'DELETE', a]]);
  });

  test('the changes that come with it are there before any rule looks', () => {
    const site = new Site(
      `MATCH (f:Freezer), (g:Gateway) WHERE drasi.trueLater(true, g.startedAt + ${minutes(5)}) RETURN f.id AS id`,
    );
    const gateway = (time: string) => node('Gateway', 'g', { startedAt: new Date(at(time)) });
    site.send('12:00', freezer('a', 0), gateway('12:00'));
    expect(site.stepClock('12:00', HOUR, new Map([['s', [gateway('13:00')]]]))).toEqual([]);
    expect(alarmTimes(site)).toEqual(['13:05']);
  });
});
