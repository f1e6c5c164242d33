import {
  type Entry,
  type Expression,
  equals,
  freeVariables,
  type Match,
  Node,
  type NodePattern,
  Path,
  type Pattern,
  printPattern,
  Relationship,
  type RelationshipPattern,
  type Value,
  wrongType,
} from '../../cypher/index.js';
import { endKeys } from '../graph/synthetic-join.js';
import { Expand } from '../operators/expand.js';
import { Filter } from '../operators/filter.js';
import { Project } from '../operators/project.js';
import { type EqualityIndex, Scan } from '../operators/scan.js';
import { Unwind } from '../operators/unwind.js';
import { type Binding, type Bindings, type Chain, readSlot } from './chain.js';
import { conjunction, conjuncts, equalitiesOf, hasTimeCall, indexOf, isSafeToTest, planFilter } from './conditions.js';
import type { Planner } from './expressions.js';

const REVERSE = { out: 'in', in: 'out', both: 'both' } as const;

/**
 * Plans one MATCH. Each pattern starts at a node that is already known, or else that an index finds, or else at its
 * first, and is followed from there to both ends. Conditions are tested as early as is safe.
 */
export class MatchPlanner {
  readonly #chain: Chain;
  readonly #bindings: Map<string, Binding>;
  /** The conditions still to be tested: the patterns' own, then those of WHERE. */
  #pending: Expression[] = [];
  /** A WHERE with a time function is tested whole and last, so that the call sees every match. */
  readonly #timedWhere: Expression | undefined;
  /** What conditions call each node and relationship. Those without a variable get a name that no query can spell. */
  readonly #names = new Map<NodePattern | RelationshipPattern, string>();
  readonly #relationshipSlots: number[] = [];
  readonly #planner: Planner;
  readonly #clause: Match;

  constructor(planner: Planner, clause: Match, input: Bindings) {
    this.#planner = planner;
    this.#clause = clause;
    this.#chain = planner.chain;
    this.#bindings = new Map(input);
    for (const part of clause.patterns.flatMap(({ nodes, relationships }) => [...nodes, ...relationships])) {
      const name = part.variable?.name ?? `\0anonymous${this.#chain.ordinal('anonymous')}`;
      this.#names.set(part, name);
      this.#pending.push(
        ...part.properties.map((entry) => propertyCondition(name, entry, 'length' in part && !!part.length)),
      );
    }
    if (clause.where && hasTimeCall(clause.where)) this.#timedWhere = clause.where;
    else if (clause.where) this.#pending.push(...conjuncts(clause.where));
  }

  plan(): Bindings {
    this.#testSafeConditions();
    for (const pattern of this.#clause.patterns) this.#planPattern(pattern);
    if (this.#pending.length > 0) planFilter(this.#planner, conjunction(this.#pending), this.#bindings);
    if (this.#timedWhere) planFilter(this.#planner, this.#timedWhere, this.#bindings);
    return this.#bindings;
  }

  #planPattern(pattern: Pattern): void {
    const { nodes, relationships, variable } = pattern;
    const start = this.#planStart(pattern);
    /** For each relationship, the slot of it or, for a variable length, of its path. */
    const legs: number[] = [];
    for (let i = start; i < relationships.length; i++) legs[i] = this.#planExpand(pattern, i, false);
    for (let i = start - 1; i >= 0; i--) legs[i] = this.#planExpand(pattern, i, true);
    if (!variable) return;
    const stops = nodes.map((node) => this.#slotOf(node) as number);
    const column = { slot: this.#chain.newSlot(), evaluate: (values: readonly Value[]) => pathOf(values, stops, legs) };
    this.#chain.add(new Project(this.#chain.execution, [column], 'extend'), `path ${variable.name}`);
    this.#bindings.set(variable.name, { slot: column.slot });
  }

  /** Returns the index of the node that it has started at. */
  #planStart({ nodes, relationships }: Pattern): number {
    const chain = this.#chain;
    const bound = nodes.find((node) => this.#slotOf(node) !== undefined);
    if (bound) {
      this.#planBoundNode(bound);
      return nodes.indexOf(bound);
    }

    const known = relationships.findIndex((each) => !each.length && this.#slotOf(each) !== undefined);
    if (known >= 0) {
      const [slot, endSlot] = [this.#slotOf(relationships[known] as RelationshipPattern) as number, chain.newSlot()];
      chain.add(new Unwind(chain.execution, { list: (values) => endsOf(values[slot] ?? null), slot: endSlot }), '');
      this.#planScan(nodes[known] as NodePattern, { ofNode: (node) => node.key, ofRow: readSlot(endSlot) }, 'its key');
      return known;
    }

    const options = nodes.map((node) => equalitiesOf(this.#nameOf(node), this.#pending, this.#bindings));
    const start = Math.max(
      0,
      options.findIndex((some) => some.some(({ value }) => freeVariables(value).size > 0)),
    );
    // With no variable yet there is one input row, which an index would not help.
    const equalities = this.#bindings.size > 0 ? (options[start] ?? []) : [];
    const index = equalities.length > 0 ? indexOf(this.#planner, equalities, this.#bindings) : undefined;
    this.#planScan(nodes[start] as NodePattern, index, equalities.map(({ text }) => text).join(', '));
    return start;
  }

  #planBoundNode(node: NodePattern): void {
    const [slot, labels] = [this.#slotOf(node) as number, namesOf(node.labels)];
    const fits = (values: readonly Value[]): boolean => {
      const value = values[slot] ?? null;
      if (value !== null && !(value instanceof Node)) throw wrongType('a pattern', 'a node', value);
      return value !== null && labels.every((label) => value.labels.includes(label));
    };
    this.#chain.add(new Filter(this.#chain.execution, fits), labels.length > 0 ? `filter ${describe(node)}` : '');
  }

  #planScan(node: NodePattern, index: EqualityIndex | undefined, indexed: string): void {
    const { inputs } = this.#chain;
    const [slot, bit] = [this.#chain.newSlot(), inputs.newBit()];
    const step = { labels: namesOf(node.labels), index, slot, bit, deltaOf: inputs.deltaOf };
    const how = index ? `, by an index on ${indexed}` : step.labels.length > 0 ? ', by its label index' : '';
    this.#chain.add(new Scan(this.#chain.execution, step), `scan ${describe(node)}${how}`);
    this.#chain.tracked.add(slot);
    this.#bind(node, { slot, bit, isElement: true });
    this.#testSafeConditions();
  }

  #planExpand(pattern: Pattern, i: number, isReversed: boolean): number {
    const chain = this.#chain;
    const relationship = pattern.relationships[i] as RelationshipPattern;
    const ends = pattern.nodes.slice(i, i + 2);
    const [from, to] = (isReversed ? ends.toReversed() : ends) as [NodePattern, NodePattern];
    const { length, direction } = relationship;
    const step = {
      anchor: this.#slotOf(from) as number,
      types: namesOf(relationship.types),
      direction: isReversed ? REVERSE[direction] : direction,
      length,
      isReversed,
      labels: namesOf(to.labels),
      admits: this.#admission(relationship),
      taken: [...this.#relationshipSlots],
      relationshipSlot: chain.newSlot(),
      nodeSlot: chain.newSlot(),
      pathSlot: length && pattern.variable && chain.newSlot(),
    };
    const text = printPattern({ ...pattern, variable: undefined, nodes: ends, relationships: [relationship] });
    chain.add(
      new Expand(chain.execution, step),
      `expand ${text} from the ${isReversed ? 'right' : 'left'}, by its adjacency index`,
    );
    this.#relationshipSlots.push(step.relationshipSlot);
    this.#bind(relationship, { slot: step.relationshipSlot, isElement: !length });
    this.#bind(to, { slot: step.nodeSlot, isElement: true });
    this.#testSafeConditions();
    return step.pathSlot ?? step.relationshipSlot;
  }

  /** Tests the inline properties whose values are written out or are parameters. */
  #admission({ properties }: RelationshipPattern): (relationship: Relationship) => boolean {
    const fixed = properties.flatMap(({ key, value }) => {
      if (value.kind === 'parameter') return [{ name: key.name, value: this.#chain.params.get(value.name) ?? null }];
      return value.kind === 'literal' ? [{ name: key.name, value: value.value }] : [];
    });
    return (relationship) => fixed.every(({ name, value }) => equals(relationship.properties.get(name) ?? null, value));
  }

  /** Gives the name to what was matched into the slot or, if the name has a value already, requires that one. */
  #bind(part: NodePattern | RelationshipPattern, binding: Binding): void {
    const { slot } = binding;
    const earlier = this.#slotOf(part);
    if (earlier === undefined) this.#bindings.set(this.#nameOf(part), binding);
    else {
      const filter = new Filter(this.#chain.execution, (values) =>
        equals(values[slot] ?? null, values[earlier] ?? null),
      );
      this.#chain.add(filter, `filter: it is the same ${this.#nameOf(part)}`);
    }
  }

  #testSafeConditions(): void {
    const safe = this.#pending.filter((condition) => isSafeToTest(condition, this.#bindings));
    if (safe.length > 0) planFilter(this.#planner, conjunction(safe), this.#bindings);
    this.#pending = this.#pending.filter((condition) => !safe.includes(condition));
  }

  #nameOf(part: NodePattern | RelationshipPattern): string {
    return this.#names.get(part) as string;
  }

  #slotOf(part: NodePattern | RelationshipPattern): number | undefined {
    return this.#bindings.get(this.#nameOf(part))?.slot;
  }
}

const namesOf = (names: readonly { name: string }[]): string[] => names.map(({ name }) => name);

const describe = (node: NodePattern): string =>
  printPattern({ ...node, variable: undefined, nodes: [node], relationships: [] });

/** `name.key = value` or, for a list of relationships, the same of each. */
function propertyCondition(name: string, { key, value }: Entry, isList: boolean): Expression {
  const span = { start: key.start, end: value.end };
  const subject = { ...span, kind: 'variable', name: isList ? '\0each' : name } as const;
  const where = {
    ...span,
    kind: 'binary',
    operator: '=',
    left: { ...span, kind: 'property', subject, key },
    right: value,
  } as const;
  if (!isList) return where;
  return { ...span, kind: 'quantifier', quantifier: 'all', variable: subject, list: { ...subject, name }, where };
}

function endsOf(value: Value): Value {
  if (value !== null && !(value instanceof Relationship)) throw wrongType('a pattern', 'a relationship', value);
  return value && [...new Set(endKeys(value))];
}

function pathOf(values: readonly Value[], stops: readonly number[], legs: readonly number[]): Path {
  const nodes = [values[stops[0] as number] as Node];
  const relationships: Relationship[] = [];
  legs.forEach((slot, i) => {
    const leg = values[slot] as Path | Relationship;
    relationships.push(...(leg instanceof Path ? leg.relationships : [leg]));
    nodes.push(...(leg instanceof Path ? leg.nodes.slice(1) : [values[stops[i + 1] as number] as Node]));
  });
  return new Path(nodes, relationships);
}
