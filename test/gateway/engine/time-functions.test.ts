// `play` runs each scenario twice, the second time with a power cut after every step.
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../gateway/engine/limits.js';
import { at, freezer, link, minutes, node, play, remove, Site } from './support/site.js';

const where = (condition: string) => `MATCH (f:Freezer) WHERE ${condition} RETURN f.id AS id`;
const WARM = where(`drasi.trueFor(f.temp > 32, ${minutes(15)})`);
const [a, b] = [{ id: 'a' }, { id: 'b' }];

describe('drasi.trueFor', () => {
  test('one cold reading starts the 15 minutes again', () => {
    const events = play(WARM, ['12:00', freezer('a', 35)], ['12:02', freezer('a', 30)], ['12:14', freezer('a', 34)]);
    expect(events).toEqual([['12:29', 'ADD', a]]);
  });

  test('so does a missing temperature', () => {
    const events = play(WARM, ['12:00', freezer('a', 35)], ['12:02', freezer('a', null)], ['12:03', freezer('a', 35)]);
    expect(events).toEqual([['12:18', 'ADD', a]]);
  });

  test('a dip within one transaction is not seen', () => {
    const events = play(WARM, ['12:00', freezer('a', 35)], ['12:05', freezer('a', 0), remove('a'), freezer('a', 36)]);
    expect(events).toEqual([['12:15', 'ADD', a]]);
  });

  test('a wait that ends as a cold reading arrives still raises the alarm', () => {
    expect(play(WARM, ['12:00', freezer('a', 35)], ['12:15', freezer('a', 0)])).toEqual([
      ['12:15', 'ADD', a],
      ['12:15', 'DELETE', a],
    ]);
  });

  test('waits that end together give one result', () => {
    const site = new Site(WARM);
    site.send('12:00', freezer('b', 35), freezer('a', 35));
    expect(site.wait('13:00').map(({ results }) => results.map(({ data }) => data))).toEqual([[a, b]]);
  });

  test("a freezer's own delay moves the alarm, and a missing one loses no time", () => {
    const events = play(
      where('drasi.trueFor(f.temp > 32, duration({minutes: f.delay}))'),
      ['12:00', freezer('a', 35, { delay: 30 }), freezer('b', 35)],
      ['12:05', node('Freezer', 'a', { delay: 8 }), node('Freezer', 'b', { delay: 10 })],
      ['12:09', node('Freezer', 'a', { delay: 20 })],
    );
    expect(events).toEqual([
      ['12:08', 'ADD', a],
      ['12:09', 'DELETE', a],
      ['12:10', 'ADD', b],
      ['12:20', 'ADD', a],
    ]);
  });

  test('it runs while a neighbouring condition is false', () => {
    const events = play(
      where(`f.armed = true AND drasi.trueFor(f.temp > 32, ${minutes(15)})`),
      ['12:00', freezer('a', 35, { armed: false })],
      ['12:20', node('Freezer', 'a', { armed: true })],
    );
    expect(events).toEqual([['12:20', 'ADD', a]]);
  });

  test('its condition may be a pattern', () => {
    const events = play(
      where(`drasi.trueFor((f)-[:HAS]->(:Door {open: true}), ${minutes(2)})`),
      ['12:00', freezer('a', 0), link('a', 'HAS', 'd'), node('Door', 'd', { open: true })],
      ['12:10', node('Door', 'd', { open: false })],
    );
    expect(events).toEqual([
      ['12:02', 'ADD', a],
      ['12:10', 'DELETE', a],
    ]);
  });

  test('a door that is fitted and removed does not reset it', () => {
    const events = play(
      `MATCH (f:Freezer) OPTIONAL MATCH (f)-[:HAS]->(d:Door)
       WITH f, d WHERE drasi.trueFor(f.temp > 32, ${minutes(15)}) RETURN d.id AS door`,
      ['12:00', freezer('a', 35)],
      ['12:05', node('Door', 'd'), link('a', 'HAS', 'd')],
      ['12:20', remove('d')],
    );
    expect(events).toEqual([
      ['12:15', 'ADD', { door: 'd' }],
      ['12:20', 'UPDATE', { door: null }],
    ]);
  });

  test('a room keeps its wait when all its warm freezers are replaced at once', () => {
    const events = play(
      `MATCH (f:Freezer) WITH f.room AS room, min(f.temp) AS coldest
       WHERE drasi.trueFor(coldest > 32, ${minutes(10)}) RETURN room`,
      ['12:00', freezer('a', 35, { room: 'back' })],
      ['12:05', remove('a'), freezer('b', 40, { room: 'back' })],
    );
    expect(events).toEqual([['12:10', 'ADD', { room: 'back' }]]);
  });
});

describe('waiting for an instant', () => {
  const payment = (id: string, status: string, expires: unknown) => node('Payment', id, { status, expires });
  const held = (name: string) =>
    `MATCH (p:Payment) WHERE drasi.${name}(p.status = 'auth', p.expires) RETURN p.id AS id`;

  test.each(['trueLater', 'trueUntil'])('%s finds a payment still on hold when it expires', (name) => {
    const events = play(
      held(name),
      ['12:00', payment('a', 'auth', new Date(at('12:15'))), payment('b', 'auth', at('12:15'))],
      ['12:05', payment('a', 'auth', '2026-01-05T13:30+01:00'), payment('b', 'paid', at('12:15'))],
    );
    expect(events).toEqual([['12:30', 'ADD', a]]);
  });

  test('trueUntil has no timer while its condition is false', () => {
    const site = new Site(held('trueUntil'));
    site.send('12:00', payment('a', 'paid', at('12:15')));
    expect(site.engine.nextDue()).toBeUndefined();
  });

  test('an equal reading shows that a sensor is alive', () => {
    const events = play(
      `MATCH (f:Freezer) WITH f, drasi.changeDateTime(f) + ${minutes(5)} AS due
       WHERE drasi.trueNowOrLater(due <= datetime.realtime(), due) RETURN f.id AS id`,
      ['12:00', freezer('a', 0)],
      ['12:04', freezer('a', 0)],
    );
    expect(events).toEqual([['12:09', 'ADD', a]]);
  });

  test('a clock read in an earlier WITH is read again when the timer ends', () => {
    const events = play(
      `MATCH (f:Freezer) WITH f, drasi.changeDateTime(f) AS seen
       WITH f, seen, duration.inSeconds(seen, datetime()).minutes AS silentFor
       WHERE drasi.trueNowOrLater(silentFor >= 5, seen + ${minutes(5)}) RETURN silentFor`,
      ['12:00', freezer('a', 0)],
    );
    expect(events).toEqual([['12:05', 'ADD', { silentFor: 5 }]]);
  });

  test('a live door does not make a dead probe look fresh', () => {
    const events = play(
      where(`drasi.trueLater(true, watch.reportedAt(f, 'temp') + ${minutes(5)})`),
      ['12:00', freezer('a', 0), node('Freezer', 'b')],
      ['12:03', node('Freezer', 'a', { door: true })],
      ['12:04', freezer('a', null)],
    );
    expect(events).toEqual([['12:05', 'ADD', a]]);
  });

  test('future is awaiting until its instant', () => {
    const events = play(
      `MATCH (f:Freezer) WITH drasi.future(f, drasi.changeDateTime(f) + ${minutes(5)}) AS later
       WHERE later <> drasi.awaiting() RETURN later.id AS id`,
      ['12:00', freezer('a', 0)],
    );
    expect(events).toEqual([['12:05', 'ADD', a]]);
  });
});

describe('previous values', () => {
  test('a sudden rise stands until the next reading, even an equal one', () => {
    const events = play(
      where('f.temp - drasi.previousValue(f.temp, f.temp) >= 10'),
      ['12:00', freezer('a', 0)],
      ['12:01', freezer('a', 15)],
      ['12:02', freezer('b', 0)],
      ['12:03', freezer('a', 15)],
    );
    expect(events).toEqual([
      ['12:01', 'ADD', a],
      ['12:03', 'DELETE', a],
    ]);
  });

  test('a row that carries no element changes only with its values', () => {
    const events = play(
      'MATCH (f:Freezer) WITH f.temp AS temp RETURN drasi.previousValue(temp) AS was',
      ['12:00', freezer('a', 1)],
      ['12:01', freezer('a', 2)],
      ['12:02', freezer('a', 2)],
    );
    expect(events.map(([, , row]) => row)).toEqual([{ was: null }, { was: 1 }]);
  });

  test('a count of matches has a previous value, but a pattern in a filter does not advance any other', () => {
    const events = play(
      `MATCH (f:Freezer) WHERE size([(f)-->(d) | d]) < 9
       RETURN drasi.previousValue(f.temp) AS temp, drasi.previousValue(size([(f)-->(d) | d])) AS doors`,
      ['12:00', freezer('a', 1)],
      ['12:01', node('Door', 'd'), link('a', 'HAS', 'd')],
    );
    expect(events.at(-1)).toEqual(['12:01', 'UPDATE', { temp: null, doors: 0 }]);
  });

  test('the previous distinct value outlasts repeats, and may be of any type', () => {
    const since = new Date(at('11:00'));
    const events = play(
      "MATCH (d:Door) RETURN drasi.previousDistinctValue(d.state, 'none') AS was",
      ['12:00', node('Door', 'd', { state: { since, count: 2n ** 60n } })],
      ['12:01', node('Door', 'd', { state: 'open' })],
      ['12:02', node('Door', 'd', { state: 'open' })],
    );
    expect(events).toEqual([
      ['12:00', 'ADD', { was: 'none' }],
      ['12:01', 'UPDATE', { was: { since: '2026-01-05T11:00Z', count: '1152921504606846976' } }],
    ]);
  });
});

describe('aggregates over time', () => {
  test('a freezer counts once in a sliding window, with its latest reading', () => {
    const events = play(
      `MATCH (f:Freezer) RETURN drasi.slidingWindow(${minutes(10)}, sum(f.temp)) AS recent, sum(f.temp) AS total`,
      ['12:00', freezer('a', 9)],
      ['12:04', freezer('b', 5)],
      ['12:06', freezer('a', 1)],
    );
    expect(events.slice(3)).toEqual([
      ['12:06', 'UPDATE', { recent: 6, total: 6 }],
      ['12:14', 'UPDATE', { recent: 1, total: 6 }],
      ['12:16', 'UPDATE', { recent: 0, total: 6 }],
    ]);
  });

  test('a window that is added later goes by when the freezers reported', () => {
    const site = new Site([]);
    site.send('12:00', freezer('a', 9));
    site.send('12:08', freezer('b', 5));
    site.wait('12:12');
    site.reload(`MATCH (f:Freezer) RETURN drasi.slidingWindow(${minutes(10)}, count(*)) AS heard`);
    expect(site.rows).toEqual([{ heard: 1 }]);
  });

  test('a window of unknown length is null', () => {
    const events = play('MATCH (f:Freezer) RETURN drasi.slidingWindow(f.window, count(*)) AS heard', [
      '12:01',
      freezer('a', 0),
    ]);
    expect(events.at(-1)).toEqual(['12:01', 'UPDATE', { heard: null }]);
  });

  test('last falls back to the one before when the latest goes', () => {
    const events = play(
      'MATCH (f:Freezer) RETURN drasi.last(f.temp) AS temp',
      ['12:01', freezer('b', 1)],
      ['12:02', freezer('a', 2)],
      ['12:03', remove('a')],
    );
    expect(events.map(([, , { temp }]) => temp)).toEqual([null, 1, 2, 1]);
  });

  test('the gradient of a history finds a freezer that is warming fast', () => {
    const events = play(
      `MATCH (f:Freezer)
       UNWIND drasi.getVersionsByTimeRange(f, drasi.changeDateTime(f) - ${minutes(2)}, drasi.changeDateTime(f)) AS v
       RETURN f.id AS id, round(drasi.linearGradient(drasi.changeDateTime(v), v.temp) * 60000, 6) AS perMinute`,
      ['12:00', freezer('a', 0)],
      ['12:01', freezer('a', 1)],
      ['12:02', freezer('a', 4)],
      ['12:03', freezer('a', 9)],
    );
    expect(events.map(([, , { perMinute }]) => perMinute)).toEqual([null, 1, 2, 4]);
  });
});

describe('history', () => {
  const since = (start: string, withInitial = false) =>
    `MATCH (f:Freezer)
     RETURN [v IN drasi.getVersionsByTimeRange(f, ${at(start)}, ${at('23:00')}, ${withInitial}) | v.temp] AS temps`;
  const readings = (site: Site) => {
    for (const minute of [0, 10, 20, 30])
      site.send(at('12:00') + minute * 60_000, freezer('a', minute), node('Door', 'd'));
    return site;
  };

  test('a range includes its ends, and may add the version in force at its start', () => {
    expect(readings(new Site(since('12:10', true))).rows).toEqual([{ temps: [10, 20, 30] }]);
    expect(readings(new Site(since('12:15'))).rows).toEqual([{ temps: [20, 30] }]);
    expect(readings(new Site(since('12:15', true))).rows).toEqual([{ temps: [10, 20, 30] }]);
  });

  test('it is pruned by a reading and not by time, and keeps what was in force at its edge', () => {
    const site = readings(new Site({ query: since('11:00'), history: 15 * 60_000 }));
    site.wait('20:00');
    site.restart();
    expect(site.rows).toEqual([{ temps: [10, 20, 30] }]);
  });

  test('it is kept only of the labels asked for, one fact for each reading, and goes with its element', () => {
    const site = readings(new Site(since('11:00')));
    expect(site.written.facts.filter(({ kind }) => kind === 'mark')).toHaveLength(1);
    expect(site.disk.keysOf('mark')).toHaveLength(3);
    site.send('13:00', remove('a'));
    expect(site.disk.keysOf('mark')).toEqual([]);
  });

  test('it reaches back to before the row was there', () => {
    const events = play(
      `MATCH (f:Freezer) WHERE f.temp > 32
       RETURN drasi.getVersionByTimestamp(f, drasi.changeDateTime(f) - ${minutes(5)}).temp AS earlier`,
      ['12:00', freezer('a', 10), freezer('b', 40)],
      ['12:08', freezer('a', 20)],
      ['12:10', freezer('a', 35)],
    );
    expect(events.map(([, , { earlier }]) => earlier)).toEqual([null, 10]);
  });
});

describe('watch.latch', () => {
  test('a temperature that hovers at the limit gives one alarm', () => {
    const temps = [8.5, 7.5, 8.5, 7, 5.5, 7];
    const steps = temps.map((temp, i) => [`12:0${i}`, freezer('a', temp)] as const);
    expect(play(where('watch.latch(f.temp > 8, f.temp < 6)'), ...steps)).toEqual([
      ['12:00', 'ADD', a],
      ['12:04', 'DELETE', a],
    ]);
  });

  test('raising wins over clearing', () => {
    expect(play(where('watch.latch(true, true)'), ['12:00', freezer('a', 0)])).toEqual([['12:00', 'ADD', a]]);
  });
});

describe('watch.trueForTotal', () => {
  test('short spells add up, then age out', () => {
    const events = play(
      where(`watch.trueForTotal(f.temp > 8, ${minutes(15)}, ${minutes(60)})`),
      ['12:00', freezer('a', 9)],
      ['12:10', freezer('a', 5)],
      ['12:20', freezer('a', 9)],
      ['12:30', freezer('a', 5)],
    );
    expect(events).toEqual([
      ['12:25', 'ADD', a],
      ['13:05:00.001', 'DELETE', a],
    ]);
  });

  test('a contact that chatters keeps a bounded mark, and loses none of its time', () => {
    const site = new Site(where(`watch.trueForTotal(f.temp > 8, 1500000, ${minutes(600)})`));
    for (let second = 0; second < 3000; second++) {
      site.send(at('12:00') + second * 1000, freezer('a', second % 2 === 0 ? 9 : 5));
    }
    expect(site.events).toEqual([['12:49:59', 'ADD', a]]);
    const [flips] = JSON.parse(site.disk.facts.get(site.disk.keysOf('mark')[0])!);
    expect(flips).toHaveLength(2 * LIMITS.spellsPerRow);
  });
});

describe('the clock in a query', () => {
  test('transaction() is the latest report behind the row, through WITH and aggregates', () => {
    const events = play(
      `MATCH (f:Freezer) WITH f.room AS room WITH room, count(*) AS n
       RETURN toString(time(datetime.transaction())) AS heard`,
      ['12:01', freezer('a', 0)],
      ['12:02', freezer('b', 0)],
      ['12:03', freezer('a', 0)],
      ['12:04', remove('a')],
    );
    expect(events.map(([, , { heard }]) => heard)).toEqual(['12:01Z', '12:02Z', '12:03Z', '12:02Z']);
  });

  test('a column that reads the clock keeps its published value over a restart', () => {
    const events = play(
      `MATCH (f:Freezer) WITH f.id AS id, drasi.trueFor(f.temp > 32, ${minutes(15)}) AS warm
       WHERE warm RETURN id, datetime() AS raisedAt`,
      ['12:00', freezer('a', 35)],
      ['12:20', freezer('a', 36)],
    );
    expect(events).toEqual([['12:15', 'ADD', { id: 'a', raisedAt: '2026-01-05T12:15Z' }]]);
  });
});
