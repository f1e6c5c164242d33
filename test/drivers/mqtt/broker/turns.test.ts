import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Turns } from '../../../../drivers/mqtt/broker/turns.js';

function client(turns, packets) {
  const self = {
    packets,
    pump() {
      while (self.packets > 0 && turns.take(self)) self.packets--;
    },
  };
  self.pump();
  return self;
}

test('a flood holds up a quiet client for two turns, and is read to its end', async () => {
  const turns = new Turns();
  const [flood, quiet] = [client(turns, 10_000), client(turns, 1)];
  expect(quiet.packets).toBe(1);
  await nextTurn();
  await nextTurn();
  expect([quiet.packets, flood.packets > 9000]).toEqual([0, true]);
  await expect.poll(() => flood.packets).toBe(0);
});

test('what a client has sent together is not cut in two where a turn runs out', async () => {
  const turns = new Turns();
  const clients = Array.from({ length: 20 }, () => client(turns, 50));
  for (let turn = 0; clients.some(({ packets }) => packets > 0); turn++) {
    expect(clients.filter(({ packets }) => packets === 50)).toHaveLength(17 - 3 * turn);
    expect(clients.filter(({ packets }) => packets === 0)).toHaveLength(3 + 3 * turn);
    await nextTurn();
  }
});
