import { children, clockOf, type Expression, isRandom, type Node, type ValueMap } from '../../cypher/index.js';
import { graphFunctionOf } from '../functions.js';
import type { Budget } from '../operators/budget.js';
import { type Delta, EVERYTHING, SHARED, UNTRACKED } from '../operators/delta.js';
import { type Predicate, predicateOf } from './predicate.js';

const MAX_NAMES = 1000;
const NONE: readonly never[] = [];

/** What planning knows of how a variable changes. */
export interface Tracking {
  /** It was matched by a pattern, so it is a node, a relationship or null. */
  isElement?: boolean;
  /** It may have another value when evaluated again on the same graph. */
  volatility?: 'clock' | 'random';
  /** Its bit in a delta. Without one, it changes only along with everything. */
  bit?: Delta;
}

/** Gives out the bits of one query's deltas, and finds those that an expression reads. */
export class Inputs {
  /** By property: its own bit, where the query reads it by name, and those of the lookups that have read it. */
  readonly #properties = new Map<string, Delta>();
  /** The lookups that have read too many names to keep count. */
  #anyProperty: Delta = 0;
  readonly #parts = new Map<Expression, Delta>();
  /** By each property that they read. */
  readonly #predicates = new Map<string, { bit: Delta; differs: Predicate['differs'] }[]>();
  #lastBit = UNTRACKED;
  readonly #params: ValueMap;
  readonly #budget: Budget;

  constructor(params: ValueMap, budget: Budget) {
    this.#params = params;
    this.#budget = budget;
  }

  newBit(): Delta {
    this.#lastBit = Math.min(this.#lastBit * 2, SHARED);
    return this.#lastBit;
  }

  /** The bit of a time function's value, a predicate, or a lookup such as `f[name]`. */
  ofPart(part: Expression): Delta {
    return this.#bitIn(this.#parts, part);
  }

  /** What a new version of a node alters, in which these properties have other values. */
  readonly deltaOf = (before: Node, after: Node, altered: readonly string[]): Delta => {
    let delta = 0;
    for (const name of altered) {
      delta |= (this.#properties.get(name) ?? 0) | this.#anyProperty;
      for (const { bit, differs } of this.#predicates.get(name) ?? NONE) if (differs(before, after)) delta |= bit;
    }
    return delta;
  };

  /** A lookup is reading this property of some row. */
  noteLookup(bit: Delta, name: string): void {
    const known = this.#properties.get(name) ?? 0;
    if ((known & bit) !== 0) return;
    if (this.#properties.size < MAX_NAMES) this.#properties.set(name, known | bit);
    else this.#anyProperty |= bit;
  }

  readBy(expressions: readonly Expression[], variables: ReadonlyMap<string, Tracking>): Delta {
    return expressions.reduce((reads, e) => reads | this.#read(e, variables), UNTRACKED);
  }

  /** A loop's variable may be taken for one that it hides. That only adds to what the loop's list reads. */
  #read(e: Expression, variables: ReadonlyMap<string, Tracking>): Delta {
    if (e.kind === 'variable') {
      const { volatility, bit = UNTRACKED } = variables.get(e.name) ?? {};
      return volatility ? EVERYTHING : bit;
    }
    const isElement = (part: Expression): boolean => part.kind === 'variable' && !!variables.get(part.name)?.isElement;
    if (e.kind === 'property' && isElement(e.subject)) return this.#bitIn(this.#properties, e.key.name);
    if (e.kind === 'index' && isElement(e.subject)) return this.ofPart(e) | this.#read(e.index, variables);
    if (e.kind === 'call' && e.role === 'stateful') return this.ofPart(e);
    const predicate = predicateOf(e, isElement, this.#params, this.#budget);
    if (predicate) return this.#parts.get(e) ?? this.#addPredicate(this.ofPart(e), predicate);
    return readsBeyondRow(e) ? EVERYTHING : this.readBy(children(e), variables);
  }

  #addPredicate(bit: Delta, { properties, differs }: Predicate): Delta {
    for (const name of new Set(properties))
      this.#predicates.set(name, [...(this.#predicates.get(name) ?? []), { bit, differs }]);
    return bit;
  }

  #bitIn<K>(bits: Map<K, Delta>, key: K): Delta {
    const bit = bits.get(key) ?? this.newBit();
    bits.set(key, bit);
    return bit;
  }
}

function readsBeyondRow(e: Expression): boolean {
  if (e.kind !== 'call') return 'imports' in e;
  const readsGraph = e.name === 'startNode' || e.name === 'endNode' || graphFunctionOf(e.name)?.readsHistory === true;
  return readsGraph || clockOf(e) !== undefined || isRandom(e);
}
