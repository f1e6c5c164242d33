import { EvaluationError } from '../errors.js';
import { Duration } from '../temporal/duration.js';
import { Moment, type MomentKind } from '../temporal/moment.js';
import { isList, isMap, Node, Relationship, type Value } from './value.js';

export type TypeName =
  | 'Null'
  | 'Boolean'
  | 'Integer'
  | 'Float'
  | 'String'
  | 'List'
  | 'Map'
  | MomentKind
  | 'Duration'
  | 'Node'
  | 'Relationship'
  | 'Path';

export const NUMBERS: readonly TypeName[] = ['Integer', 'Float'];
export const ELEMENTS: readonly TypeName[] = ['Node', 'Relationship'];
export const MOMENTS: readonly MomentKind[] = ['DateTime', 'LocalDateTime', 'Date', 'Time', 'LocalTime'];
export const TEMPORALS: readonly TypeName[] = [...MOMENTS, 'Duration'];
export const ALL_TYPES: readonly TypeName[] = [
  'Boolean',
  ...NUMBERS,
  'String',
  'List',
  'Map',
  ...TEMPORALS,
  ...ELEMENTS,
  'Path',
];
/** What `value.name` can be asked of. */
export const WITH_PROPERTIES: readonly TypeName[] = [...ELEMENTS, 'Map', ...TEMPORALS];

export function typeName(value: Value): TypeName {
  if (typeof value === 'number') return 'Float';
  if (typeof value === 'string') return 'String';
  if (typeof value === 'bigint') return 'Integer';
  if (typeof value === 'boolean') return 'Boolean';
  if (value === null) return 'Null';
  if (value instanceof Moment) return value.kind;
  if (value instanceof Duration) return 'Duration';
  if (isList(value)) return 'List';
  if (isMap(value)) return 'Map';
  if (value instanceof Node) return 'Node';
  return value instanceof Relationship ? 'Relationship' : 'Path';
}

const GROUPS: [string, readonly TypeName[]][] = [
  ['temporal value', TEMPORALS],
  ['date or time', MOMENTS],
  ['number', NUMBERS],
];

/** In words, such as "a number or a String". */
export function describeTypes(types: readonly TypeName[]): string {
  let names: readonly string[] = types;
  for (const [group, members] of GROUPS) {
    if (!members.every((member) => names.includes(member))) continue;
    names = [...new Set(names.map((name) => (members.some((member) => member === name) ? group : name)))];
  }
  const phrases = names.map((name) => (name === 'Null' ? 'null' : `${name === 'Integer' ? 'an' : 'a'} ${name}`));
  return phrases.length > 1 ? `${phrases.slice(0, -1).join(', ')} or ${phrases.at(-1)}` : phrases.join();
}

export function wrongType(what: string, expected: string, got: Value): EvaluationError {
  return new EvaluationError(`${what} needs ${expected}, not ${describeTypes([typeName(got)])}`);
}

/** A condition's value in three-valued logic. */
export function truth(value: Value, what: string): boolean | null {
  if (value === null || typeof value === 'boolean') return value;
  throw wrongType(what, 'a Boolean', value);
}

export function fitsInteger(integer: bigint): boolean {
  return BigInt.asIntN(64, integer) === integer;
}

export function checkedInteger(integer: bigint): bigint {
  if (fitsInteger(integer)) return integer;
  throw new EvaluationError('integer overflow: the result does not fit in 64 bits');
}

/** Every number from outside is a Float, so a whole Float serves wherever an Integer is needed. */
export function wholeNumber(value: Value, what: string): bigint {
  if (typeof value === 'bigint') return value;
  if (typeof value !== 'number') throw wrongType(what, 'an Integer', value);
  if (!Number.isInteger(value)) throw new EvaluationError(`${what} needs a whole number, not ${value}`);
  return checkedInteger(BigInt(value));
}
