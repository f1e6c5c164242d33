// Moves the engine through time. Whatever happens first brings the engine up to the present: a clock step is
// followed, and the timers and sources' deadlines that are due fire in due order, each at its own time. Participants
// answer each step before the next is taken.
import { formatDuration } from '../../drivers/kit/duration.js';
import {
  type Change,
  InputError,
  type LateReading,
  type Log,
  type QueryResult,
  type StoredElement,
  type Tick,
} from '../../drivers/sdk/index.js';
import type { Advance, Fact } from '../engine/index.js';
import type { GatewayTime, Transaction } from './access.js';
import { Listeners } from './async.js';
import type { Clock } from './clock.js';
import type { Ledger } from './ledger.js';
import type { Cause, Participant, Step } from './participant.js';
import type { ClockStep, Timekeeper } from './timekeeper.js';

/** The timeline wakes at least this often to look for a clock step, since nothing announces one. */
const STEP_WATCH_MS = 1000;
/** A rule may read what a participant writes, and be answered in turn. One that always does must not go on for ever. */
const MAX_ANSWERS = 3;

/** A source that follows time. It reports its own failures, so neither method throws. */
export interface Ticker {
  tick(at: number, now: number): Tick;
  refused(error: unknown): void;
}

export class Timeline implements GatewayTime {
  readonly onTransaction = new Listeners<[Transaction]>();
  readonly onClockStep = new Listeners<[ClockStep]>();
  readonly participants = new Set<Participant>();
  readonly #ledger: Ledger;
  readonly #time: Timekeeper;
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #tickers = new Map<string, Ticker>();
  #wake: { at: number; cancel(): void } | undefined;
  #isRunning = false;
  #answers = 0;

  constructor(ledger: Ledger, time: Timekeeper, clock: Clock, log: Log) {
    this.#ledger = ledger;
    this.#time = time;
    this.#clock = clock;
    this.#log = log;
  }

  now(): number {
    return this.#time.now();
  }

  after(delayMs: number, task: () => void): () => void {
    return this.#clock.after(delayMs, task);
  }

  deadlines(): { sourceId: string; due: number }[] {
    return this.#ledger.deadlines.list();
  }

  /** Calls the ticker at once, at the engine's time. Before `start`, that is the last stored time. */
  addTicker(sourceId: string, ticker: Ticker): void {
    this.#tickers.set(sourceId, ticker);
    this.#tick(sourceId, this.#ledger.engine.now, 'input');
    this.#arm();
  }

  /** When the whole gateway stops, the ticker's deadline stays in the future queue, as the queries' timers do. */
  removeTicker(sourceId: string): void {
    this.#tickers.delete(sourceId);
    if (this.#isRunning) this.#ledger.deadlines.set(sourceId, undefined);
  }

  /** Fires what fell due while the gateway was off, and from then on keeps up with the clock. */
  start(): void {
    this.#reachPresent(true);
    this.#isRunning = true;
    this.advance();
  }

  stop(): void {
    this.advance();
    this.#isRunning = false;
    this.#wake?.cancel();
  }

  /** One transaction, stamped now. Throws an InputError, with nothing applied, if the engine refuses it. */
  apply(sourceId: string, changes: Change[], cause: 'input' | 'config' = 'input', late?: LateReading[]): void {
    this.#apply(sourceId, changes, this.#present(), cause, late);
    this.#arm();
  }

  /** A participant's transaction. `edit` runs once the engine has reached the present. */
  transact(sourceId: string, edit: (at: number) => Tick): void {
    const at = this.#present();
    this.#answer(sourceId, edit(at), at);
    this.#arm();
  }

  /** Brings back elements that were kept for an undo, with their waits. */
  reinstate(sourceId: string, facts: Fact[], ids: string[]): void {
    const { engine, undo } = this.#ledger;
    const at = this.advance();
    const results = engine.reinstate(sourceId, facts, undo.marks);
    const changes = ids.flatMap((id): Change[] => {
      const element = engine.element(sourceId, id);
      return element ? [{ op: 'insert', ...element }] : [];
    });
    this.onTransaction.call({ sourceId, changes, at, isRestored: true });
    this.#conclude({ at: engine.now, cause: 'config', results });
    this.#arm();
  }

  backdate(onsets: ReadonlyMap<string, number>, knownTo: number): void {
    this.advance();
    this.#ledger.engine.backdate(onsets, knownTo);
    this.advance();
  }

  advance(): number {
    if (!this.#isRunning) return this.#time.now();
    const now = this.#reachPresent();
    this.#ledger.engine.advanceTo(now);
    this.#ledger.undo.expire(now);
    this.#arm();
    return now;
  }

  /** The system says that the wall clock is synchronised. */
  confirmClock(): void {
    const now = this.advance();
    if (!this.#isRunning) return;
    const isNews = this.#time.confirm();
    this.#ledger.keepTime(this.#time.unconfirmedSince);
    if (isNews) for (const sourceId of this.#tickers.keys()) this.#tick(sourceId, now, 'clock');
    this.advance();
  }

  #conclude(step: Step): void {
    if (this.#publish(step.cause, step.results)) this.tell(step);
  }

  /** Returns whether the participants must be told of the step. Only a source's input may wait for a commit. */
  #publish(cause: Cause, results: QueryResult[]): boolean {
    const hasResults = results.length > 0;
    // An UPDATE that a timer causes is as urgent as a new row: it may be how the query raises its alarm.
    if (cause !== 'time' || hasResults || this.#ledger.engine.mustSync)
      this.#ledger.publish(results, cause !== 'input');
    return hasResults || cause === 'config';
  }

  /** Lets the participants answer a step whose results have been published. */
  tell(step: Step): void {
    if (this.#answers === MAX_ANSWERS) return;
    for (const participant of this.participants) {
      const answer = participant.follow(step);
      if (answer) this.#answer(participant.id, answer, step.at);
    }
  }

  #answer(sourceId: string, { changes, next }: Tick, at: number): void {
    this.#setDeadline(sourceId, next, at);
    if (changes.length === 0) {
      this.#ledger.commits.commitEventually();
      return;
    }
    this.#answers++;
    try {
      this.#apply(sourceId, changes, at, 'input');
    } finally {
      this.#answers--;
    }
  }

  #present(): number {
    return this.#isRunning ? this.#reachPresent() : this.#ledger.engine.now;
  }

  /** Fires all that is due, and returns the present time. */
  #reachPresent(isAfterOutage = false): number {
    for (let step = this.#time.followStep(); step; step = this.#time.followStep()) this.#shift(step);
    const until = this.#time.now();
    const { deadlines, engine } = this.#ledger;
    for (;;) {
      const due = engine.nextDue() ?? Number.POSITIVE_INFINITY;
      const deadline = deadlines.earliest();
      if (due <= Math.min(until, deadline?.due ?? until)) this.#fireTimers(due, { until, isAfterOutage });
      else if (deadline && deadline.due <= until) this.#tick(deadline.sourceId, deadline.due, 'input');
      else return until;
    }
  }

  #fireTimers(due: number, advance: Advance): void {
    const { engine } = this.#ledger;
    const results = engine.advanceTo(due, advance);
    this.#conclude({ at: engine.now, cause: 'time', results });
  }

  #apply(sourceId: string, changes: Change[], at: number, cause: Cause, late?: LateReading[]): void {
    const { engine, undo } = this.#ledger;
    const deleted = this.participants.size > 0 || cause === 'config' ? this.#deletedBy(sourceId, changes) : [];
    if (cause === 'config')
      for (const { id } of deleted) undo.keepElement(sourceId, id, engine.elementFact(sourceId, id));
    const results = engine.apply(sourceId, changes, at, cause === 'config' ? undo.marks : undefined);
    for (const { op, id } of changes)
      if (op === 'delete' && !undo.hasElement(sourceId, id)) this.#ledger.clocks.set(sourceId, id, undefined);
    this.onTransaction.call({ sourceId, changes, at, late, isDeclared: cause === 'config' });
    if (this.#publish(cause, results))
      this.tell({ at: engine.now, cause, results, transaction: { sourceId, changes, deleted } });
  }

  /** The engine has yet to check the changes, so they may be of any shape. */
  #deletedBy(sourceId: string, changes: Change[]): StoredElement[] {
    const deleted: StoredElement[] = [];
    for (const change of Array.isArray(changes) ? changes : []) {
      const element = change?.op === 'delete' && this.#ledger.engine.element(sourceId, change.id);
      if (element) deleted.push(element);
    }
    return deleted;
  }

  #tick(sourceId: string, at: number, cause: Cause): void {
    this.#applyTick(sourceId, this.#ask(sourceId, at), at, cause);
  }

  #applyTick(sourceId: string, changes: Change[], at: number, cause: Cause): void {
    try {
      if (changes.length > 0) this.#apply(sourceId, changes, at, cause);
    } catch (error) {
      this.#tickers.get(sourceId)?.refused(error);
    }
  }

  #ask(sourceId: string, at: number): Change[] {
    const { changes = [], next } = this.#tickers.get(sourceId)?.tick(at, this.#time.now()) ?? {};
    this.#setDeadline(sourceId, next, at);
    return changes;
  }

  #setDeadline(sourceId: string, next: number | undefined, at: number): void {
    this.#ledger.deadlines.set(sourceId, next === undefined ? undefined : Math.max(Math.ceil(next), at + 1));
  }

  #shift(step: ClockStep): void {
    const { engine, undo } = this.#ledger;
    const { shiftMs, waitsSince } = step;
    const direction = shiftMs < 0 ? 'back' : 'forward';
    this.#log.warn(`the wall clock was stepped: time moves ${direction} by ${formatDuration(Math.abs(shiftMs))}`);
    this.#ledger.keepTime(this.#time.unconfirmedSince);
    // The undo buffer is emptied, since a clock step does not move the stamps in it.
    undo.expire(Number.POSITIVE_INFINITY);
    for (const participant of this.participants) participant.followClock(step);
    const at = engine.now + shiftMs;
    const changes = new Map(Array.from(this.#tickers.keys(), (id) => [id, this.#ask(id, at)]));
    const shift = (given: typeof changes): void =>
      this.#conclude({ at, cause: 'clock', results: engine.shiftTime(waitsSince, shiftMs, given) });
    try {
      shift(changes);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // One source's change is malformed, and nothing has moved. Applied one by one, only that source fails.
      shift(new Map());
      for (const [sourceId, some] of changes) this.#applyTick(sourceId, some, at, 'clock');
    }
    this.#wake?.cancel();
    this.#wake = undefined;
    this.onClockStep.call(step);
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
