import { descendants, type Expression, freeVariables, type Node, print, type Value } from '../../cypher/index.js';
import { Filter } from '../operators/filter.js';
import type { EqualityIndex } from '../operators/scan.js';
import type { Bindings } from './chain.js';
import { type Planner, volatilityOf } from './expressions.js';

const COMPARISONS = new Set(['=', '<>', '<', '<=', '>', '>=', 'STARTS WITH', 'ENDS WITH', 'CONTAINS']);
const CONNECTIVES = new Set(['AND', 'OR', 'XOR']);

export function planFilter(planner: Planner, condition: Expression, bindings: Bindings): void {
  const { chain } = planner;
  const filter = new Filter(
    chain.execution,
    planner.compile(condition, bindings),
    chain.inputs.readBy([condition], bindings),
  );
  chain.add(filter, `filter ${print(condition)}`);
}

export const hasTimeCall = (e: Expression): boolean =>
  descendants(e).some((part) => part.kind === 'call' && part.role === 'stateful');

export function conjuncts(e: Expression): Expression[] {
  return e.kind === 'binary' && e.operator === 'AND' ? [...conjuncts(e.left), ...conjuncts(e.right)] : [e];
}

export function conjunction(parts: readonly Expression[]): Expression {
  return parts.reduce((left, right) => ({
    kind: 'binary',
    operator: 'AND',
    left,
    right,
    start: left.start,
    end: right.end,
  }));
}

/**
 * Whether a condition can be tested with these variables, and cannot fail. Only such a one is tested before its
 * pattern is complete: a partial match that leads nowhere must not be reported as an error.
 */
export function isSafeToTest(e: Expression, bindings: Bindings): boolean {
  const isElement = (part: Expression): boolean => part.kind === 'variable' && !!bindings.get(part.name)?.isElement;
  const isPlain = (part: Expression): boolean =>
    part.kind === 'literal' ||
    part.kind === 'parameter' ||
    (part.kind === 'variable' && bindings.has(part.name)) ||
    (part.kind === 'property' && isElement(part.subject)) ||
    (part.kind === 'list' && part.items.every(isPlain));
  switch (e.kind) {
    case 'binary':
      if (CONNECTIVES.has(e.operator)) return isSafeToTest(e.left, bindings) && isSafeToTest(e.right, bindings);
      if (e.operator === 'IN') return isPlain(e.left) && e.right.kind === 'list' && isPlain(e.right);
      return COMPARISONS.has(e.operator) && isPlain(e.left) && isPlain(e.right);
    case 'chain':
      return e.operands.every(isPlain);
    case 'unary':
      return e.operator === 'NOT'
        ? isSafeToTest(e.operand, bindings)
        : e.operator.startsWith('IS') && isPlain(e.operand);
    case 'hasLabels':
      return isElement(e.subject);
    default:
      return false;
  }
}

/** A condition `node.key = value`, where the value is known before the node is. */
export interface Equality {
  text: string;
  ofNode(node: Node): Value;
  value: Expression;
}

export function equalitiesOf(name: string, conditions: readonly Expression[], bindings: Bindings): Equality[] {
  const isKnown = (e: Expression): boolean =>
    [...freeVariables(e)].every((variable) => bindings.has(variable)) &&
    volatilityOf(e, new Map()) === undefined &&
    !descendants(e).some((part) => 'imports' in part) &&
    !hasTimeCall(e);
  return conditions.flatMap((e) => {
    if (e.kind !== 'binary' || e.operator !== '=') return [];
    const ways = [e.left, e.right].map((side, i) => ({ side, value: i === 0 ? e.right : e.left }));
    return ways.flatMap(({ side, value }) => {
      const ofNode = nodeReader(side, name);
      return ofNode && isKnown(value) ? [{ text: print(side), ofNode, value }] : [];
    });
  });
}

function nodeReader(e: Expression, name: string): Equality['ofNode'] | undefined {
  const isNode = (part: Expression | undefined): boolean => part?.kind === 'variable' && part.name === name;
  if (isNode(e)) return (node) => node;
  if (e.kind === 'property' && isNode(e.subject)) return (node) => node.properties.get(e.key.name) ?? null;
  if (e.kind === 'call' && (e.name === 'id' || e.name === 'elementId') && isNode(e.args[0])) return (node) => node.id;
  return undefined;
}

/** An index for the equalities. It pairs a few unequal values, such as two NaNs, so they must still be tested. */
export function indexOf(planner: Planner, equalities: readonly Equality[], bindings: Bindings): EqualityIndex {
  const evaluators = equalities.map(({ value }) => planner.compile(value, bindings));
  const together = (values: Value[]): Value => (values.includes(null) ? null : values);
  return {
    ofNode: (node) => together(equalities.map(({ ofNode }) => ofNode(node))),
    ofRow: (values, row) => together(evaluators.map((evaluate) => evaluate(values, row))),
  };
}
