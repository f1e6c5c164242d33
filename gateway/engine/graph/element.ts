import type { Input, NodeReading, PropertyReader, StoredElement } from '../../../drivers/sdk/index.js';
import { decode, type Element, Node, Relationship, toInput, type Value } from '../../cypher/index.js';
import type { Json } from '../facts.js';
import { Properties } from './properties.js';
import { type EarlierReports, timeIn } from './report-times.js';
import { sharedNames } from './shared-names.js';

export class GraphNode extends Node {
  declare readonly properties: Properties;
  earlier: EarlierReports = undefined;
  /** What `reportedNames` gives, once that is known. */
  reported: readonly string[] | undefined = undefined;
  /** Set by the graph. */
  number = -1;
  /** Its place among the reports of its commit, or -1 if it is stored whole. */
  reportIndex = -1;
}

export class GraphRelationship extends Relationship {
  declare readonly properties: Properties;
  earlier: EarlierReports = undefined;
  /** What `reportedNames` gives, once that is known. */
  reported: readonly string[] | undefined = undefined;
  /** Set by the graph. */
  number = -1;
  /** Its place among the reports of its commit, or -1 if it is stored whole. */
  reportIndex = -1;
}

/** One version of an element that a source sent. What it says never changes, so rows and history can hold on to it. */
export type GraphElement = GraphNode | GraphRelationship;

/** Everything about a version but its key and id. */
export interface Content {
  labels: readonly string[];
  from: string | undefined;
  to: string | undefined;
  properties: Properties;
  changedAt: number;
  earlier: EarlierReports;
}

export const elementKey = (sourceId: string, id: string): string => JSON.stringify([sourceId, id]);

export const parseElementKey = (key: string): [sourceId: string, id: string] => JSON.parse(key);

export function makeElement(key: string, id: string, content: Content): GraphElement {
  const { labels, from, to, properties, changedAt } = content;
  const element =
    from === undefined || to === undefined
      ? new GraphNode(key, id, properties, changedAt, labels)
      : new GraphRelationship(key, id, properties, changedAt, labels[0] as string, from, to);
  element.earlier = content.earlier;
  return element;
}

export function contentOf(element: GraphElement): Content {
  const { properties, changedAt, earlier } = element;
  return element instanceof GraphNode
    ? { labels: element.labels, from: undefined, to: undefined, properties, changedAt, earlier }
    : { labels: [element.type], from: element.from, to: element.to, properties, changedAt, earlier };
}

/** The properties that its latest report gave. Like elements share the list, so it stays in the processor's cache. */
export function reportedNames(element: GraphElement): readonly string[] {
  const { properties, earlier } = element;
  element.reported ??= earlier
    ? sharedNames(properties.names.filter((name) => !earlier.includes(name)))
    : properties.names;
  return element.reported;
}

export function reportedAt(element: Element, name: string): number | undefined {
  if (!(element instanceof GraphNode || element instanceof GraphRelationship))
    return element.properties.has(name) ? element.changedAt : undefined;
  return reportedNames(element).includes(name) ? element.changedAt : timeIn(element.earlier, name);
}

/** The same version with each of its times moved. */
export function restamp(element: GraphElement, move: (stamp: number) => number): GraphElement {
  const content = contentOf(element);
  const earlier = content.earlier?.map((item) => (typeof item === 'number' ? move(item) : item));
  return makeElement(element.key, element.id, { ...content, changedAt: move(content.changedAt), earlier });
}

export function toStoredElement(element: GraphElement): StoredElement {
  const { id } = element;
  const properties = toInputs(element.properties);
  return element instanceof GraphNode
    ? { id, labels: element.labels.slice(), properties }
    : { id, labels: [element.type], properties, from: element.from, to: element.to };
}

const toInputs = (properties: Properties): Record<string, Input> =>
  Object.fromEntries(properties.names.map((name, i) => [name, toInput(properties.values[i] as Value)]));

export function toPropertyReader({ properties }: GraphElement): PropertyReader {
  return (name) => {
    const value = properties.get(name);
    return value === undefined ? undefined : toInput(value);
  };
}

/** Its properties are converted when they are first read, so that listing thousands of nodes is quick. */
export function toNodeReading(sourceId: string, node: GraphElement): NodeReading {
  let properties: Record<string, Input> | undefined;
  return {
    sourceId,
    id: node.id,
    get properties(): Record<string, Input> {
      properties ??= toInputs(node.properties);
      return properties;
    },
    reportedAt: (name) => reportedAt(node, name),
  };
}

/** Format 1. Both lists hold names and values by turns. A relationship has `[type, from, to]` in place of labels. */
type Encoded = [changedAt: number, labels: string[] | { ends: string[] }, properties: Json[], earlier?: EarlierReports];

export function encodeElement(element: GraphElement): Json {
  const properties = element.properties.encode();
  const { changedAt, earlier } = element;
  const shape = element instanceof GraphNode ? element.labels : { ends: [element.type, element.from, element.to] };
  return earlier ? [changedAt, shape, properties, earlier] : [changedAt, shape, properties];
}

export function decodeElement(key: string, id: string, json: Json): GraphElement {
  const [changedAt, shape, properties, earlier] = json as Encoded;
  const [labels, from, to] = Array.isArray(shape)
    ? [sharedNames(shape)]
    : [shape.ends.slice(0, 1), shape.ends[1], shape.ends[2]];
  const names = properties.filter((_, i) => i % 2 === 0) as string[];
  const values = names.map((_, i) => decode(properties[2 * i + 1]));
  return makeElement(key, id, { labels, from, to, properties: Properties.of(names, values), changedAt, earlier });
}
