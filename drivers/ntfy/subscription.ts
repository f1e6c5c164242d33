// Follows one topic: https://docs.ntfy.sh/subscribe/api/. Each connection asks for what came after the last message
// heard. A server that has forgotten that message sends all that it has, so a message may be heard twice.
import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { Backoff } from '../kit/backoff.js';
import { failureOf, jsonOf } from '../kit/net/http-answer.js';
import { messageOf } from '../sdk/index.js';
import type { NtfyClient } from './client.js';

/** By default a server sends a keepalive every 45 s. */
export const SILENCE_MS = 100_000;
/** After this long idle the kernel tests the line, which finds a router's restart well before the silence does. */
const TCP_KEEPALIVE_MS = 15_000;
const UNREACHED_RETRY_MS = { first: 250, longest: 3000 };
/** A request that reaches the server counts against the same limit as pages, so those are repeated more slowly. */
const REACHED_RETRY_MS = { first: 250, longest: 30_000 };

/** By default a server takes messages of 4 KiB. */
const MAX_LINE_LENGTH = 64 * 1024;

/** What is published just as a connection opens comes twice: live, and among those that the server has kept. */
const REMEMBERED_IDS = 100;

/** An id goes into the next request's URL. */
const event = z.object({ id: z.string().max(200), event: z.string(), message: z.string().default('') });

/** Node's readline has no limit. */
async function* linesOf(response: IncomingMessage): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of response.setEncoding('utf8')) {
    const lines = `${rest}${chunk}`.split('\n');
    rest = lines.pop() ?? '';
    yield* lines;
    if (rest.length > MAX_LINE_LENGTH)
      throw new Error(`the server has sent a line of over ${MAX_LINE_LENGTH / 1024} KiB`);
  }
}

export interface Subscriber {
  onMessage(text: string, id: string): void;
  /** Undefined: it is connected. A connection that is lost is no fault, unless the next one fails. */
  onFault(fault: string | undefined): void;
}

export class Subscription {
  readonly #client: NtfyClient;
  readonly #topic: string;
  readonly #subscriber: Subscriber;
  readonly #unreached = new Backoff(UNREACHED_RETRY_MS.first, UNREACHED_RETRY_MS.longest);
  readonly #reached = new Backoff(REACHED_RETRY_MS.first, REACHED_RETRY_MS.longest);
  #since: string;
  #latestIds: string[] = [];

  constructor(client: NtfyClient, topic: string, lastId: string | undefined, subscriber: Subscriber) {
    this.#client = client;
    this.#topic = topic;
    this.#since = lastId ?? 'all';
    this.#subscriber = subscriber;
  }

  /** Resolves once it is stopped, and never rejects. */
  async run(stopped: AbortSignal): Promise<void> {
    while (!stopped.aborted) {
      let backoff = this.#unreached;
      try {
        const response = await this.#client.subscribe(this.#topic, this.#since, stopped);
        this.#unreached.reset();
        backoff = this.#reached;
        await this.#follow(response).finally(() => response.destroy());
      } catch (error) {
        if (!stopped.aborted) this.#subscriber.onFault(messageOf(error));
      }
      await sleep(backoff.nextMs(), undefined, { signal: stopped }).catch(() => {});
    }
  }

  /** Resolves when the connection is lost, and throws if it never was a subscription. */
  async #follow(response: IncomingMessage): Promise<void> {
    const { statusCode: status = 0, headers } = response;
    if (status !== 200)
      throw failureOf({ status, headers }, status === 403 ? 'the gateway may not read the topic' : '');
    response.socket.setKeepAlive(true, TCP_KEEPALIVE_MS);
    const watch = (): NodeJS.Timeout =>
      setTimeout(() => response.destroy(new Error('the server has fallen silent')), SILENCE_MS);
    let watchdog = watch();
    let isOpen = false;
    try {
      for await (const line of linesOf(response)) {
        const { data } = event.safeParse(jsonOf(line));
        if (!data) break;
        clearTimeout(watchdog);
        watchdog = watch();
        isOpen = true;
        this.#take(data);
      }
    } catch (error) {
      if (!isOpen) throw error;
    } finally {
      clearTimeout(watchdog);
    }
    if (!isOpen) throw new Error('the answer is not from an ntfy server');
  }

  #take({ id, event: type, message }: z.infer<typeof event>): void {
    if (type === 'open') this.#subscriber.onFault(undefined);
    else this.#reached.reset();
    if (type !== 'message' || this.#latestIds.includes(id)) return;
    this.#latestIds = [...this.#latestIds, id].slice(-REMEMBERED_IDS);
    this.#since = id;
    this.#subscriber.onMessage(message, id);
  }
}
