// A sensor reports the same few properties over and over, on a node that has many more. Such a version is stored as a
// report, a fact with only those, which is laid over the element's own fact when they are loaded.
import { decode, encode, type Value } from '../../cypher/index.js';
import type { Json, Report } from '../facts.js';
import { contentOf, type GraphElement, GraphNode, makeElement, reportedNames } from './element.js';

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

export function encodeReport(element: GraphElement): Json {
  const names = reportedNames(element);
  const report = new Array<Json>(1 + 2 * names.length);
  report[0] = element.changedAt;
  for (let i = 0; i < names.length; i++) {
    report[2 * i + 1] = names[i] as string;
    report[2 * i + 2] = encode(element.properties.get(names[i] as string) as Value);
  }
  return report;
}

/** Undefined if the report is not one of this version, as a salvage can leave it. */
export function withReport(element: GraphElement, json: Json): GraphElement | undefined {
  const [changedAt, ...given] = json as Report;
  const names = reportedNames(element);
  const fits = given.length === 2 * names.length && names.every((name, i) => name === given[2 * i]);
  if (!fits || changedAt < element.changedAt) return undefined;
  const { properties } = element;
  const values = properties.values.slice();
  for (const [i, name] of names.entries()) values[properties.positionOf(name) as number] = decode(given[2 * i + 1]);
  return makeElement(element.key, element.id, {
    ...contentOf(element),
    changedAt,
    properties: properties.with(values),
  });
}
