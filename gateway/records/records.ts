// Incidents and records, as one source of the gateway. It lasts across reloads, and gives the reaction that feeds it.
import { type ReactionBase, SourceBase, type Tick } from '../../drivers/sdk/index.js';
import { Listeners } from '../runtime/async.js';
import type { Run } from '../runtime/run.js';
import { Archive } from './archive/archive.js';
import { Recorder } from './history/recorder.js';
import { type Caller, parseAction } from './incidents/actions.js';
import { AlarmReaction } from './incidents/alarm-reaction.js';
import type { Book } from './incidents/book.js';
import { Buttons } from './incidents/buttons.js';
import { Desk } from './incidents/desk.js';
import { mqttActions } from './incidents/mqtt-actions.js';
import { iso } from './incidents/node-table.js';
import type { Reader } from './report/reader.js';
import { Scribe } from './scribe.js';
import { RECORDS_ID, type RecordsSettings } from './settings.js';
import type { ActionName, IncidentList } from './types.js';

/** What the records need to know of a config. */
export interface RecordsConfig {
  settings: RecordsSettings;
  site: { readonly timezone: string };
  alarmQueries: string[];
  /** A digest of each part of it, by a name such as `query too-warm`. */
  digests: ReadonlyMap<string, string>;
}

interface Working {
  desk: Desk;
  scribe: Scribe;
  recorder: Recorder;
  buttons: Buttons;
  /** The run's start, by the clock as it was last seen. */
  startedAt: number;
}

export class Records extends SourceBase {
  readonly typeName = 'incidents';
  override supportsReplay = false;
  readonly archive: Archive;
  /** Called after anything in `list` may have changed. */
  readonly onChange = new Listeners();
  readonly #currentRun: () => Run;
  #config: RecordsConfig;
  #reaction: AlarmReaction | undefined;
  #working: Working | undefined;
  #stopConsuming: (() => void) | undefined;

  constructor(dataDir: string, config: RecordsConfig, currentRun: () => Run) {
    super({ id: RECORDS_ID });
    this.archive = new Archive(dataDir);
    this.#config = config;
    this.#currentRun = currentRun;
  }

  /** The reaction for these alarm queries, if there are any. It is the same object for as long as they are the same. */
  reactionsFor(alarmQueries: string[]): ReactionBase[] {
    if (alarmQueries.join('\n') !== this.#reaction?.queries.join('\n')) {
      this.#reaction = alarmQueries.length > 0 ? new AlarmReaction(alarmQueries, () => this.#parts().desk) : undefined;
    }
    return this.#reaction ? [this.#reaction] : [];
  }

  /** Call it once the gateway runs the new config. */
  configure(config: RecordsConfig): void {
    const working = this.#parts();
    this.#config = config;
    working.recorder.configure(config.settings);
    working.buttons = new Buttons(config.settings.buttons, working.desk, this.context.log);
    working.desk.write((book, nowMs) => book.configure(config.alarmQueries, config.digests, nowMs));
  }

  /** From memory. */
  list(): IncidentList {
    const reason = this.archive.failure;
    const records = reason === undefined ? { state: 'ok' as const } : { state: 'failing' as const, reason };
    return { now: iso(this.context.clock.now()), ...this.#parts().desk.book.list(), records };
  }

  /** Resolves once it is on disk. Throws an InputError, an UnknownNameError or a NotStoredError. */
  async act(name: ActionName, request: unknown, caller: Caller): Promise<void> {
    await this.#parts().desk.act(parseAction(name, request, caller));
  }

  /** History, journal and reports. Their code and the time zone tables are loaded at the first call. */
  async reader(): Promise<Reader> {
    const { Reader } = await import('./report/reader.js');
    const { settings, site } = this.#config;
    return new Reader({ ...this.#parts(), settings, gatewayId: this.context.gatewayId, timezone: site.timezone });
  }

  /** Call it once the gateway has stopped. */
  async close(): Promise<void> {
    this.#working?.desk.close();
    await this.#working?.scribe.stop();
    await this.archive.close();
  }

  /** Asked at the start and after each clock step, and what it gives is committed along with either. */
  protected override onTick(): Tick {
    const isStart = !this.#working;
    this.#working ??= this.#setUp();
    const edit = (book: Book, nowMs: number): void =>
      isStart ? this.#noteStart(book, nowMs) : this.#followStep(book, nowMs);
    return { changes: this.#working.desk.draft(edit) };
  }

  protected override async onStart(): Promise<void> {
    const { gatewayId, input, broker } = this.context;
    const users = (): string[] => this.#config.settings.mqttUsers;
    this.#stopConsuming = broker?.consume(mqttActions(this.#parts().desk, { gatewayId, users, input }));
    this.#showHealth();
  }

  protected override async onStop(): Promise<void> {
    this.#stopConsuming?.();
  }

  #parts(): Working {
    if (!this.#working) throw new Error('the records have not been started');
    return this.#working;
  }

  #setUp(): Working {
    const { log } = this.context;
    const { settings } = this.#config;
    const run = this.#currentRun();
    const desk = new Desk(run, () => this.archive.failure !== undefined);
    const scribe = new Scribe(this.archive, desk, () => this.#config.settings, log);
    const element = run.ledger.engine.element.bind(run.ledger.engine);
    const recorder = new Recorder(settings, { element, onChange: scribe.shelf.put, log });
    const buttons = new Buttons(settings.buttons, desk, log);
    const working = { desk, scribe, recorder, buttons, startedAt: run.report().startedAt };
    run.timeline.onTransaction.add((transaction) => {
      recorder.see(transaction);
      working.buttons.see(transaction);
    });
    desk.onChange.add(() => this.onChange.call());
    this.archive.onHealthChange.add(() => this.#showHealth());
    scribe.start();
    return working;
  }

  #noteStart(book: Book, nowMs: number): void {
    const { lastRun, startedAt, clockBehindMs, store } = this.context.report();
    // Records that a reload turns on have seen no outage.
    if (lastRun && book.notes.config !== undefined) {
      book.record({ type: 'outage', from: iso(lastRun.endedAt), clean: lastRun.clean, clockBehindMs }, startedAt);
    }
    if (store.damage.length > 0)
      book.record({ type: 'loss', what: `the store was damaged (${store.damage.join('; ')})` }, nowMs);
    book.configure(this.#config.alarmQueries, this.#config.digests, nowMs);
  }

  #followStep(book: Book, nowMs: number): void {
    const working = this.#parts();
    const { startedAt } = this.context.report();
    const shiftMs = startedAt - working.startedAt;
    if (shiftMs === 0) return;
    const step = { shiftMs, sinceMs: working.startedAt, moved: working.scribe.shelf.isYoung(nowMs - startedAt) };
    working.startedAt = startedAt;
    working.recorder.shift(shiftMs);
    working.scribe.shelf.followStep(step);
    book.followStep(step, nowMs);
  }

  #showHealth(): void {
    const { failure } = this.archive;
    if (failure === undefined) this.setStatus('running');
    else this.setStatus('error', `history and journal cannot be written, though alarms go on: ${failure}`);
    this.onChange.call();
  }
}
