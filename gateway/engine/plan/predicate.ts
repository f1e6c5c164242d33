// A reading nearly always has a new value, and nearly never a new answer to `f.temp > f.high`. So such a test of one
// node's properties is an input of its own, which is tried on the node's two versions without a look at any row.
import {
  type Context,
  compile,
  descendants,
  EvaluationError,
  type Expression,
  type Node,
  type Value,
  type ValueMap,
} from '../../cypher/index.js';
import type { Budget } from '../operators/budget.js';
import { propertyReader } from './property.js';

const COMPARISONS = new Set(['=', '<>', '<', '<=', '>', '>=', 'IN']);
const PLAIN = new Set<Expression['kind']>(['literal', 'parameter', 'list', 'unary', 'binary', 'property', 'variable']);

export interface Predicate {
  properties: readonly string[];
  /** Also if it fails for either. */
  differs(before: Node, after: Node): boolean;
}

/** Undefined unless `e` compares the properties of one element with each other or with constants. */
export function predicateOf(
  e: Expression,
  isElement: (part: Expression) => boolean,
  params: ValueMap,
  budget: Budget,
): Predicate | undefined {
  if (e.kind !== 'binary' || !COMPARISONS.has(e.operator)) return undefined;
  const parts = descendants(e);
  const variables = parts.flatMap((part) => (part.kind === 'variable' ? [part.name] : []));
  const properties = parts.flatMap((part) =>
    part.kind === 'property' && isElement(part.subject) ? [part.key.name] : [],
  );
  const isOfOne = new Set(variables).size === 1 && properties.length === variables.length;
  if (!isOfOne || !parts.every(({ kind }) => PLAIN.has(kind))) return undefined;

  const evaluate = compile(e, {
    slots: new Map([[variables[0] as string, 0]]),
    width: 1,
    params,
    hook: propertyReader,
  });
  // Nothing that is plain asks for the time or the graph.
  const context = budget as Budget & Context;
  const frame: Value[] = [null];
  function answerFor(node: Node): Value {
    frame[0] = node;
    return evaluate(frame, context);
  }
  return {
    properties,
    differs(before, after) {
      try {
        return answerFor(before) !== answerFor(after);
      } catch (error) {
        if (error instanceof EvaluationError) return true;
        throw error;
      }
    },
  };
}
