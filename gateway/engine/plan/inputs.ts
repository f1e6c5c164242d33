import { children, clockOf, type Expression, isRandom, type Node, type ValueMap } from '../../cypher/index.js';
import { graphFunctionOf } from '../functions.js';
import type { Budget } from '../operators/budget.js';
import { type Delta, EVERYTHING, SHARED, UNTRACKED } from '../operators/delta.js';
import { type Predicate, predicateOf } from './predicate.js';

const MAX_NAMES = 1000;

/** Those who read one property. */
interface Readers {
  /** Its own bit, if the query reads its value by name. */
  bit: Delta;
  lookups: Delta;
  predicates: { bit: Delta; differs: Predicate['differs'] }[];
}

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
  readonly #properties = new Map<string, Readers>();
  /** The lookups that have read too many names to keep count. */
  #anyProperty: Delta = 0;
  readonly #parts = new Map<Expression, Delta>();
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
    const bit = this.#parts.get(part) ?? this.newBit();
    this.#parts.set(part, bit);
    return bit;
  }

  /** What a new version of a node alters, in which these properties have other values. */
  readonly deltaOf = (before: Node, after: Node, altered: readonly string[]): Delta => {
    let delta = 0;
    for (const name of altered) {
      delta |= this.#anyProperty;
      const readers = this.#properties.get(name);
      if (!readers) continue;
      delta |= readers.bit | readers.lookups;
      for (const { bit, differs } of readers.predicates) if (differs(before, after)) delta |= bit;
    }
    return delta;
  };

  /** A lookup is reading this property of some row. */
  noteLookup(bit: Delta, name: string): void {
    if (this.#properties.size < MAX_NAMES) this.#readersOf(name).lookups |= bit;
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
    if (e.kind === 'property' && isElement(e.subject)) return this.#ofProperty(e.key.name);
    if (e.kind === 'index' && isElement(e.subject)) return this.ofPart(e) | this.#read(e.index, variables);
    if (e.kind === 'call' && e.role === 'stateful') return this.ofPart(e);
    const predicate = predicateOf(e, isElement, this.#params, this.#budget);
    if (predicate) return this.#parts.get(e) ?? this.#addPredicate(this.ofPart(e), predicate);
    return readsBeyondRow(e) ? EVERYTHING : this.readBy(children(e), variables);
  }

  #addPredicate(bit: Delta, { properties, differs }: Predicate): Delta {
    for (const name of new Set(properties)) this.#readersOf(name).predicates.push({ bit, differs });
    return bit;
  }

  #ofProperty(name: string): Delta {
    const readers = this.#readersOf(name);
    readers.bit ||= this.newBit();
    return readers.bit;
  }

  #readersOf(name: string): Readers {
    const readers = this.#properties.get(name) ?? { bit: 0, lookups: 0, predicates: [] };
    this.#properties.set(name, readers);
    return readers;
  }
}

function readsBeyondRow(e: Expression): boolean {
  if (e.kind !== 'call') return 'imports' in e;
  const readsGraph = e.name === 'startNode' || e.name === 'endNode' || graphFunctionOf(e.name)?.readsHistory === true;
  return readsGraph || clockOf(e) !== undefined || isRandom(e);
}
