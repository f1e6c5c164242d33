import type { Aedes, PublishPacket } from 'aedes';

interface Waiting {
  packet: PublishPacket;
  done: (() => void) | undefined;
  next?: Waiting;
}

/**
 * Publishes through Aedes one message at a time. Aedes takes more steps for QoS 1 and for retained messages, so a later
 * message can overtake them, and its subscribers then discard the earlier one as a repeat. Once a message has been
 * routed, which a subscription of our own shows, nothing overtakes it, so the next need not wait for any socket.
 */
export class Forwarder {
  readonly #aedes: Aedes;
  #first: Waiting | undefined;
  #last: Waiting | undefined;

  constructor(aedes: Aedes) {
    this.#aedes = aedes;
    aedes.subscribe(
      '#',
      ({ topic }, done) => {
        // Aedes's own announcements come by here too.
        if (!topic.startsWith('$SYS/')) void Promise.resolve().then(() => this.#advance());
        done();
      },
      () => {},
    );
  }

  /** `topic` must be valid and outside $SYS/. */
  publish(topic: string, payload: Buffer | string, qos: 0 | 1, retain: boolean, done?: () => void): void {
    if (this.#aedes.closed) {
      done?.();
      return;
    }
    const waiting: Waiting = { packet: { cmd: 'publish', topic, payload, qos, retain, dup: false }, done };
    const last = this.#last;
    this.#last = waiting;
    if (last) last.next = waiting;
    else this.#start(waiting);
  }

  #start(waiting: Waiting): void {
    this.#first = waiting;
    this.#aedes.publish(waiting.packet, () => waiting.done?.());
  }

  #advance(): void {
    const next = this.#first?.next;
    if (next) this.#start(next);
    else this.#first = this.#last = undefined;
  }
}
