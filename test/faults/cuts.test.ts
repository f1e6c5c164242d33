// Real power cuts, one after another on one store. CUTS=1000 makes it a long run.
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { TEMPS } from '../support/gateway.js';
import { site, uplinkPeer } from '../support/site.js';
import { card } from './disk.js';

const CUTS = Number(process.env.CUTS ?? 10);
const AIMS = ['load', 'recovery', 'compaction', 'load', 'backup', 'recovery', 'compaction', 'load'];
const EAGERLY = { interval: 1, timeout: 120_000 };

class Torture {
  /** By freezer. Each reading is higher than any before, so a stored value tells which readings were kept. */
  acknowledged = new Map();
  acknowledgements = 0;
  sent = 0;

  constructor(gateway, { dataDir, cutPower }) {
    Object.assign(this, { gateway, cutPower, log: join(dataDir, 'store/LOG'), backup: join(dataDir, '../backup.gz') });
  }

  /** Starts the gateway, cuts the power as near to `aim` as it can, and says what the cut really met. */
  async round(aim, number) {
    const { gateway } = this;
    const lastLog = statSync(this.log).ino;
    gateway.program = gateway.spawn(['run']);
    const hasOpened = () => statSync(this.log, { throwIfNoEntry: false })?.ino !== lastLog;
    const isUp = () => gateway.program.output.includes(' is running');
    const isHit = () =>
      (aim === 'recovery' && hasOpened()) || (aim === 'compaction' && hasOpened() && this.#isCompacting());
    await expect.poll(() => isUp() || isHit(), EAGERLY).toBe(true);
    if (aim === 'recovery') await sleep((number * 7) % 40);
    const loaded = isUp() && (await this.#load(aim, number));

    gateway.program.child.kill('SIGSTOP');
    const isBackingUp = existsSync(`${this.backup}.partial`);
    const met = this.#isCompacting() ? 'compaction' : isBackingUp ? 'backup' : loaded ? 'load' : 'recovery';
    await this.cutPower(() => Promise.all([gateway.kill(), loaded?.backingUp?.end()]));
    loaded?.sensor?.end(true);
    expect(gateway.program.output).not.toMatch(/damaged/);
    if (existsSync(this.backup)) gunzipSync(readFileSync(this.backup));
    rmSync(`${this.backup}.partial`, { force: true });
    return met;
  }

  async expectNothingLost() {
    const stored = new Map((await this.gateway.rows('temps')).map(({ id, temp }) => [id, temp]));
    expect([...this.acknowledged].filter(([id, temp]) => !(stored.get(id) >= temp))).toEqual([]);
  }

  async #load(aim, number) {
    await this.expectNothingLost();
    const sensor = await this.gateway.sensor();
    const feed = async (lane) => {
      for (;;) {
        const [id, temp] = [`n${lane}-${this.sent % 13}`, this.sent++];
        await sensor.send(`f/${id}`, { temp });
        this.acknowledged.set(id, temp);
        this.acknowledgements++;
      }
    };
    const enough = this.sent + 20 + ((number * 397) % 300);
    for (let lane = 0; lane < 10; lane++) feed(lane).catch(() => {});
    await expect.poll(() => this.sent, EAGERLY).toBeGreaterThan(enough);
    if (aim !== 'backup') return { sensor };
    const backingUp = this.gateway.spawn(['backup', this.backup, '--force']);
    await expect.poll(() => existsSync(`${this.backup}.partial`) || backingUp.output !== '', EAGERLY).toBe(true);
    await sleep((number * 3) % 20);
    return { sensor, backingUp };
  }

  #isCompacting() {
    const log = existsSync(this.log) ? readFileSync(this.log, 'utf8') : '';
    return log.lastIndexOf('Compacting ') > log.lastIndexOf('compacted to');
  }
}

test(`${CUTS} cuts lose no acknowledged reading and no result`, { timeout: 120_000 + CUTS * 30_000 }, async () => {
  const disk = card(256);
  const uplink = await uplinkPeer();
  const gateway = await site({
    gateway: { dataDir: disk.dataDir },
    // A backlog that nobody takes gives compactions and backups something to work on.
    queries: [TEMPS, { ...TEMPS, id: 'backlog', outboxCapacity: 20_000 }],
    reactions: [uplink.reaction('temps'), { id: 'away', kind: 'log', queries: ['backlog'], autoStart: false }],
  });
  await gateway.start();
  await gateway.kill();
  const torture = new Torture(gateway, disk);
  const tally = { load: 0, recovery: 0, compaction: 0, backup: 0 };
  for (let cut = 0; cut < CUTS; cut++) tally[await torture.round(AIMS[cut % AIMS.length], cut)]++;

  await gateway.start();
  await torture.expectNothingLost();
  const { sequence } = await gateway.api('queries/temps');
  await expect.poll(() => uplink.events.length).toBe(sequence);
  expect(uplink.events.findIndex((event, index) => event.sequence !== index + 1)).toBe(-1);
  const delivered = new Set(uplink.events.map(({ data }) => data.temp));
  expect(delivered.size).toBeGreaterThanOrEqual(torture.acknowledgements);
  expect(uplink.conflicts).toEqual([]);
  if (process.env.CUTS)
    console.log('cuts by what they met:', tally, `acknowledged readings: ${torture.acknowledgements}`);
});
