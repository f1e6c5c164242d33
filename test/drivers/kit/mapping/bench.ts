import {
  checkMapping,
  Feed,
  PayloadMapping,
  parsePayload,
  payloadKeys,
} from '../../../../drivers/kit/mapping/index.js';
import { section } from '../../../../drivers/kit/settings.js';
import { InputLog } from '../../../../drivers/sdk/index.js';

export const mappingSchema = section(payloadKeys).superRefine((mapping, context) => checkMapping(mapping, context));

/** Mappings in front of a plain map of nodes. `written` is the properties of every change, in order. */
export function mappingBench(settings, { nodes = new Map(), refuse = undefined } = {}) {
  const input = new InputLog(() => 0);
  const written = [];
  const clock = { ms: Date.UTC(2026, 5, 1, 12), now: () => clock.ms };
  const [late, clocks, stamps] = [[], new Map(), new Map()];
  const source = {
    async dispatch(changes, options) {
      if (refuse) throw refuse;
      late.push(...(options.late ?? []));
      for (const [id, it] of options.clocks ?? []) clocks.set(id, JSON.parse(JSON.stringify(it)));
      for (const { id, properties, measuredAt } of changes) {
        for (const name of Object.keys(properties)) stamps.set(`${id} ${name}`, measuredAt?.[name] ?? clock.ms);
        written.push(properties);
        nodes.set(id, { ...nodes.get(id), ...properties });
      }
    },
  };
  const feed = new Feed(source, {
    input,
    clock,
    clockOf: (id) => clocks.get(id),
    reportedAt: (id, name) => stamps.get(`${id} ${name}`),
    recipientOf: (id) => id,
    propertiesOf: (id) => nodes.get(id) && ((name) => nodes.get(id)[name] ?? undefined),
  });
  const mappings = [settings]
    .flat()
    .map((one) => mappingSchema.parse({ label: 'Freezer', ...(one.fields?.id ? {} : { id: 'a' }), ...one }))
    .map((one) => new PayloadMapping(one, { timezone: 'Europe/London' }));
  async function send(message, options = {}) {
    const raw = typeof message === 'string' || Buffer.isBuffer(message) ? message : JSON.stringify(message);
    const payload = parsePayload(raw);
    const readings = mappings.flatMap((mapping) => mapping.read(payload));
    if (readings.length === 0) feed.unmatched(String(raw), payload, mappings, 'topic');
    await feed.write(String(raw), readings, options);
    return nodes.get('Freezer:a');
  }
  return {
    send,
    nodes,
    written,
    input,
    clock,
    clocks,
    late,
    stamps,
    cause: () => input.report().latestRejection?.cause,
  };
}
