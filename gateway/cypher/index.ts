export { check } from './check/clauses.js';
export type { Extension } from './check/signatures.js';
export { EvaluationError, QueryError } from './errors.js';
export { itemOf, propertyOf } from './eval/access.js';
export { compile } from './eval/compile.js';
export type { Context, Evaluator, Frame, Scope } from './eval/scope.js';
export { clockOf, isRandom } from './functions/library.js';
export { LIMITS } from './limits.js';
export type * from './syntax/ast.js';
export { parse } from './syntax/parse.js';
export { print, printPattern } from './syntax/print.js';
export {
  children,
  clauseExpressions,
  descendants,
  freeVariables,
  mapChildren,
  patternVariables,
} from './syntax/tree.js';
export { Duration } from './temporal/duration.js';
export { scaleDuration } from './temporal/duration-parts.js';
export { durationMs, instantMs } from './temporal/milliseconds.js';
export { Moment } from './temporal/moment.js';
export { decode, type Encoded, encode } from './values/codec.js';
export { compare, equals, keyOf, order, same } from './values/compare.js';
export { fromInput, toInput, toJson } from './values/convert.js';
export { bounded } from './values/size.js';
export { checkedInteger, type TypeName, truth, typeName, wrongType } from './values/types.js';
export * from './values/value.js';
