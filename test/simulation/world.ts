// A seeded run of a gateway under every kind of trouble at once, held against the model.
import { isDeepStrictEqual } from 'node:util';
import { vi } from 'vitest';
import { noContents } from '../../gateway/store/contents.js';
import { DiskStore } from '../../gateway/store/disk-store.js';
import { NOON } from '../support/gateway.js';
import { Box } from './box.js';
import { Card } from './card.js';
import { Model } from './model.js';
import { Peer } from './peers.js';
import { randomFrom, Scheduler } from './scheduler.js';

const STEPS = 80;
const WAITS_MS = [3000, 6000, 12_000];

class World {
  complaints = [];
  /** How often each thing happened, so that a run can show that it was not a quiet one. */
  tally = {};
  scheduler = new Scheduler();
  wallOffsetMs = NOON;
  isRough = true;
  /** The model as it was when the last commit that is on the card was taken. */
  durable = new Model(WAITS_MS[0]);
  acknowledged = [];
  #readings = 0;

  constructor(seed) {
    this.random = randomFrom(seed);
    this.card = new Card(this.scheduler, this.random);
    this.peers = [
      new Peer('archive', ['warm', 'temps'], { recoveryPolicy: 'strict' }, this),
      new Peer('uplink', ['warm', 'brief'], { recoveryPolicy: 'autoReset', batchSize: 4 }, this),
      new Peer('skipper', ['brief'], { recoveryPolicy: 'autoSkipGap' }, this),
    ];
  }

  wallMs() {
    return this.wallOffsetMs + this.scheduler.now;
  }

  complain(what) {
    this.complaints.push(`at ${this.scheduler.now} ms: ${what}`);
  }

  async play() {
    await this.#install();
    for (let step = 0; step < STEPS && this.complaints.length === 0; step++) {
      await this.#act();
      await this.scheduler.run(this.random.pick([0, 0, 1, 5, 30, 200, 1000, 4000]));
      this.#checkLive();
    }
    this.isRough = false;
    this.card.condition = 'ok';
    for (const peer of this.peers) peer.isAway = false;
    await this.scheduler.run(40_000);
    this.#checkEnd();
  }

  async #install() {
    void new DiskStore(this.card, noContents()).commit({
      now: NOON,
      facts: [],
      queued: [],
      dequeued: [],
      chunks: [],
      droppedChunks: [],
    });
    await this.scheduler.run(100);
    this.box = await Box.boot(this, this.durable.waitMs);
  }

  async #act() {
    const { box, random, card } = this;
    const [peer, waitMs] = [random.pick(this.peers), random.pick(WAITS_MS)];
    const troubles = {
      cut: () => this.#reboot(random.chance(0.3) ? waitMs : box.model.waitMs),
      step: () => box.stepClock(random.pick([-3_600_000, -5000, 2000, 5000, 86_400_000])),
      card: () => Object.assign(card, { condition: card.condition === 'ok' ? random.pick(['full', 'stalled']) : 'ok' }),
      mend: () => Object.assign(card, { condition: 'ok' }),
      peer: () => Object.assign(peer, { isAway: !peer.isAway }),
      reload: () => box.isBusy || box.reload(waitMs, peer),
      restart: () => box.isBusy || this.#restart(),
    };
    const name = random.chance(0.65) ? 'reading' : random.pick(Object.keys(troubles));
    this.#count(name);
    await (name === 'reading' ? this.#reading() : troubles[name]());
  }

  #reading() {
    const { box, random } = this;
    if (box.probes.status !== 'running') return;
    const [temp, lazy] = [(random.chance(0.7) ? 33 : 0) + ++this.#readings / 1024, random.chance(0.4)];
    const accepted = box.reading(random.pick(['a', 'b', 'c']), temp, lazy);
    if (!lazy)
      accepted.then(
        () => this.acknowledged.push(temp),
        () => {},
      );
  }

  async #restart() {
    const { box } = this;
    box.stop();
    for (let waitedMs = 0; box.isBusy && waitedMs < 30_000; waitedMs += 500) await this.scheduler.run(500);
    if (box.isBusy) this.complain('the gateway does not stop');
    await this.#reboot(box.model.waitMs);
  }

  async #reboot(waitMs) {
    const { scheduler, random } = this;
    await scheduler.run(0);
    scheduler.abandon();
    this.card.cutPower();
    await scheduler.run(random.pick([10, 2000, 20_000]));
    if (random.chance(0.3)) {
      this.#count('boot in the past');
      this.wallOffsetMs -= 86_400_000;
    }
    this.box = await Box.boot(this, waitMs);
  }

  #checkLive() {
    const { box } = this;
    const { engine, commits } = box.run.ledger;
    const expected = box.expected().alarmed;
    this.#expect(
      'the alarms that stand',
      engine
        .rows('warm')
        .map(({ id }) => id)
        .sort(),
      expected,
    );
    this.#expect(
      'acknowledged readings that are not on the card',
      this.acknowledged.filter((temp) => !this.durable.readings.includes(temp)),
      [],
    );
    const sent = Math.max(this.peers[0].inboxes.temps.last, this.peers[2].inboxes.brief.last);
    if (sent > this.durable.readings.length) this.complain(`result ${sent} went out before it was on the card`);
    if (commits.failure === undefined || box.relay.status !== 'running') return;
    this.#count('checked while failing');
    this.#expect('the relay, while the store is failing,', box.relay.level, expected.length > 0);
  }

  #checkEnd() {
    const model = this.box.expected();
    const [archive, uplink, skipper] = this.peers.map(({ inboxes }) => inboxes);
    const diffsOf = (inbox) =>
      [...inbox.results.values()].flatMap(({ timestamp, results }) => results.map((diff) => ({ timestamp, ...diff })));
    const byFreezer = (lines) => lines.toSorted((a, b) => a[0].localeCompare(b[0]));
    const alarms = diffsOf(archive.warm).map(({ type, data, timestamp }) => `${data.id} ${type} ${timestamp}`);
    this.#expect('the alarms sent', byFreezer(alarms), byFreezer(model.alarms));
    this.#expect(
      'the readings sent',
      diffsOf(archive.temps).map(({ data }) => data.temp),
      model.readings,
    );
    this.#expect("the uplink's alarms", Array.from(uplink.warm.rows.values(), ({ id }) => id).sort(), model.alarmed);
    const temps = (rows) => Array.from(rows, ({ temp }) => temp).sort();
    this.#expect("the uplink's rows", temps(uplink.brief.rows.values()), temps(Object.values(model.freezers)));
    this.#expect("the skipper's last result", skipper.brief.last, model.readings.length);
    this.#expect('the relay', this.box.relay.level, model.alarmed.length > 0);
    this.#count('alarm', alarms.length);
    this.#count('result lost to a gap', model.readings.length - skipper.brief.results.size);
  }

  #expect(what, actual, expected) {
    if (!isDeepStrictEqual(actual, expected))
      this.complain(`${what} ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`);
  }

  #count(name, by = 1) {
    this.tally[name] = (this.tally[name] ?? 0) + by;
  }
}

/** Returns the promises that were broken, and a tally of what happened. */
export async function simulate(seed) {
  const world = new World(seed);
  for (const [name, standIn] of Object.entries(world.scheduler.globals)) vi.stubGlobal(name, standIn);
  await world.play().finally(() => vi.unstubAllGlobals());
  return { complaints: world.complaints, tally: world.tally };
}
