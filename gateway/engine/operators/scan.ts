import { keyOf, type Node, type Value } from '../../cypher/index.js';
import { unchanged } from '../equality.js';
import { GraphNode } from '../graph/element.js';
import type { Touch } from '../graph/graph.js';
import { hasLabels } from '../graph/labels.js';
import { Order } from '../order.js';
import { type Delta, UNTRACKED } from './delta.js';
import type { Execution } from './execution.js';
import { Candidate, Matcher } from './matcher.js';
import { type Compiled, type Row, RowState } from './row.js';

/** Pairs only the nodes and input rows for which these two give equal values. */
export interface EqualityIndex {
  ofNode(node: Node): Value;
  ofRow: Compiled;
}

export interface ScanStep {
  labels: readonly string[];
  index: EqualityIndex | undefined;
  /** Where the node goes. The input's slots are those before it. */
  slot: number;
  /** The bit of that slot. */
  bit: Delta;
  /** The other inputs that a new version of a node alters. */
  deltaOf(before: Node, after: Node, altered: readonly string[]): Delta;
}

/** The nodes and input rows that have one indexed value. */
interface Bucket {
  key: string;
  /** The nodes' numbers in the graph. */
  members: Set<number>;
  inputs: Set<Input>;
}

interface Input {
  row: Row;
  bucket: Bucket;
  pairs: Set<Pair>;
}

class Pair extends Candidate {
  constructor(
    readonly input: Input,
    readonly member: number,
  ) {
    super(input.row);
  }
}

/** The start of a pattern: pairs each input row with each node that has the labels. Without an index, one bucket. */
export class Scan extends Matcher<Pair> {
  readonly #buckets = new Map<string, Bucket>();
  /** Both by the node's number, which is quicker to look up than its key. */
  readonly #bucketOf: (Bucket | undefined)[] = [];
  readonly #firstPairOf: (Pair | undefined)[] = [];
  readonly #inputs = new RowState<Input>(this.execution);
  readonly #step: ScanStep;
  /** Like nodes share one list of labels. */
  #tested: { labels?: readonly string[]; fits: boolean } = { labels: undefined, fits: false };
  #ignored = { delta: 0, openings: 0 };

  constructor(execution: Execution, step: ScanStep) {
    super(execution, step.slot);
    this.#step = step;
    execution.scanSlots.push(step.slot);
  }

  notice({ before, after, altered }: Touch): void {
    const old = this.#fits(before) ? before : undefined;
    const node = this.#fits(after) ? after : undefined;
    const { index, bit, deltaOf } = this.#step;
    if (old && node && (!index || isSameKey(index.ofNode(old), index.ofNode(node)))) {
      const delta = altered ? deltaOf(old, node, altered) : UNTRACKED;
      if (this.#isIgnored(delta | bit)) return;
      for (let pair = this.#firstPairOf[node.number]; pair; pair = pair.next) this.invalidate(pair, true, delta);
      return;
    }
    if (old) this.#removeMember(old.number);
    const bucketKey = node && (index ? indexKey(index.ofNode(node)) : '');
    if (node && bucketKey !== undefined) this.#addMember(node.number, this.#open(bucketKey));
  }

  put(row: Row, changed: boolean, delta?: Delta): void {
    let bucketKey: string | undefined = '';
    try {
      if (this.#step.index) bucketKey = indexKey(this.#step.index.ofRow(row.values, row));
    } catch (error) {
      this.fail(row, error);
      return;
    }
    this.recover(row);
    const known = this.#inputs.get(row);
    if (known && known.bucket.key === bucketKey) {
      for (const pair of known.pairs) this.invalidate(pair, changed, delta);
      return;
    }
    this.retract(row, undefined);
    if (bucketKey === undefined) return;
    const input = this.#inputs.set(row, { row, bucket: this.#open(bucketKey), pairs: new Set() });
    input.bucket.inputs.add(input);
    for (const member of input.bucket.members) input.pairs.add(this.add(new Pair(input, member)));
  }

  protected retract(row: Row, heldBy: string | undefined): void {
    const input = this.#inputs.take(row);
    if (!input) return;
    for (const pair of input.pairs) this.#separate(pair, heldBy);
    input.bucket.inputs.delete(input);
    this.#close(input.bucket);
  }

  protected firstBeside({ member }: Pair): Pair | undefined {
    return this.#firstPairOf[member];
  }

  protected setFirstBeside({ member }: Pair, first: Pair | undefined): void {
    this.#firstPairOf[member] = first;
  }

  protected matches(): boolean {
    return true;
  }

  protected identify({ member }: Pair): { key: string; order: Order } {
    const node = this.execution.graph.numbered(member);
    return { key: node.key, order: Order.ofElement(node) };
  }

  protected fill({ member }: Pair, row: Row): Delta {
    const { slot, bit } = this.#step;
    const node = this.execution.graph.numbered(member);
    row.stamp = Math.max(row.stamp, node.changedAt);
    if (row.values[slot] === node) return 0;
    row.values[slot] = node;
    return bit;
  }

  /** Reading after reading asks the same, and the answer holds until some operator opens to more. */
  #isIgnored(delta: Delta): boolean {
    const { openings } = this.execution;
    if (this.#ignored.delta === delta && this.#ignored.openings === openings) return true;
    if (!this.next.ignores(delta)) return false;
    this.#ignored = { delta, openings };
    return true;
  }

  #fits(element: Touch['after']): element is GraphNode {
    if (!(element instanceof GraphNode)) return false;
    if (element.labels !== this.#tested.labels)
      this.#tested = { labels: element.labels, fits: hasLabels(element, this.#step.labels) };
    return this.#tested.fits;
  }

  #addMember(member: number, bucket: Bucket): void {
    this.#bucketOf[member] = bucket;
    bucket.members.add(member);
    for (const input of bucket.inputs) input.pairs.add(this.add(new Pair(input, member)));
  }

  #removeMember(member: number): void {
    const bucket = this.#bucketOf[member];
    if (!bucket) return;
    for (let pair = this.#firstPairOf[member]; pair; pair = this.#firstPairOf[member]) this.#separate(pair, undefined);
    this.#bucketOf[member] = undefined;
    bucket.members.delete(member);
    this.#close(bucket);
  }

  #separate(pair: Pair, heldBy: string | undefined): void {
    pair.input.pairs.delete(pair);
    this.cut(pair, heldBy);
  }

  #open(key: string): Bucket {
    const bucket = this.#buckets.get(key) ?? { key, members: new Set(), inputs: new Set() };
    this.#buckets.set(key, bucket);
    return bucket;
  }

  #close(bucket: Bucket): void {
    if (bucket.members.size === 0 && bucket.inputs.size === 0) this.#buckets.delete(bucket.key);
  }
}

/** Null equals nothing, so it has no bucket. */
const indexKey = (value: Value): string | undefined => (value === null ? undefined : keyOf(value));

const isSameKey = (a: Value, b: Value): boolean => unchanged(a, b) || indexKey(a) === indexKey(b);
