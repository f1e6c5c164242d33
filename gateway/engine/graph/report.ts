// A sensor reports the same few properties over and over, on a node that has many more. Such a version is stored as a
// report, a fact with only those, which is laid over the element's own fact when they are loaded.
import { decode, encode, type Value } from '../../cypher/index.js';
import type { Json } from '../facts.js';
import { contentOf, type GraphElement, GraphNode, makeElement } from './element.js';

/** After the time come names and values by turns. */
type Encoded = [changedAt: number, ...properties: Json[]];

/** Whether `after` differs from `before` in no more than its report. */
export function isRepeat(before: GraphElement, after: GraphElement): boolean {
  return (
    after instanceof GraphNode &&
    before instanceof GraphNode &&
    after.earlier !== undefined &&
    after.earlier === before.earlier &&
    after.labels === before.labels &&
    after.properties.names === before.properties.names
  );
}

export function encodeReport({ changedAt, properties: { names, values }, earlier }: GraphElement): Json {
  const report: Encoded = [changedAt];
  for (let i = 0; i < names.length; i++)
    if (!earlier?.includes(names[i] as string)) report.push(names[i] as string, encode(values[i] as Value));
  return report;
}

/** Undefined if the report is not one of this version, as a salvage can leave it. */
export function withReport(element: GraphElement, json: Json): GraphElement | undefined {
  const [changedAt, ...given] = json as Encoded;
  const [, ...own] = encodeReport(element) as Encoded;
  const fits = own.length === given.length && own.every((name, i) => i % 2 === 1 || name === given[i]);
  if (!fits || changedAt < element.changedAt) return undefined;
  const { properties } = element;
  const values = properties.values.slice();
  for (let i = 0; i < given.length; i += 2)
    values[properties.positionOf(given[i] as string) as number] = decode(given[i + 1]);
  return makeElement(element.key, element.id, {
    ...contentOf(element),
    changedAt,
    properties: properties.with(values),
  });
}
