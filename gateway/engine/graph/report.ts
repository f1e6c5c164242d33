// A sensor reports the same few properties over and over, on a node that has many more. Such a version is stored as a
// report, a fact with only those, which is laid over the element's own fact when they are loaded.
import { decode, encode, type Value } from '../../cypher/index.js';
import type { Json } from '../facts.js';
import { contentOf, type GraphElement, GraphNode, makeElement, reportedNames } from './element.js';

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

/** By the names reported. A copy has no holes, which would slow JSON.stringify. */
const blanks = new WeakMap<readonly string[], Json[]>();

function blankFor(names: readonly string[]): Json[] {
  const blank: Json[] = [null];
  for (const name of names) blank.push(name, null);
  blanks.set(names, blank);
  return blank;
}

export function encodeReport(element: GraphElement): Json {
  const names = reportedNames(element);
  const report = (blanks.get(names) ?? blankFor(names)).slice();
  report[0] = element.changedAt;
  for (let i = 0; i < names.length; i++)
    report[2 * i + 2] = encode(element.properties.get(names[i] as string) as Value);
  return report;
}

/** Undefined if the report is not one of this version, as a salvage can leave it. */
export function withReport(element: GraphElement, json: Json): GraphElement | undefined {
  const [changedAt, ...given] = json as Encoded;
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
