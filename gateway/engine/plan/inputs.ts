import { type Call, children, clockOf, type Expression, isRandom } from '../../cypher/index.js';
import { graphFunctionOf } from '../functions.js';
import { type Delta, EVERYTHING, SHARED, UNTRACKED } from '../operators/delta.js';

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
  /** The properties that the query reads by name. It is complete once the query is planned. */
  readonly properties = new Map<string, Delta>();
  readonly #calls = new Map<Expression, Delta>();
  #lastBit = UNTRACKED;

  newBit(): Delta {
    this.#lastBit = Math.min(this.#lastBit * 2, SHARED);
    return this.#lastBit;
  }

  /** The bit of a time function's value. */
  ofCall(call: Call): Delta {
    return this.#bitIn(this.#calls, call);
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
    if (e.kind === 'property' && e.subject.kind === 'variable' && variables.get(e.subject.name)?.isElement)
      return this.#bitIn(this.properties, e.key.name);
    if (e.kind === 'call' && e.role === 'stateful') return this.ofCall(e);
    return readsBeyondRow(e) ? EVERYTHING : this.readBy(children(e), variables);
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
