// A function is declared once, and its declaration serves both the checker and the evaluator.
import type { Context } from '../eval/scope.js';
import type { Moment } from '../temporal/moment.js';
import {
  ALL_TYPES,
  describeTypes,
  ELEMENTS,
  MOMENTS,
  NUMBERS,
  type TypeName,
  typeName,
  wholeNumber,
  wrongType,
} from '../values/types.js';
import type { List, Node, Path, Relationship, Value, ValueMap } from '../values/value.js';

export interface Parameter<T = unknown> {
  types: readonly TypeName[];
  optional?: boolean;
  /** Checks an argument, which is not null unless the function takes nulls. */
  read(value: Value, what: string): T;
}

/** One of these types, a list of one, or the type of the first argument or of that list's items. */
export type Returns =
  TypeName | readonly TypeName[] | { listOf: TypeName } | 'first argument' | 'item of first argument';

interface Traits {
  /** Otherwise a null argument makes the result null. */
  takesNull?: boolean;
  /** Its work does not grow with its arguments. */
  cheap?: boolean;
  random?: boolean;
  /** The time that it reads when it is given no value to work on. */
  clock?: 'now' | 'transaction';
  refusesFloatLiterals?: boolean;
}

export interface ScalarFunction extends Traits {
  name: string;
  parameters: readonly Parameter[];
  returns: Returns;
  call(args: readonly unknown[], context: Context): Value;
}

export function define<const Args extends readonly unknown[]>(
  name: string,
  parameters: { [I in keyof Args]: Parameter<Args[I]> },
  returns: Returns,
  call: (args: NoInfer<Args>, context: Context) => Value,
  traits: Traits = {},
): ScalarFunction {
  return { name, parameters, returns, call, ...traits };
}

/** `T` is what values of those types are in TypeScript. */
export function oneOf<T extends Value>(...types: TypeName[]): Parameter<T> {
  return {
    types,
    read(value, what): T {
      if (!types.includes(typeName(value))) throw wrongType(what, describeTypes(types), value);
      return value as T;
    },
  };
}

export function optional<T>(parameter: Parameter<T>): Parameter<T | undefined> {
  return { ...parameter, optional: true };
}

export const ANY: Parameter<Value> = { types: ALL_TYPES, read: (value) => value };
export const NUMBER = oneOf<number | bigint>(...NUMBERS);
export const FLOAT: Parameter<number> = { types: NUMBERS, read: (value, what) => Number(NUMBER.read(value, what)) };
export const INTEGER: Parameter<bigint> = { types: NUMBERS, read: wholeNumber };
export const STRING = oneOf<string>('String');
export const LIST = oneOf<List>('List');
export const MAP = oneOf<ValueMap>('Map');
export const MOMENT = oneOf<Moment>(...MOMENTS);
export const ELEMENT = oneOf<Node | Relationship>(...ELEMENTS);
export const RELATIONSHIP = oneOf<Relationship>('Relationship');
export const PATH = oneOf<Path>('Path');
