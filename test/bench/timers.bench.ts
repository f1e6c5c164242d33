import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freezer, Probes, startGateway } from '../support/gateway.js';
import { site, uplinkPeer, warmFor } from '../support/site.js';
import { megabytes, report, round } from './measure.js';

/** Long enough for the store to be filled and recovered before the waits end. */
const WAIT_SECONDS = 30;

async function measure(count) {
  const [uplink, query] = [await uplinkPeer(), warmFor(WAIT_SECONDS)];
  const gateway = await site({ queries: [query], reactions: [uplink.reaction('warm')] });
  // On a clock that stands still, so that every wait ends at the same instant.
  const filling = {
    dataDir: join(gateway.directory, 'data'),
    at: Date.now(),
    sources: [new Probes({ id: 'wifi' })],
    queries: [query],
  };
  const { probes, gateway: filler } = await startGateway(filling);
  for (let first = 0; first < count; first += 1000) {
    await probes.dispatch(Array.from({ length: 1000 }, (_, n) => freezer(`freezer-${first + n}`, 35)));
  }
  await filler.stop();

  const began = performance.now();
  await gateway.start();
  const { pid } = gateway.program.child;
  const recovered = {
    recoverySeconds: round((performance.now() - began) / 1000, 2),
    peakMB: round(megabytes(pid, 'VmHWM')),
  };
  expect((await gateway.api('status')).queries).toMatchObject([{ rows: 0 }]);

  const sensor = await gateway.sensor();
  let longestMs = 0;
  for (let delivered = 0; delivered < count; delivered = uplink.count) {
    const sent = performance.now();
    await sensor.send('f/cold', { temp: 0 });
    longestMs = Math.max(longestMs, performance.now() - sent);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  const figures = { ...recovered, longestAckMs: round(longestMs), peakWhenDueMB: round(megabytes(pid, 'VmHWM')) };
  await gateway.kill();
  return figures;
}

test('running timers', async () => {
  report('Recovery, and acknowledgements while all the timers fall due at once', {
    none: await measure(0),
    '10,000': await measure(10_000),
    '100,000': await measure(100_000),
  });
});
