// Moves the engine through time. Whatever happens first brings the engine up to the present: a clock step is
// followed, and the timers and sources' deadlines that are due fire in due order, each at its own time.
import { type Change, formatDuration, InputError, type Log, type Tick } from '../../drivers/sdk/index.js';
import { Listeners } from './async.js';
import type { Clock } from './clock.js';
import type { Ledger } from './ledger.js';
import type { Timekeeper } from './timekeeper.js';

/** The longest that it sleeps, since nothing announces a clock step. */
const STEP_WATCH_MS = 1000;

/** A source that follows time. It reports its own failures, so neither method throws. */
export interface Ticker {
  tick(at: number, now: number): Tick;
  refused(error: unknown): void;
}

export interface Transaction {
  sourceId: string;
  changes: Change[];
  at: number;
}

export class Timeline {
  readonly onTransaction = new Listeners<[Transaction]>();
  readonly onClockStep = new Listeners<[shiftMs: number]>();
  readonly #ledger: Ledger;
  readonly #time: Timekeeper;
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #tickers = new Map<string, Ticker>();
  #wake: { at: number; cancel(): void } | undefined;
  #isRunning = false;

  constructor(ledger: Ledger, time: Timekeeper, clock: Clock, log: Log) {
    this.#ledger = ledger;
    this.#time = time;
    this.#clock = clock;
    this.#log = log;
  }

  /** Asks it at once, at the engine's time: before `start`, that is the checkpoint. */
  addTicker(sourceId: string, ticker: Ticker): void {
    this.#tickers.set(sourceId, ticker);
    this.#tick(sourceId, this.#ledger.engine.now);
    this.#arm();
  }

  /** When the whole gateway stops, its deadline stays in the future queue, as the queries' timers do. */
  removeTicker(sourceId: string): void {
    this.#tickers.delete(sourceId);
    if (this.#isRunning) this.#ledger.deadlines.set(sourceId, undefined);
  }

  /** Fires what fell due while the gateway was off, and from then on keeps up with the clock. */
  start(): void {
    this.#isRunning = true;
    this.advance();
  }

  stop(): void {
    this.advance();
    this.#isRunning = false;
    this.#wake?.cancel();
  }

  /** One transaction, stamped now. Throws an InputError, with nothing applied, if the engine refuses it. */
  apply(sourceId: string, changes: Change[]): void {
    this.#apply(sourceId, changes, this.#isRunning ? this.#reachPresent() : this.#ledger.engine.now);
    this.#arm();
  }

  advance(): void {
    if (!this.#isRunning) return;
    this.#fireTimers(this.#reachPresent());
    this.#arm();
  }

  /** Fires all that is due, and returns the present time. */
  #reachPresent(): number {
    const { startedAt } = this.#time;
    const shiftMs = this.#time.followStep();
    if (shiftMs !== undefined) this.#shift(startedAt, shiftMs);
    const now = this.#time.now();
    const { deadlines, engine } = this.#ledger;
    for (let next = deadlines.earliest(); next && next.due <= now; next = deadlines.earliest()) {
      this.#fireTimers(next.due);
      this.#tick(next.sourceId, next.due);
    }
    if ((engine.nextDue() ?? Number.POSITIVE_INFINITY) <= now) this.#fireTimers(now);
    return now;
  }

  #fireTimers(upTo: number): void {
    const results = this.#ledger.engine.advanceTo(upTo);
    // An UPDATE that a timer causes is as urgent as a new row: it may be how the query raises its alarm.
    if (results.length > 0 || this.#ledger.engine.mustSync) this.#ledger.publish(results, true);
  }

  #apply(sourceId: string, changes: Change[], at: number): void {
    this.#ledger.publish(this.#ledger.engine.apply(sourceId, changes, at));
    this.onTransaction.call({ sourceId, changes, at });
  }

  #tick(sourceId: string, at: number): void {
    const changes = this.#ask(sourceId, at);
    try {
      if (changes.length > 0) this.#apply(sourceId, changes, at);
    } catch (error) {
      this.#tickers.get(sourceId)?.refused(error);
    }
  }

  #ask(sourceId: string, at: number): Change[] {
    const { changes = [], next } = this.#tickers.get(sourceId)?.tick(at, this.#time.now()) ?? {};
    this.#ledger.deadlines.set(sourceId, next === undefined ? undefined : Math.max(Math.ceil(next), at + 1));
    return changes;
  }

  #shift(oldStartedAt: number, shiftMs: number): void {
    const { engine } = this.#ledger;
    const direction = shiftMs < 0 ? 'back' : 'forward';
    this.#log.warn(`the wall clock was stepped: time moves ${direction} by ${formatDuration(Math.abs(shiftMs))}`);
    const changes = new Map(Array.from(this.#tickers.keys(), (id) => [id, this.#ask(id, engine.now + shiftMs)]));
    try {
      this.#ledger.publish(engine.shiftTime(oldStartedAt, shiftMs, changes), true);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // One source's change is malformed, and nothing has moved. Asked one by one, only that source fails.
      this.#ledger.publish(engine.shiftTime(oldStartedAt, shiftMs, new Map()), true);
      for (const sourceId of changes.keys()) this.#tick(sourceId, engine.now);
    }
    this.#wake?.cancel();
    this.#wake = undefined;
    this.onClockStep.call(shiftMs);
  }

  /** Makes sure of a wake-up at or before the next due time. */
  #arm(): void {
    if (!this.#isRunning) return;
    const { engine, deadlines } = this.#ledger;
    const never = Number.POSITIVE_INFINITY;
    const due = Math.min(engine.nextDue() ?? never, deadlines.earliest()?.due ?? never);
    if (this.#wake && this.#wake.at <= due) return;
    this.#wake?.cancel();
    const now = this.#time.now();
    const at = Math.min(due, now + STEP_WATCH_MS);
    const cancel = this.#clock.after(Math.max(at - now, 0), () => {
      this.#wake = undefined;
      this.advance();
    });
    this.#wake = { at, cancel };
  }
}
