// Compiles expressions. Whatever has state of its own (a time function, a subquery, an aggregate) is planned first,
// as operators that leave its value in a slot, and the expression then only reads that slot.
import {
  type Call,
  children,
  clockOf,
  compile,
  descendants,
  Element,
  type Expression,
  type ExpressionOf,
  isRandom,
  itemOf,
  print,
  type Scope,
  wrongType,
} from '../../cypher/index.js';
import { AWAITING, graphFunctionOf, timeFunctionOf } from '../functions.js';
import { ANY_OF, AnyOf } from '../operators/any-of.js';
import { EVERYTHING } from '../operators/delta.js';
import type { Compiled, Row } from '../operators/row.js';
import { TimeCall } from '../operators/time-call.js';
import type { TimeFunction } from '../time/time-function.js';
import { type Binding, type Bindings, type Chain, readSlot } from './chain.js';
import { tableName } from './fingerprint.js';
import { heartbeatTerms } from './heartbeat.js';
import { propertyReader } from './property.js';

/** Gives the evaluator of an expression that operators work out, for the scope in which it stands. */
export type Reader = (scope: Scope<Row>) => Compiled;
export type Loop = ExpressionOf<'comprehension' | 'quantifier' | 'reduce'>;
export type Subquery = ExpressionOf<'exists' | 'patternComprehension'>;
/** Given to the planner, not imported: a subquery's clauses hold expressions in their turn. */
type SubqueryPlanner = (planner: Planner, e: Subquery, bindings: Bindings, loops: readonly Loop[]) => Reader;

const NO_ARGUMENTS: readonly never[] = [];

export class Planner {
  readonly #readers = new Map<Expression, Reader>();
  readonly #planSubquery: SubqueryPlanner;

  constructor(
    readonly chain: Chain,
    planSubquery: SubqueryPlanner,
  ) {
    this.#planSubquery = planSubquery;
  }

  /** Adds the operators that the expression needs. The evaluator is for the rows that come out of them. */
  compile(e: Expression, bindings: Bindings): Compiled {
    this.#hoist(e, bindings, []);
    const { width, params } = this.chain;
    const slots = new Map(Array.from(bindings, ([name, { slot }]) => [name, slot]));
    return compile(e, { slots, width, params, hook: (part, scope) => this.#hook(part, scope) });
  }

  provide(e: Expression, reader: Reader): void {
    this.#readers.set(e, reader);
  }

  /** Adds the operator of a time function that is given `args`, and returns the slot of its value. */
  planTimeCall(call: Call, args: readonly Expression[], bindings: Bindings): number {
    const { chain } = this;
    const fn = timeFunctionOf(call.name) as TimeFunction;
    const settings = args.filter((_, index) => fn.settings.includes(index));
    const terms = fn.hasDeadline && heartbeatTerms(args[1] as Expression);
    const site = {
      fn,
      args: args.map((arg) => this.compile(arg, bindings)),
      slot: chain.newSlot(),
      reads: fn.isSteady ? chain.inputs.readBy(args, bindings) : EVERYTHING,
      heartbeatReads: terms && chain.inputs.readBy([args[0] as Expression, ...terms], bindings),
      bit: chain.inputs.ofPart(call),
      tableName: tableName(call, chain),
      text: print(call),
      clockColumns: chain.block.clockColumns,
      repeats: settings.some((arg) => volatilityOf(arg, bindings) === 'clock'),
      lengths: settings
        .flatMap(descendants)
        .flatMap((part) => (part.kind === 'parameter' || part.kind === 'variable' ? [part.name] : [])),
      subjectSlots: Array.from(bindings.values(), ({ slot }) => slot),
    };
    chain.add(new TimeCall(chain.execution, site), `${fn.hasTimer ? 'timer' : 'mark'} for each row: ${site.text}`);
    return site.slot;
  }

  #planAnyOf(call: Call, bindings: Bindings): number {
    const { chain } = this;
    const [condition, key] = call.args.map((arg) => this.compile(arg, bindings)) as [Compiled, Compiled];
    const slot = chain.newSlot();
    chain.add(new AnyOf(chain.execution, condition, key, slot), `count for each key: ${print(call)}`);
    return slot;
  }

  #hoist(e: Expression, bindings: Bindings, loops: readonly Loop[]): void {
    if (e.kind === 'call' && e.role === 'window') this.#hoist(e.args.at(-1) as Expression, bindings, loops);
    if (this.#readers.has(e)) return;
    if (e.kind === 'call' && e.role === 'stateful') {
      const read = readSlot(
        e.name === ANY_OF.name ? this.#planAnyOf(e, bindings) : this.planTimeCall(e, e.args, bindings),
      );
      this.provide(e, () => read);
    } else if ('imports' in e) {
      this.provide(e, this.#planSubquery(this, e, bindings, loops));
    } else {
      const isLoop = e.kind === 'comprehension' || e.kind === 'quantifier' || e.kind === 'reduce';
      for (const child of children(e)) {
        const isInside = isLoop && child !== e.list && (e.kind !== 'reduce' || child === e.step);
        this.#hoist(child, bindings, isInside ? [...loops, e] : loops);
      }
    }
  }

  #hook(e: Expression, scope: Scope<Row>): Compiled | undefined {
    const reader = this.#readers.get(e);
    if (reader) return reader(scope);
    if (e.kind === 'index' && e.subject.kind === 'variable') return this.#lookup(e, scope);
    if (e.kind !== 'call') return propertyReader(e, scope);
    if (e.name === AWAITING) return () => false;
    const fn = graphFunctionOf(e.name);
    if (!fn) return undefined;
    const [subject, ...rest] = e.args.map((arg) => compile(arg, scope)) as [Compiled, ...Compiled[]];
    return (values, row) => {
      const element = subject(values, row);
      if (element === null) return null;
      if (!(element instanceof Element)) throw wrongType(`${fn.name}()`, 'a node or relationship', element);
      return fn.evaluate(element, rest.length > 0 ? rest.map((arg) => arg(values, row)) : NO_ARGUMENTS, row.execution);
    };
  }

  /** Which properties `f[name]` reads shows only as it runs. */
  #lookup(e: ExpressionOf<'index'>, scope: Scope<Row>): Compiled {
    const { inputs } = this.chain;
    const [subject, index, bit] = [compile(e.subject, scope), compile(e.index, scope), inputs.ofPart(e)];
    return (values, row) => {
      const name = index(values, row);
      if (typeof name === 'string') inputs.noteLookup(bit, name);
      return itemOf(subject(values, row), name);
    };
  }
}

/** A call that has a timer keeps itself up to date, and one that holds a value keeps that, whatever its arguments read. */
export function volatilityOf(e: Expression, bindings: Bindings): Binding['volatility'] {
  if (isRandom(e)) return 'random';
  if (e.kind === 'variable') return bindings.get(e.name)?.volatility;
  const fn = e.kind === 'call' && e.role === 'stateful' ? timeFunctionOf(e.name) : undefined;
  if (fn?.hasTimer || fn?.holdsValue) return undefined;
  const found = children(e).map((child) => volatilityOf(child, bindings));
  if (found.includes('random')) return 'random';
  return found.includes('clock') || clockOf(e) === 'now' ? 'clock' : undefined;
}
