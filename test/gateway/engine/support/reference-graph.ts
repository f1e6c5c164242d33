import type { Change } from '../../../../drivers/sdk/index.js';
import { equals, fromInput, Node, Path, Relationship, type Value } from '../../../../gateway/cypher/index.js';
import type { Tuple } from './reference.js';

/** The synthetic join that generated queries may use. */
export const JOIN = {
  id: 'J',
  keys: [
    { label: 'A', property: 'k' },
    { label: 'B', property: 'k' },
  ],
};

/** One source's elements, with every version that each has had. */
export class ReferenceGraph {
  readonly versions = new Map<string, (Node | Relationship)[]>();
  /** By id, then by property. */
  readonly reports = new Map<string, Map<string, number>>();
  nodes: Node[] = [];
  relationships: Relationship[] = [];

  apply(changes: Change[], at: number): void {
    const latest = new Map(Array.from(this.versions, ([id, versions]) => [id, versions.at(-1)]));
    for (const change of changes) latest.set(change.id, this.changed(latest.get(change.id), change, at));
    for (const id of new Set(changes.map((change) => change.id))) {
      if (latest.get(id)) this.versions.set(id, [...(this.versions.get(id) ?? []), latest.get(id)!]);
      else this.versions.delete(id);
    }
    const elements = Array.from(this.versions.values(), (versions) => versions.at(-1));
    this.nodes = elements.filter((element) => element instanceof Node);
    this.relationships = [...elements.filter((element) => element instanceof Relationship), ...this.joined()];
  }

  endOf(relationship: Relationship, end: 'from' | 'to'): Node | null {
    return this.nodes.find(({ id }) => id === relationship[end]) ?? null;
  }

  private changed(old, { op, id, labels, properties = {}, from, to }: Change, at: number) {
    if (op === 'delete') {
      this.reports.delete(id);
      return undefined;
    }
    const given = Object.entries(properties).map(([name, value]) => [name, fromInput(value)] as const);
    const reports = this.reports.get(id) ?? new Map();
    for (const [name, value] of given) if (value !== null) reports.set(name, at);
    this.reports.set(id, reports);
    const merged = new Map<string, Value>([...(op === 'update' && old ? old.properties : []), ...given]);
    const kept = new Map([...merged].filter(([, value]) => value !== null));
    if (from === undefined) return new Node(id, id, kept, at, labels ?? old?.labels ?? []);
    return new Relationship(id, id, kept, at, labels![0], from, to!);
  }

  private joined(): Relationship[] {
    const [as, bs] = JOIN.keys.map(({ label }) => this.nodes.filter(({ labels }) => labels.includes(label)));
    return as.flatMap((a) =>
      bs
        .filter((b) => a !== b && equals(a.properties.get('k') ?? null, b.properties.get('k') ?? null))
        .map((b) => new Relationship(`${a.id}-J-${b.id}`, `${a.id}-J-${b.id}`, new Map(), -1, 'J', a.id, b.id)),
    );
  }
}

interface Leg {
  nodes: Node[];
  relationships: Relationship[];
}

/** Every way to match the patterns from left to right. */
export function matchPatterns(graph: ReferenceGraph, patterns, seed: Tuple, evaluate): Tuple[] {
  let found = [{ tuple: seed, used: [] as Relationship[], tests: [] as [Node | Relationship, unknown][] }];
  for (const pattern of patterns) {
    found = found.flatMap(({ tuple, used, tests }) => {
      let walks = graph.nodes.map((node) => ({ stops: [node], legs: [] as Leg[] }));
      for (const step of pattern.relationships) {
        walks = walks.flatMap(({ stops, legs }) => {
          const taken = [...used, ...legs.flatMap((leg) => leg.relationships)];
          return legsFrom(graph, { nodes: [stops.at(-1)!], relationships: [] }, step, taken).map((leg) => ({
            stops: [...stops, leg.nodes.at(-1)!],
            legs: [...legs, leg],
          }));
        });
      }
      return walks.flatMap(({ stops, legs }) => {
        const bound = bind(pattern, tuple, stops, legs);
        const own = [
          ...pattern.nodes.map((part, i) => [stops[i], part]),
          ...pattern.relationships.flatMap((part, i) => legs[i].relationships.map((each) => [each, part])),
        ];
        return bound
          ? [{ tuple: bound, used: [...used, ...legs.flatMap((leg) => leg.relationships)], tests: [...tests, ...own] }]
          : [];
      });
    });
  }
  const hasProperties = (element, { properties }, tuple) =>
    properties.every(({ key, value }) => equals(element.properties.get(key.name) ?? null, evaluate(value, tuple)));
  return found
    .filter(({ tuple, tests }) => tests.every(([element, part]) => hasProperties(element, part, tuple)))
    .map(({ tuple }) => tuple);
}

function legsFrom(graph: ReferenceGraph, leg: Leg, step, taken: Relationship[]): Leg[] {
  const { min, max } = step.length ?? { min: 1, max: 1 };
  const here = leg.nodes.at(-1)!.id;
  const usable = graph.relationships.filter(
    (each) =>
      leg.relationships.length < max &&
      ![...taken, ...leg.relationships].includes(each) &&
      (step.types.length === 0 || step.types.some(({ name }) => name === each.type)),
  );
  const longer = usable.flatMap((each) => {
    const direction = each.type === 'J' ? 'both' : step.direction;
    const isOut = direction !== 'in' && each.from === here;
    const node = isOut || (direction !== 'out' && each.to === here) ? graph.endOf(each, isOut ? 'to' : 'from') : null;
    return node
      ? legsFrom(graph, { nodes: [...leg.nodes, node], relationships: [...leg.relationships, each] }, step, taken)
      : [];
  });
  return leg.relationships.length >= min ? [leg, ...longer] : longer;
}

function bind(pattern, tuple: Tuple, stops: Node[], legs: Leg[]): Tuple | undefined {
  if (!pattern.nodes.every(({ labels }, i) => labels.every(({ name }) => stops[i].labels.includes(name))))
    return undefined;
  const nodes = [stops[0], ...legs.flatMap((leg) => leg.nodes.slice(1))];
  const path = new Path(
    nodes,
    legs.flatMap((leg) => leg.relationships),
  );
  const vars = new Map(tuple.vars);
  const named = [
    ...pattern.nodes.map((part, i) => [part, stops[i]]),
    ...pattern.relationships.map((part, i) => [part, part.length ? legs[i].relationships : legs[i].relationships[0]]),
  ];
  for (const [{ variable }, value] of named) {
    if (variable && vars.has(variable.name) && !equals(vars.get(variable.name)!, value)) return undefined;
    if (variable) vars.set(variable.name, value);
  }
  // A row carries all that it matched, named or not.
  vars.set(pattern.variable?.name ?? `\0${pattern.start}`, path);

  // Rows are in the order of the ids met on the way from the first known node to the right, then to the left.
  const start = Math.max(
    0,
    pattern.nodes.findIndex(({ variable }) => tuple.vars.has(variable?.name)),
  );
  const rightwards = legs.slice(start).map((leg) => leg.relationships.map((each, i) => [leg.nodes[i + 1], each]));
  const leftwards = legs
    .slice(0, start)
    .map((leg) => leg.relationships.map((each, i) => [leg.nodes[i], each]).reverse());
  const id = [stops[0], ...legs.flatMap((leg) => [...leg.relationships, ...leg.nodes, { id: '.' }])].map(
    (each) => each.id,
  );
  return { id: `${tuple.id}/${id}`, vars, place: [tuple.place, stops[start], rightwards, leftwards.reverse()] };
}
