import { describe, expect, test, vi } from 'vitest';
import type { QueryResult } from '../../../drivers/sdk/index.js';
import { Budget } from '../../../gateway/engine/operators/budget.js';
import { Dice, randomQuery, randomTransaction } from './support/generate.js';
import { Reference } from './support/reference.js';
import { JOIN, ReferenceGraph } from './support/reference-graph.js';
import { remove, Site } from './support/site.js';

/** `SEEDS=20000 npx vitest run --testTimeout 0 properties` searches further. */
const SEEDS = Number(process.env.SEEDS ?? 50);
const FIRST_SEED = Number(process.env.FIRST_SEED ?? 1);
const START = 1_000_000;

function forEachSeed(isTimed: boolean, hasBadValues: boolean, check: (scenario: Scenario) => void) {
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
    const scenario = makeScenario(seed, isTimed, hasBadValues);
    try {
      check(scenario);
    } catch (error) {
      error.message = `seed ${seed}: ${scenario.definition.query}\n${error.message}`;
      throw error;
    }
  }
}

type Scenario = ReturnType<typeof makeScenario>;

function makeScenario(seed: number, isTimed: boolean, hasBadValues: boolean) {
  const dice = new Dice(seed);
  const definition = { id: 'q', query: randomQuery(dice, isTimed), joins: [JOIN] };
  let time = START;
  const steps = Array.from({ length: 25 }, () => {
    time += dice.pick(0, 1, 1, 2, 5);
    return { time, changes: randomTransaction(dice, hasBadValues) };
  });
  return { dice, definition, steps: [...steps, { time: time + 10, changes: [] }] };
}

/** Applies results to the rows that a reaction would hold. */
function fold(rows: Map<string, unknown>, results: QueryResult[]) {
  for (const diff of results.flatMap((result) => result.results)) {
    expect(rows.get(diff.rowId)).toEqual({ ADD: undefined, UPDATE: diff.before, DELETE: diff.data }[diff.type]);
    if (diff.type === 'UPDATE') expect(diff.after).not.toEqual(diff.before);
    if (diff.type === 'DELETE') rows.delete(diff.rowId);
    else rows.set(diff.rowId, diff.data);
  }
  return rows;
}

const standing = (site: Site) => new Map(site.engine.snapshot('q').rows.map(({ rowId, data }) => [rowId, data]));

function matchesReference({ definition, steps }: Scenario) {
  const site = new Site([definition], START);
  const graph = new ReferenceGraph();
  const reference = new Reference(definition.query, graph);
  expect(site.rows).toEqual(reference.rows(START, false));
  const isTimed = /drasi\.(?!linear)|watch\./.test(definition.query);
  for (const { time, changes } of steps) {
    for (let now = site.engine.now + 1; isTimed && now <= time; now++) {
      site.wait(now);
      expect(site.rows, `at ${now}`).toEqual(reference.rows(now, false));
    }
    site.send(time, ...changes);
    graph.apply(changes, time);
    expect(site.rows, `after the change at ${time}`).toEqual(reference.rows(time, true));
  }
  expect(fold(new Map(), site.results)).toEqual(standing(site));
  expect(site.results.map(({ sequence }) => sequence)).toEqual(site.results.map((_, i) => i + 1));
}

describe('on generated queries and changes', () => {
  test('the rows are those of a plain evaluation, and the diffs add up to them', () => {
    forEachSeed(false, true, matchesReference);
  });

  test('so are they with time functions, at every millisecond', () => {
    forEachSeed(true, false, matchesReference);
  });

  test('a restart after any commit writes nothing and changes no later result', () => {
    forEachSeed(true, true, ({ dice, definition, steps }) => {
      const [steady, cut] = [new Site([definition], START), new Site([definition], START)];
      for (const { time, changes } of steps) {
        expect(cut.send(time, ...changes)).toEqual(steady.send(time, ...changes));
        if (dice.chance(50)) continue;
        expect(cut.restart()).toEqual([]);
        expect(cut.written).toMatchObject({ facts: [], queued: [], dequeued: [] });
        expect([cut.rows, cut.engine.waits()]).toEqual([steady.rows, steady.engine.waits()]);
      }
      expect(cut.disk.facts).toEqual(steady.disk.facts);
    });
  });

  test('a step of the clock, either way, moves later results and nothing else', () => {
    forEachSeed(true, false, ({ dice, definition, steps }) => {
      const [steady, stepped] = [new Site([definition], START), new Site([definition], START)];
      const moved = (results: QueryResult[], byMs: number) =>
        results.map((result) => ({
          ...result,
          timestamp: new Date(Date.parse(result.timestamp) + byMs).toISOString(),
        }));
      let offsetMs = 0;
      for (const { time, changes } of steps) {
        expect(stepped.send(time + offsetMs, ...changes)).toEqual(moved(steady.send(time, ...changes), offsetMs));
        if (dice.chance(80)) continue;
        const byMs = dice.pick(-50_000, -3, 2, 50_000);
        expect(stepped.stepClock(START + offsetMs, byMs)).toEqual([]);
        offsetMs += byMs;
        if (dice.chance(50)) expect(stepped.restart()).toEqual([]);
      }
    });
  });

  test('once the graph is empty again, so are the operators and the store', () => {
    const hold = vi.spyOn(Budget.prototype, 'hold');
    forEachSeed(true, true, ({ definition, steps }) => {
      const site = new Site([definition], START);
      const rowsAtFirst = site.rows.length;
      hold.mockClear();
      for (const { time, changes } of steps) site.send(time, ...changes);
      site.send(site.engine.now, ...site.engine.elementIds('s').map(remove));
      // An aggregate without grouping keys keeps its one row, and with it what a time function remembers. SKIP may hide it.
      const mayBeHidden = definition.query.includes('SKIP') && site.disk.keysOf('mark').length > 0;
      if (rowsAtFirst > 0 || site.rows.length > 0) return;
      if (!mayBeHidden) expect(hold.mock.calls.reduce((total, [rows]) => total + rows, 0)).toBe(0);
      expect(site.disk.keysOf('mark').filter((key) => key.includes('"s"'))).toEqual([]);
    });
    hold.mockRestore();
  });

  test('whatever facts a salvage loses, the results make up the difference and the rest is tidied', () => {
    forEachSeed(true, true, ({ dice, definition, steps }) => {
      const site = new Site([definition], START);
      for (const { time, changes } of steps.slice(0, 15)) site.send(time, ...changes);
      const { facts, timers } = site.disk;
      for (const key of facts.keys()) if (dice.chance(30)) facts.delete(key);
      for (const timer of timers) if (dice.chance(30)) timers.delete(timer);
      const kept = site.disk
        .keysOf('row')
        .map((key) => [key.slice('row q/'.length), JSON.parse(facts.get(key)!)] as const);

      expect(fold(new Map(kept), site.restart())).toEqual(standing(site));
      expect(timers.size).toBe(site.engine.waits().length);
      expect(site.restart()).toEqual([]);
      expect(site.written.facts).toEqual([]);
      site.reload([]);
      const graph = [...site.disk.keysOf('element'), ...site.disk.keysOf('report')];
      expect([facts.size, timers.size]).toEqual([graph.length, 0]);
    });
  });
});
