// A page that stays open.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { shown, useChromium } from '../../support/browser.js';
import { shop, THAWED } from '../../support/shop.js';

const open = useChromium();
const ALL_WELL = 'All 3 freezers are in range';

async function wall() {
  const site = await shop(3);
  await site.pass(1);
  const page = await open(site.url);
  await shown(page.locator('h1')).toBe(ALL_WELL);
  return { site, page };
}

test('a tab that wakes does not pass old news off as live, and catches up', async () => {
  const { site, page } = await wall();
  const tab = await page.context().newCDPSession(page);
  await page.route('**/api/changes', () => {});
  await tab.send('Debugger.enable');
  await Promise.all([new Promise((paused) => tab.once('Debugger.paused', paused)), tab.send('Debugger.pause')]);
  await site.pass(5, { f1: THAWED });
  // Longer than the page trusts a message for.
  await sleep(7000);
  await tab.send('Debugger.resume');
  await shown(page.locator('h1')).toBe('The present state is unknown');
  await page.unroute('**/api/changes');
  await shown(page.locator('h1')).toBe('1 alarm needs attention');
});

test('a hidden tab gives up its connection, and takes it again when it is shown', async () => {
  const { site, page } = await wall();
  const setHidden = (value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  };
  await Promise.all([
    page.waitForEvent('requestfailed', (it) => it.url().endsWith('changes')),
    page.evaluate(setHidden, true),
  ]);
  await site.pass(5, { f1: THAWED });
  await page.evaluate(setHidden, false);
  await expect.poll(() => page.title()).toBe('1 alarm needs attention · test');
});

test('it beeps for an alarm if asked to, and is still set to after loading a new release by itself', async () => {
  const { site, page } = await wall();
  await page.evaluate(() => {
    const { start } = OscillatorNode.prototype;
    globalThis.beeps = 0;
    OscillatorNode.prototype.start = function (at) {
      globalThis.beeps++;
      start.call(this, at);
    };
  });
  const beeps = () => page.evaluate(() => globalThis.beeps);
  await page.getByRole('button', { name: 'Sound is off' }).click();
  expect(await beeps()).toBe(1);
  const asked = [];
  page.on('request', (request) => asked.push(request.url()));
  await site.pass(5, { f1: THAWED });
  await expect.poll(beeps).toBeGreaterThanOrEqual(4);
  // The browser fetches the tab's icon when it pleases.
  expect(asked.filter((url) => !/(changes|main\.js|icon\.svg)$/.test(url))).toEqual([]);

  await page.route('**/main.js', (route) => route.fulfill({ headers: { ETag: '"next"' } }), { times: 1 });
  await Promise.all([page.waitForEvent('load'), site.pass(61)]);
  await shown(page.locator('.sound')).toMatch(/Sound is on|Press to allow sound/);
});
