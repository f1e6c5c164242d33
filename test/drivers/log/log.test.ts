import { expect, it } from 'vitest';
import { networkSite, WARM } from '../../support/network-site.js';

it('writes a line for each event, starting with the rows that stand', async () => {
  const site = await networkSite({ queries: [WARM] });
  await site.send('f/a', { temp: 35 });
  await site.restart({ queries: [WARM], reactions: [{ id: 'journal', kind: 'log', queries: ['warm'] }] });
  for (const temp of [36, 0]) await site.send('f/a', { temp });
  await expect
    .poll(() => site.log.lines.filter((line) => line.includes('journal')).map((line) => line.replace(/ at \S+Z/, '')))
    .toEqual([
      'info: journal: SNAPSHOT warm #1: id="a", temp=35',
      'info: journal: UPDATE warm #2: id="a", temp=36 (was 35)',
      'info: journal: DELETE warm #3: id="a", temp=36',
    ]);
});
