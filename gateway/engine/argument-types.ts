// What the checker lets the engine's functions be given. It allows null everywhere.
import type { TypeName } from '../cypher/index.js';

type Types = readonly TypeName[];

export const CONDITION: Types = ['Boolean'];
export const ELEMENT: Types = ['Node', 'Relationship'];
export const NUMBER: Types = ['Integer', 'Float'];
export const DURATION: Types = ['Duration', ...NUMBER];
export const INSTANT: Types = ['DateTime', 'LocalDateTime', 'Date', 'String', ...NUMBER];
