import { Feed, mappingOptions, PayloadMapping, parsePayload } from '../kit/mapping/index.js';
import { RemoteLink } from '../kit/mqtt/remote-link.js';
import { showAll } from '../kit/net/address.js';
import { Failover } from '../kit/net/failover.js';
import { type BrokerMessage, type Site, SourceBase, untaken } from '../sdk/index.js';
import { mappingsOf, Routes } from './routes.js';
import type { SourceSettings } from './source-settings.js';
import { TopicPattern } from './topic-pattern.js';

/** Enough for any example that an InputLog keeps. */
const EXCERPT_BYTES = 1024;

function excerptOf({ topic, payload }: BrokerMessage): () => string {
  return () => `${topic} ${payload.toString('utf8', 0, EXCERPT_BYTES)}`;
}

/** Readings from the embedded broker or from another. Either is acknowledged only for what is on disk. */
export class MqttSource extends SourceBase {
  readonly typeName = 'mqtt';
  /** What was not acknowledged is kept by its sender. */
  override supportsReplay = false;
  readonly #settings: SourceSettings;
  readonly #routes: Routes;
  #stop = new AbortController();

  constructor(params: { id: string; autoStart?: boolean }, settings: SourceSettings, site: Site) {
    super(params);
    this.#settings = settings;
    this.#routes = new Routes(
      settings.topics.map((mapping) => ({
        pattern: new TopicPattern(mapping.topic, mapping.ignore),
        mapping: new PayloadMapping(mapping, mappingOptions(site, settings.into)),
      })),
    );
  }

  override properties(): Record<string, unknown> {
    const { url } = this.#settings;
    return { broker: url ? showAll(url) : 'embedded', topics: this.#routes.filters };
  }

  protected async onStart(): Promise<void> {
    const { url } = this.#settings;
    const feed = new Feed(this, this.context);
    this.#stop = new AbortController();
    if (url) return this.#subscribe(new Failover(url), feed, this.#stop.signal);
    if (!this.context.broker) throw new Error('there is no embedded broker');
    const end = this.context.broker.consume((message) => this.#take(feed, message, message.replayed === true));
    this.#stop.signal.addEventListener('abort', end);
  }

  protected override async onStop(): Promise<void> {
    this.#stop.abort();
  }

  async #subscribe(brokers: Failover, feed: Feed, stopped: AbortSignal): Promise<void> {
    await brokers.attempt(async (address) => {
      const link = await RemoteLink.open(address, this.#settings, {
        clientId: `stillwatch-${this.context.gatewayId}-${this.id}`,
        isPersistent: true,
        stopped,
        receive: ({ topic, payload, qos, retain }) => {
          if (stopped.aborted) return undefined;
          const message = { topic, payload: payload as Buffer, qos };
          // A broker sets `retain` only on the copy that it replays to a new subscription [MQTT-3.3.1-9].
          const written = this.#take(feed, message, retain);
          if (!written) this.context.input.unknown(untaken(message.payload, topic), topic, 'no mapping has this topic');
          return written;
        },
      });
      const filters = this.#routes.filters;
      const granted = await Promise.all(filters.map((filter) => link.subscribe(filter, 1)));
      const refused = filters.filter((_, index) => !granted[index]);
      // The topics that it does allow still carry readings.
      if (refused.length > 0) this.context.input.rejected(refused.join(' '), 'the broker refuses this subscription');
      if (refused.length > 0)
        this.context.log.warn(`${address.shown} refuses the subscription to ${refused.join(', ')}`);
      void link.closed.then((cause) => stopped.aborted || this.fail(new Error(`${address.shown}: ${cause.message}`)));
    }, stopped);
  }

  /** Undefined if no mapping has the topic. */
  #take(feed: Feed, message: BrokerMessage, replayed: boolean): Promise<void> | undefined {
    const { topic, payload: bytes, qos } = message;
    const first = this.#routes.match(topic);
    if (!first) return undefined;
    if (first === 'ignored') return Promise.resolve();
    const payload = parsePayload(bytes);
    let readings = first.mapping.readAt(first, payload);
    for (let match = first.next; match; match = match.next)
      readings = readings.concat(match.mapping.readAt(match, payload));
    if (readings.length === 0) feed.unmatched(untaken(bytes, topic), payload, mappingsOf(first), topic);
    return feed.write(excerptOf(message), readings, { lazy: qos === 0, replayed, origin: topic });
  }
}
