// A gateway in this process, with a source and a reaction that a test can steer.
import { onTestFinished } from 'vitest';
import { Gateway, ManualClock, ReactionBase, SourceBase } from '../../gateway/index.js';
import { memoryLog } from './log.js';

export const MINUTE = 60_000;
export const NOON = Date.parse('2026-01-05T12:00:00Z');

export const WARM = {
  id: 'warm',
  query: 'MATCH (f:Freezer) WHERE drasi.trueFor(f.temp > 32, duration({minutes: 15})) RETURN f.id AS id',
};
export const TEMPS = { id: 'temps', query: 'MATCH (f:Freezer) RETURN f.id AS id, f.temp AS temp' };

export const freezer = (id, temp) => ({ op: 'update', id, labels: ['Freezer'], properties: { id, temp } });

export class Probes extends SourceBase {
  typeName = 'probes';
  starts = [];

  constructor(params = {}) {
    super({ id: 'probes', ...params });
  }

  async onStart({ resumeFrom }) {
    this.starts.push(resumeFrom && [...resumeFrom]);
  }

  report(id, temp, options) {
    return this.dispatch(freezer(id, temp), options);
  }
}

/** `heard` has a line for each diff, snapshot and gap. While `failure` is set, every call throws it. */
export class Recorder extends ReactionBase {
  typeName = 'recorder';
  results = [];
  heard = [];
  failure = undefined;
  calls = 0;

  constructor(queries, { id = 'recorder', recoveryPolicy, autoStart, ...flags } = {}) {
    super({ id, queries, recoveryPolicy, autoStart });
    Object.assign(this, flags);
  }

  get sequences() {
    return this.results.map(({ sequence }) => sequence);
  }

  async handle(result) {
    this.#attempt();
    this.results.push(result);
    for (const { type, data } of result.results) {
      this.heard.push(`${result.timestamp.slice(11, 16)} ${type} ${Object.values(data).join(' ')}`);
    }
  }

  async bootstrap({ isReset, lost, fetchSnapshot }) {
    this.#attempt();
    const rows = [];
    for await (const { data } of fetchSnapshot()) rows.push(Object.values(data).join(' '));
    this.heard.push(`${isReset ? `reset after ${lost}` : 'snapshot'}: ${rows.sort().join(', ')}`);
  }

  async handleGap({ lost }) {
    this.heard.push(`gap of ${lost}`);
  }

  #attempt() {
    this.calls++;
    if (this.failure) throw this.failure;
  }
}

/** Starts a gateway that stops with the test. With `at` it runs on a ManualClock that starts then, else on real time. */
export async function startGateway({
  dataDir,
  at,
  sources = [new Probes()],
  queries = [],
  reactions = [],
  broker,
} = {}) {
  const [log, clock] = [memoryLog(), at === undefined ? undefined : new ManualClock(at)];
  const builder = Gateway.builder().withId('test').withLog(log);
  if (dataDir) builder.withDataDir(dataDir);
  if (clock) builder.withClock(clock);
  if (broker) builder.withBroker(broker);
  for (const source of sources) builder.withSource(source);
  for (const query of queries) builder.withQuery(query);
  for (const reaction of reactions) builder.withReaction(reaction);
  const gateway = await builder.build();
  await gateway.start();
  onTestFinished(() => gateway.stop());
  return { gateway, clock, log, probes: sources[0] };
}
