// Rules that read the gateway's own nodes get the `system` source without asking for it. Without it, sensor-silent
// would not know of a restart, and would raise a storm after each.
import type { SourceEntry } from './config.js';
import type { EntryContext } from './entries.js';
import { type CheckedQuery, readsLabel } from './queries.js';

const KIND = 'system';
const LABELS = ['Gateway', 'Component', 'Query'];

/** Adds to `sources`, and to the `sources` of a rule that lists them. */
export async function addSystemSource(
  sources: SourceEntry[],
  queries: CheckedQuery[],
  { catalog, site }: EntryContext,
): Promise<void> {
  const needy = queries.filter((query) => query.header && LABELS.some((label) => readsLabel(query, label)));
  const driver = needy.length > 0 ? (await catalog.sources[KIND]?.())?.source : undefined;
  if (!driver) return;
  let id = sources.find(({ kind }) => kind === KIND)?.params.id;
  if (id === undefined) {
    id = KIND;
    while (sources.some(({ params }) => params.id === id)) id += '_';
    const settings = driver.schema(site).parse({});
    sources.push({ kind: KIND, driver, params: { id }, settings, fingerprint: `implied ${id}` });
  }
  for (const { definition } of needy) definition.sources &&= [...new Set([...definition.sources, id])];
}
