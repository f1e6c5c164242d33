export { Engine, type QueryDefinition, QueryError } from './engine/index.js';
