import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { ManualClock } from '../../../gateway/runtime/clock.js';
import { CommitLoop } from '../../../gateway/runtime/commit-loop.js';
import { scratch } from '../../support/scratch.js';
import { batch, element, elementsOf, open } from '../store/support.js';

test('a commit is compressed unless it had to wait for the one before, and either kind is read back', async () => {
  const directory = scratch();
  const { store } = await open(directory);
  const text = 'cold '.repeat(1000);
  let taken = 0;
  const maker = { takeBatch: () => batch({ facts: [element(`e${++taken}`, text)] }), confirm() {} };
  const loop = new CommitLoop(store, maker, { clock: new ManualClock(0), log: console, flushIntervalMs: 1000 });
  const first = loop.commit();
  await nextTurn();
  await Promise.all([first, loop.commit()]);
  await loop.commit();

  const records = [];
  for await (const page of store.pages()) records.push(...page);
  expect(records.slice(-3).map(([, value]) => value.includes(text))).toEqual([false, true, false]);
  await store.close();
  expect(elementsOf((await open(directory)).contents)).toEqual({ e1: text, e2: text, e3: text });
});
