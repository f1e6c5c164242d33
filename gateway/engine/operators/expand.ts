import { isList, Node, Path, Relationship, type RelationshipPattern, type Value } from '../../cypher/index.js';
import type { Touch } from '../graph/graph.js';
import { hasLabels } from '../graph/labels.js';
import { LIMITS, LimitError } from '../limits.js';
import { Order } from '../order.js';
import { Adjacency, type Junction, type Link } from './adjacency.js';
import { type Delta, UNTRACKED } from './delta.js';
import type { Execution } from './execution.js';
import { Candidate, Matcher } from './matcher.js';
import { type Row, RowState } from './row.js';

export interface ExpandStep {
  /** The slot of the node to start from, which is never null. */
  anchor: number;
  types: readonly string[];
  /** As seen from the anchor. */
  direction: RelationshipPattern['direction'];
  length: RelationshipPattern['length'];
  /** Whether the pattern is followed from right to left. Lists and paths are still given as it is written. */
  isReversed: boolean;
  /** The labels that the node at the far end must have. */
  labels: readonly string[];
  /** Rules out relationships by what the query says of each, before paths are grown through them. */
  admits(relationship: Relationship): boolean;
  /** The slots of the relationships that this MATCH has already used. */
  taken: readonly number[];
  /** Where the relationship, or the list of them, goes. The input's slots are those before it. */
  relationshipSlot: number;
  nodeSlot: number;
  /** Where the path of a variable length goes, if it is needed. */
  pathSlot: number | undefined;
}

/** A path from an input row's anchor: `stem` and one more link. */
class Hop extends Candidate {
  readonly length: number;
  /** The head of the list of paths that extend this one by a link. */
  first: Hop | undefined = undefined;

  constructor(
    parent: Row,
    readonly end: Junction<Hop>,
    readonly stem: Hop | undefined,
    readonly link: Link<Hop> | undefined,
  ) {
    super(parent);
    this.length = stem ? stem.length + 1 : 0;
  }
}

/**
 * Follows one relationship of a pattern, of fixed or variable length. Each input row has the tree of all paths from
 * its anchor, and each path is listed at the node where it ends. So a relationship that comes or goes grows or cuts
 * just the paths that reach it, and a node that is reported invalidates just those that pass through it.
 */
export class Expand extends Matcher<Hop> {
  readonly #adjacency: Adjacency<Hop>;
  readonly #roots = new RowState<Hop>(this.execution);
  readonly #min: number;
  readonly #max: number;
  readonly #step: ExpandStep;

  constructor(execution: Execution, step: ExpandStep) {
    super(execution, step.relationshipSlot);
    this.#step = step;
    this.#adjacency = new Adjacency(execution, step.types, step.direction);
    this.#min = step.length?.min ?? 1;
    this.#max = step.length?.max ?? 1;
  }

  notice({ key, before, after }: Touch): void {
    const node = after instanceof Node ? after : undefined;
    if (node && before instanceof Node && this.#isOnlyAnchor(before) && this.#isOnlyAnchor(node)) return;
    if (before instanceof Relationship) this.#unlink(key);
    if (node || before instanceof Node) this.#replaceNode(key, node);
    if (after instanceof Relationship && this.#step.admits(after)) {
      for (const link of this.#adjacency.add(after)) {
        for (const hop of [...link.from.hops]) if (this.#canGrow(hop)) this.#follow(hop, link);
      }
    }
  }

  put(row: Row, changed: boolean): void {
    const anchor = row.values[this.#step.anchor] as Node;
    const root = this.#roots.get(row);
    if (root && root.end.key === anchor.key) {
      this.#invalidateTree(root, changed);
      return;
    }
    this.retract(row, undefined);
    this.#roots.set(row, this.#plant(new Hop(row, this.#adjacency.open(anchor.key), undefined, undefined)));
  }

  protected retract(row: Row, heldBy: string | undefined): void {
    const root = this.#roots.take(row);
    if (root) this.#cutTree(root, heldBy);
  }

  protected firstBeside({ stem }: Hop): Hop | undefined {
    return stem?.first;
  }

  protected setFirstBeside({ stem }: Hop, first: Hop | undefined): void {
    if (stem) stem.first = first;
  }

  protected matches({ length, end }: Hop): boolean {
    return (
      length >= this.#min && length <= this.#max && end.node !== undefined && hasLabels(end.node, this.#step.labels)
    );
  }

  protected identify(hop: Hop): { key: string; order: Order | null } {
    // The dot shows where one variable length ends and the next begins.
    let key = this.#step.length ? '.' : '';
    let order: Order | null = null;
    for (let at = hop; at.stem && at.link; at = at.stem) {
      const [{ relationship }, node] = [at.link, at.end.node as Node];
      key = relationship.key + node.key + key;
      const own = new Order(Order.ofElement(node), Order.ofElement(relationship));
      order = this.#step.length ? new Order(own, order) : own;
    }
    if (this.#step.length) this.execution.charge(hop.length * 16);
    return { key, order };
  }

  protected fill(hop: Hop, row: Row): Delta {
    const node = hop.end.node as Node;
    row.values[this.#step.nodeSlot] = node;
    if (!this.#step.length) {
      const { relationship } = hop.link as Link<Hop>;
      row.values[this.#step.relationshipSlot] = relationship;
      row.stamp = Math.max(row.stamp, node.changedAt, relationship.changedAt);
      return UNTRACKED;
    }
    this.execution.charge(hop.length);
    const [nodes, relationships]: [Node[], Relationship[]] = [[node], []];
    for (let at = hop; at.stem && at.link; at = at.stem) {
      nodes.push(at.stem.end.node as Node);
      relationships.push(at.link.relationship);
    }
    for (const { changedAt } of [...nodes, ...relationships]) row.stamp = Math.max(row.stamp, changedAt);
    if (!this.#step.isReversed) for (const list of [nodes, relationships]) list.reverse();
    row.values[this.#step.relationshipSlot] = relationships;
    if (this.#step.pathSlot !== undefined) row.values[this.#step.pathSlot] = new Path(nodes, relationships);
    return UNTRACKED;
  }

  /** Whether the node can only start this step, so that its reports reach its paths through their input row. */
  #isOnlyAnchor(node: Node): boolean {
    return !this.#step.length && !hasLabels(node, this.#step.labels);
  }

  #unlink(relationshipKey: string): void {
    for (const link of this.#adjacency.remove(relationshipKey)) {
      for (const hop of link.hops) this.#cutTree(hop, undefined);
      this.#adjacency.close(link.from);
      this.#adjacency.close(link.to);
    }
  }

  #replaceNode(key: string, node: Node | undefined): void {
    const junction = this.#adjacency.find(key);
    if (!junction) return;
    const isNew = !junction.node;
    junction.node = node;
    for (const hop of isNew ? [...junction.hops] : junction.hops) {
      if (!node) this.#cutOnward(hop, undefined);
      else if (isNew) this.#grow(hop);
      this.#invalidateTree(hop, true);
    }
  }

  #plant(hop: Hop): Hop {
    if (hop.length > LIMITS.pathLength) {
      throw new LimitError(`a path is longer than the limit of ${LIMITS.pathLength} relationships`);
    }
    hop.end.hops.add(this.add(hop));
    this.#grow(hop);
    return hop;
  }

  #canGrow(hop: Hop): boolean {
    return hop.length < this.#max && hop.end.node !== undefined;
  }

  #grow(hop: Hop): void {
    if (this.#canGrow(hop)) for (const link of hop.end.leaving) this.#follow(hop, link);
  }

  /** No relationship is used twice in one MATCH. The earlier ones are part of the input's identity, so they stay. */
  #follow(hop: Hop, link: Link<Hop>): void {
    this.execution.charge(hop.length);
    const { key } = link.relationship;
    for (let at: Hop | undefined = hop; at; at = at.stem) if (at.link?.relationship.key === key) return;
    if (this.#step.taken.some((slot) => holds(hop.parent.values[slot] as Value, key))) return;
    link.hops.add(this.#plant(new Hop(hop.parent, link.to, hop, link)));
  }

  #invalidateTree(hop: Hop, changed: boolean): void {
    if (hop.length >= this.#min) this.invalidate(hop, changed);
    for (let onward = hop.first; onward; onward = onward.next) this.#invalidateTree(onward, changed);
  }

  #cutTree(hop: Hop, heldBy: string | undefined): void {
    this.#cutOnward(hop, heldBy);
    this.cut(hop, heldBy);
    hop.link?.hops.delete(hop);
    hop.end.hops.delete(hop);
    this.#adjacency.close(hop.end);
  }

  #cutOnward(hop: Hop, heldBy: string | undefined): void {
    while (hop.first) this.#cutTree(hop.first, heldBy);
  }
}

function holds(value: Value, relationshipKey: string): boolean {
  return isList(value)
    ? value.some((item) => holds(item, relationshipKey))
    : (value as Relationship).key === relationshipKey;
}
