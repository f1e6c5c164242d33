export { QueryError } from '../cypher/index.js';
export type { QueryDefinition } from './definition.js';
export type { DurableEngine, ErrorSummary, StoredState, Wait } from './durable-engine.js';
export { Engine, restoreEngine } from './engine.js';
export type { Fact, FactChanges, FactKind, Json, TimerFact } from './facts.js';
export { explainQuery, type Inspection, inspectQuery } from './inspect.js';
export type { QueryWarning, Use } from './query/survey.js';
