import type { Change, Input, StoredElement } from './change.js';
import { attach, Component, type ComponentHost } from './component.js';
import type { DriverContext } from './context.js';
import type { InputLog } from './input-log.js';
import type { DeviceClock, LateReading } from './reading-time.js';

export interface DispatchOptions {
  /** Where a replayable source has got to. It is committed with the change, and handed back to `onStart`. */
  position?: Uint8Array;
  /** Nobody waits for it: it forces a sync only if it starts, cancels or hastens a wait, or adds or deletes a row. */
  lazy?: boolean;
  /** The source, such as an inventory, whose elements these are. Default: this one. */
  into?: string;
  /**
   * The changes restate the config, and are no readings. An alarm that they end is not called cleared, and what they
   * delete is kept for a while.
   */
  declared?: boolean;
  /** Readings that are older than their nodes' present values. They are committed with the changes. */
  late?: LateReading[];
  /** By element. They are committed with the changes, and handed back by `clockOf`. */
  clocks?: ReadonlyMap<string, DeviceClock>;
}

export type PropertyReader = (name: string) => Input | undefined;

export interface SourceContext extends DriverContext {
  readonly input: InputLog;
  /** One of this source's stored elements, or one of the source `owner`. */
  element(id: string, owner?: string): StoredElement | undefined;
  /** Reads an element's properties one by one, which is quicker than the copy that `element` makes. */
  propertiesOf(id: string, owner?: string): PropertyReader | undefined;
  elementIds(owner?: string): string[];
  /** When an element's property was last given a value, in epoch ms. */
  reportedAt(id: string, property: string, owner?: string): number | undefined;
  clockOf(id: string, owner?: string): DeviceClock | undefined;
  /** The element of `owner` that takes these values, sent for the element `id`. Undefined if none may. */
  recipientOf(id: string, values: ReadonlyMap<string, unknown>, owner: string): string | undefined;
  /** Whether a `declared` change deleted this element so lately that `restore` can bring it back. */
  canRestore(id: string): boolean;
  /** Brings back those of these elements that are still kept, with their readings and their running waits. */
  restore(ids: string[]): void;
}

/** A source's changes at one instant of the gateway's time. */
export interface Tick {
  changes: Change[];
  /** When to be asked again, in epoch ms. The deadline waits in the future queue. */
  next?: number;
}

export interface SourceHost extends ComponentHost<SourceContext> {
  dispatch(changes: Change[], options: DispatchOptions): Promise<void>;
  fail(error: unknown): void;
}

export interface SourceHooks {
  start(context: { resumeFrom?: Uint8Array }): Promise<void>;
  stop(): Promise<void>;
  bootstrap: (() => AsyncIterable<Change>) | undefined;
  tick: ((at: number, now: number) => Tick) | undefined;
}

/** Turns what a device or peer says into graph changes. */
export abstract class SourceBase extends Component<SourceHost> {
  /** Whether the position of its last committed change is handed back to `onStart`. */
  supportsReplay = true;
  /** Whether its elements restate the config. It is then started first, and `stillwatch forget` leaves them alone. */
  isInventory = false;

  /** Optional, for a source that others map `into`, if a sensor may send under another id than its node's. */
  recipientOf?(id: string, values: ReadonlyMap<string, unknown>): string | undefined;

  /** If it throws, the source goes to `error` and is started again, with back-off, for ever. */
  protected abstract onStart(context: { resumeFrom?: Uint8Array }): Promise<void>;

  /** Optional: the source's full state, taken when there is no position to resume from. */
  protected bootstrap?(): AsyncIterable<Change>;

  /**
   * Optional, for a source that follows time itself. Its changes are applied at `at`, in order with the
   * queries' timers. It is first asked at the last stored time, before overdue timers fire, then at each
   * `next` that it names, and afresh after a clock step. While the gateway catches up, `at` is before `now`.
   */
  protected onTick?(at: number, now: number): Tick;

  /** Gives up on this run: the gateway calls `onStop`, and `onStart` again after a back-off. */
  protected fail(error: unknown): void {
    this.host.fail(error);
  }

  /**
   * One transaction, applied before this returns. Resolves once it is on disk or, if lazy, once it is accepted.
   * Rejects with an InputError if it is malformed or past a limit, and nothing of it is applied.
   */
  dispatch(changes: Change | Change[], options: DispatchOptions = {}): Promise<void> {
    try {
      return this.host.dispatch(Array.isArray(changes) ? changes : [changes], options);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  [attach](host: SourceHost): SourceHooks {
    this.host = host;
    return {
      start: (context) => this.onStart(context),
      stop: () => this.onStop(),
      bootstrap: this.bootstrap?.bind(this),
      tick: this.onTick?.bind(this),
    };
  }
}
