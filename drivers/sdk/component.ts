import type { ComponentStatus, DriverContext } from './context.js';

/** The key of the method by which a gateway takes a component over. Drivers have no use for it. */
export const attach: unique symbol = Symbol.for('stillwatch.attach');

/** The gateway's side of one component. */
export interface ComponentHost<Context extends DriverContext> {
  readonly context: Context;
  readonly status: ComponentStatus;
  setStatus(status: ComponentStatus, reason?: string): void;
}

/** What sources and reactions share: an id, a status, and the gateway that runs them. */
export abstract class Component<Host extends ComponentHost<DriverContext>> {
  abstract readonly typeName: string;
  readonly id: string;
  readonly autoStart: boolean;
  #host: Host | undefined;

  constructor(params: { id: string; autoStart?: boolean }) {
    this.id = params.id;
    this.autoStart = params.autoStart ?? true;
  }

  get status(): ComponentStatus {
    return this.#host?.status ?? 'stopped';
  }

  /** Settings to show in `status`, without secrets. */
  properties(): Record<string, unknown> {
    return {};
  }

  /** Optional: answers a command that the CLI sends to the running gateway. Both `args` and the answer are JSON. */
  command?(name: string, args: unknown): Promise<unknown>;

  /** Undoes `onStart`. It is also called after an `onStart` that failed half way. */
  protected async onStop(): Promise<void> {}

  /** There once the gateway is starting, so not yet in the constructor. */
  protected get context(): Host['context'] {
    return this.host.context;
  }

  /** Reports how it is doing, and restarts nothing: for a driver that finds its peer again by itself. */
  protected setStatus(status: ComponentStatus, reason?: string): void {
    this.host.setStatus(status, reason);
  }

  protected get host(): Host {
    if (!this.#host) throw new Error(`${this.id} has not been added to a gateway`);
    return this.#host;
  }

  protected set host(host: Host) {
    this.#host = host;
  }
}
