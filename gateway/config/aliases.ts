// Aliases, resolved in one pass. The yaml library searches the whole document for each, and refuses an anchor that is
// used 100 times. What matters is how large the file would be with every alias written out, so that is limited instead.
import { Alias, type Document, isAlias, isCollection, isNode, isPair, isScalar, type Node } from 'yaml';
import { formatCount } from '../engine/limits.js';
import { hasRoomFor, noRoom, TooMuchError } from './room.js';
import { MAX_DEPTH } from './yaml-syntax.js';

/** What aliases may add to a file. A text counts as one more value for every 100 characters. */
const MAX_VALUES = 2_000_000;
const CHARACTERS_PER_VALUE = 100;
/** For a copy of a value, and for the settings that are made from it. */
const VALUE_BYTES = 150;
const LOOK_EVERY_VALUES = 10_000;

interface Extent {
  values: number;
  depth: number;
}

interface Anchor {
  node: Exclude<Node, Alias>;
  /** Undefined until its end. */
  extent?: Extent;
}

/** Gives a copy of its anchor's value, since two places may want different types of it. */
class LinkedAlias extends Alias {
  readonly #target: Exclude<Node, Alias>;

  constructor(alias: Alias, target: Exclude<Node, Alias>) {
    super(alias.source);
    this.#target = target;
    this.range = alias.range;
  }

  override resolve(): Exclude<Node, Alias> {
    return this.#target;
  }

  override toJSON(...[key, context]: Parameters<Alias['toJSON']>): unknown {
    return this.#target.toJSON(key, context);
  }
}

/** Returns the aliases that have no anchor. Throws a TooMuchError. */
export function linkAliases(document: Document): Alias[] {
  const anchors = new Map<string, Anchor>();
  const orphans: Alias[] = [];
  const total: Extent = { values: 0, depth: 0 };
  let [added, lookedAt] = [0, 0];

  function expand(alias: Alias, depth: number): Alias {
    const anchor = anchors.get(alias.source);
    if (!anchor) {
      orphans.push(alias);
      return alias;
    }
    const refusal = (message: string): Error => new TooMuchError(message, alias.range?.[0] ?? 0);
    if (!anchor.extent) throw refusal('this alias is within its own anchor, so it would never end');
    total.values += anchor.extent.values;
    total.depth = Math.max(total.depth, depth + anchor.extent.depth);
    added += anchor.extent.values;
    if (total.depth > MAX_DEPTH) throw refusal(`this alias nests lists and keys more than ${MAX_DEPTH} deep`);
    if (added > MAX_VALUES)
      throw refusal(`the aliases up to here stand for more than the limit of ${formatCount(MAX_VALUES)} values`);
    if (added - lookedAt > LOOK_EVERY_VALUES) {
      lookedAt = added;
      if (!hasRoomFor(added * VALUE_BYTES)) throw refusal(noRoom('only the aliases before this one would fit'));
    }
    return new LinkedAlias(alias, anchor.node);
  }

  function link<T>(item: T, depth: number): T | Alias {
    if (isAlias(item)) return expand(item, depth);
    if (isPair(item)) [item.key, item.value] = [link(item.key, depth), link(item.value, depth)];
    if (!isNode(item) || isAlias(item)) return item;
    const anchor: Anchor = { node: item };
    if (item.anchor) anchors.set(item.anchor, anchor);
    const { values: valuesBefore, depth: depthBefore } = total;
    total.values += 1 + (isScalar(item) ? Math.floor((item.source?.length ?? 0) / CHARACTERS_PER_VALUE) : 0);
    total.depth = depth;
    if (isCollection(item)) item.items = item.items.map((child) => link(child, depth + 1));
    if (item.anchor) anchor.extent = { values: total.values - valuesBefore, depth: total.depth - depth };
    total.depth = Math.max(total.depth, depthBefore);
    return item;
  }

  link(document.contents, 0);
  return orphans;
}
