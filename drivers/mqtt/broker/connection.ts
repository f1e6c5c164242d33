// Stands between a client's socket and Aedes, which sees every packet but PUBLISH.
//
// Aedes can delay a PUBACK only by holding its authorizePublish hook, and then it stops reading the socket: no more
// readings, no PINGREQ, and nothing forwarded if the client leaves meanwhile. A failing disk would blind the gateway.
// Here a PUBLISH goes straight to the broker's consumers, and only its acknowledgement waits.
// Aedes also waits for a slow subscriber while others queue behind it. Here its writes never wait, and a client that
// leaves too much unread is disconnected.
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { messageOf } from '../../sdk/index.js';
import { AckQueue } from '../ack-queue.js';
import type { Login, Rights } from './access.js';
import { Frames, PUBLISH, type Publish, SUBSCRIBE } from './frames.js';
import type { Limits } from './settings.js';

const MAX_BYTES_BEFORE_LOGIN = 64 * 1024;

export interface ConnectionHost {
  limits(): Limits;
  isHeld(): boolean;
  /** The answer is as a BrokerConsumer's. */
  receive(from: Connection, message: Publish): Promise<void> | undefined;
  refuse(who: string, cause: string): void;
}

export class Connection extends Duplex {
  /** Its address and, after CONNECT, its client id. */
  name: string;
  login: Login | undefined;
  rights: Rights | undefined;
  readonly #socket: Socket;
  readonly #host: ConnectionHost;
  readonly #frames = new Frames();
  readonly #acks: AckQueue;
  #keepAlive: NodeJS.Timeout | undefined;
  #isAdmitted = false;
  #isSubscribing = false;
  #hasEnded = false;

  constructor(socket: Socket, host: ConnectionHost) {
    super({ writableHighWaterMark: Number.MAX_SAFE_INTEGER });
    this.name = String(socket.remoteAddress);
    this.#socket = socket;
    this.#host = host;
    this.#acks = new AckQueue({
      write: (packets) => {
        this.#send(packets);
        if (socket.isPaused()) this.pump();
      },
      fail: (error) => this.disconnect(`its message was not stored: ${messageOf(error)}`),
    });
    socket.on('data', (chunk) => {
      this.#keepAlive?.refresh();
      this.#frames.push(chunk);
      this.pump();
    });
    // A reset is an ordinary way for a device to leave, and 'close' follows it.
    socket.on('error', () => {});
    socket.on('close', () => {
      this.#hasEnded = true;
      this.pump();
    });
  }

  /** Aedes has accepted the CONNECT. */
  admit(): void {
    this.#isAdmitted = true;
    this.pump();
  }

  /** Aedes cannot do this, since a client that publishes need not ping [MQTT-3.1.2-24]. */
  expectEvery(keepAliveSeconds: number): void {
    if (keepAliveSeconds === 0) return;
    this.#keepAlive = setTimeout(() => {
      if (this.#host.isHeld()) this.#keepAlive?.refresh();
      else this.destroy();
    }, keepAliveSeconds * 1500);
  }

  disconnect(cause: string): void {
    if (!this.destroyed) this.#host.refuse(this.name, `disconnected: ${cause}`);
    this.destroy();
  }

  /** Handles the packets that have arrived, in order, up to the first PUBLISH that must wait. */
  pump(): void {
    const { packetBytes, unacknowledged } = this.#host.limits();
    try {
      while (!this.destroyed) {
        const type = this.#frames.peek(this.login ? packetBytes : MAX_BYTES_BEFORE_LOGIN);
        if (type === undefined) break;
        if (type !== PUBLISH) this.#pass(type);
        else if (this.#isAdmitted && !this.#isSubscribing && !this.#host.isHeld() && this.#acks.size < unacknowledged) {
          const message = this.#frames.takePublish();
          this.#acks.add(message.qos, message.messageId, this.#host.receive(this, message));
        } else {
          this.#socket.pause();
          return;
        }
      }
      if (this.#hasEnded) this.push(null);
      else this.#socket.resume();
    } catch (error) {
      this.disconnect(messageOf(error));
    }
  }

  #pass(type: number): void {
    this.push(this.#frames.takeBytes());
    if (type !== SUBSCRIBE) return;
    // A client that subscribes and at once publishes expects to hear itself, so Aedes gets a turn in between.
    this.#isSubscribing = true;
    setImmediate(() => {
      this.#isSubscribing = false;
      this.pump();
    });
  }

  #send(packets: Buffer): void {
    if (this.#socket.writableLength > this.#host.limits().unsentBytes)
      this.disconnect('it does not read what it is sent');
    else if (this.#socket.writable) this.#socket.write(packets);
  }

  override _read(): void {}

  /** Aedes corks the stream around each packet, so these are whole packets and an acknowledgement splits none. */
  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    this.#send(Buffer.concat(chunks.map(({ chunk }) => chunk)));
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    clearTimeout(this.#keepAlive);
    this.#socket.destroy();
    done(error);
  }
}
