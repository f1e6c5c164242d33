// Holds queries against what the sources can produce. In Cypher a mistyped name is no error: it matches
// nothing, or is null, and the alarm never fires.
import { didYouMean, type Production } from '../../drivers/sdk/index.js';
import type { SourceEntry } from './config.js';
import type { CheckedQuery } from './queries.js';
import type { Reader } from './reader.js';

interface Supply extends Production {
  /** The source whose elements they are. */
  owner: string;
}

export function checkCoverage(sources: SourceEntry[], queries: (CheckedQuery | undefined)[], reader: Reader): void {
  const supplies = sources.flatMap(({ driver, params, settings }) =>
    (driver.produces?.(settings) ?? []).map((production) => ({
      ...production,
      owner: production.into?.source ?? params.id,
    })),
  );
  for (const [index, query] of queries.entries()) {
    if (!query) continue;
    const reads = (id: string): boolean => query.definition.sources?.includes(id) ?? true;
    // A driver that does not say what it produces may produce anything.
    if (sources.some(({ driver, params }) => reads(params.id) && !driver.produces)) continue;
    checkQuery(
      query,
      index,
      supplies.filter(({ owner }) => reads(owner)),
      reader,
    );
  }
}

function checkQuery(
  { definition, inspection, placeOf }: CheckedQuery,
  index: number,
  supplies: Supply[],
  reader: Reader,
): void {
  const none = definition.sources ? 'no source of this query' : 'no source';
  const labels = new Set(supplies.map(({ label }) => label));
  const labelProblem = (label: string): string | undefined =>
    labels.has(label) ? undefined : `${none} produces "${label}", so this matches nothing${didYouMean(label, labels)}`;
  const propertyProblem = (name: string, on: readonly string[]): string | undefined => {
    if (on.some((label) => !labels.has(label))) return undefined;
    const known = supplies
      .filter(({ label }) => on.length === 0 || on.includes(label))
      .flatMap(({ properties }) => properties);
    const whose = on.length > 0 ? ` for ${on.join(' or ')}` : '';
    return known.includes(name)
      ? undefined
      : `${none} produces "${name}"${whose}, so it is always null${didYouMean(name, known)}`;
  };

  for (const use of inspection.uses) {
    const problem = use.kind === 'property' ? propertyProblem(use.name, use.labels) : labelProblem(use.name);
    if (problem) reader.file.add(placeOf(use.offset), problem, 'warning');
  }
  for (const [joinIndex, { keys }] of (definition.joins ?? []).entries()) {
    for (const [keyIndex, { label, property }] of keys.entries()) {
      const problem = labelProblem(label) ?? propertyProblem(property, [label]);
      if (problem) reader.report(['queries', index, 'joins', joinIndex, 'keys', keyIndex], problem, 'warning');
    }
  }
}
