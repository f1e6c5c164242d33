import { describe, expect, it } from 'vitest';
import { gpioSource } from '../../../drivers/gpio/driver.js';
import { source as inventory } from '../../../drivers/inventory/driver.js';
import { NOON } from '../../support/gateway.js';
import { fakeChips } from '../../support/gpio.js';
import { mistakesOf } from '../../support/settings.js';
import { make, runSource } from '../../support/wired.js';

const DOOR = { id: 'a', label: 'Freezer', fields: { door: { line: 27, bias: 'pullUp' } } };
const MUTE = { id: 'mute', label: 'Button', fields: { pressed: { line: 22, activeLow: true, debounce: '5ms' } } };
const entry = (keys) => ({ chip: 'pinctrl-bcm2711', inputs: [DOOR, MUTE], ...keys });

describe('the GPIO source', () => {
  it('reports each level at the start, and then every edge in order, however short the press', async () => {
    const chips = fakeChips();
    chips.drive(22, true);
    const { nodes, traces, gateway } = await runSource(gpioSource(chips), entry());
    expect(nodes()).toMatchObject({ a: { door: false, faults: [] }, mute: { pressed: false } });
    chips.drive(22, false, true);
    await expect
      .poll(() => traces)
      .toMatchObject([
        { raw: 'line 22 low', changes: [{ properties: { pressed: true } }] },
        { raw: 'line 22 high', changes: [{ properties: { pressed: false } }] },
      ]);
    await gateway.stop();
    expect(chips.history).toEqual(['request 27 pullUp 50ms', 'request 22 undefined 5ms', 'release 27', 'release 22']);
  });

  it.each([
    [undefined, 1],
    ['1m', 2],
  ])('with every: %s has made %d reports after a minute', async (every, reports) => {
    const { clock, report } = await runSource(gpioSource(fakeChips()), entry({ every }), { at: NOON });
    clock.advance(60_000);
    expect(report().sequence).toBe(reports);
  });

  it('reads the level afresh when its chip is back', async () => {
    const chips = fakeChips();
    const { nodes, source } = await runSource(gpioSource(chips), entry());
    chips.isPlugged = false;
    await expect.poll(() => source.status).toBe('error');
    chips.drive(27, true);
    chips.isPlugged = true;
    await expect.poll(() => nodes().a.door).toBe(true);
  });

  it("tells an inventory's node that comes later, without waiting for an edge", async () => {
    const site = make(inventory, 'site', { nodes: [{ label: 'Freezer', id: 'a' }] }, { autoStart: false });
    const config = entry({ into: 'site', inputs: [DOOR] });
    const { nodes, gateway } = await runSource(gpioSource(fakeChips()), config, { before: [site] });
    await gateway.startSource('site');
    await expect.poll(() => nodes().a.door).toBe(false);
  });

  it('lets two fields share a line only with the same bias and debounce', () => {
    const mistakes = (door) =>
      mistakesOf(gpioSource(fakeChips()), entry({ inputs: [DOOR, { ...DOOR, id: 'b', fields: { door } }] }));
    expect(mistakes({ line: 27, bias: 'pullUp', activeLow: true })).toEqual([]);
    expect(mistakes({ line: 27 })).toEqual([expect.stringMatching(/^inputs.1.fields.door: line 27 is already used/)]);
  });
});
