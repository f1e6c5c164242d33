export { EvaluationError, QueryError } from './errors.js';
export type { Context, Evaluator, Frame, Scope } from './eval/scope.js';
export type * from './syntax/ast.js';
export { Duration } from './temporal/duration.js';
export { Moment } from './temporal/moment.js';
export * from './values/value.js';
