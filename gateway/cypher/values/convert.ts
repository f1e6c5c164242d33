// Between Cypher's values and those of JavaScript, JSON and text.
import { EvaluationError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { Duration } from '../temporal/duration.js';
import { Moment } from '../temporal/moment.js';
import { fitsInteger } from './types.js';
import { Element, isList, isMap, Node, Path, type Relationship, type Value, type ValueMap } from './value.js';

type Input = null | boolean | number | bigint | string | Date | Input[] | { [key: string]: Input };

/** Copies what a driver or a caller gave. A key whose value is undefined is left out, as JSON does. */
export function fromInput(input: unknown): Value {
  return convertInput(input, 0);
}

function convertInput(input: unknown, depth: number): Value {
  if (typeof input === 'number' || typeof input === 'string' || typeof input === 'boolean' || input === null) {
    return input;
  }
  if (typeof input === 'bigint') {
    if (!fitsInteger(input)) throw new EvaluationError('an integer does not fit in 64 bits');
    return input;
  }
  if (input instanceof Date) {
    if (Number.isNaN(input.getTime())) throw new EvaluationError('a Date is invalid');
    return Moment.fromEpochMs(input.getTime());
  }
  if (depth >= LIMITS.valueDepth) throw new EvaluationError(`a value is nested more than ${LIMITS.valueDepth} deep`);
  if (Array.isArray(input)) return Array.from(input, (item) => convertInput(item, depth + 1));
  const kind = Object.prototype.toString.call(input).slice('[object '.length, -1);
  if (typeof input !== 'object' || kind !== 'Object')
    throw new EvaluationError(`a value of type ${kind} cannot be used`);
  const map = new Map<string, Value>();
  for (const [key, item] of Object.entries(input)) if (item !== undefined) map.set(key, convertInput(item, depth + 1));
  return map;
}

/** A DateTime becomes a Date, and the other temporal values text. */
export function toInput(value: Value): Input {
  if (typeof value !== 'object' || value === null) return value;
  if (isList(value) && value.length === 0) return [];
  if (value instanceof Moment && value.kind === 'DateTime') return new Date(value.epochMs);
  return plain(value, toInput);
}

/** A cell of a result row. What JSON has no number for becomes text. */
export function toJson(value: Value): unknown {
  // Adding zero turns -0, which JSON cannot carry, into 0.
  if (typeof value === 'number') return Number.isFinite(value) ? value + 0 : String(value);
  if (typeof value === 'bigint') return value >= -(2n ** 53n) && value <= 2n ** 53n ? Number(value) : String(value);
  return typeof value !== 'object' || value === null ? value : plain(value, toJson);
}

function plain<T>(value: Value & object, convert: (value: Value) => T): string | T[] | Record<string, T> {
  if (value instanceof Moment || value instanceof Duration) return value.toString();
  if (isList(value)) return value.map(convert);
  if (value instanceof Path) return value.elements.map(convert);
  const map = isMap(value) ? value : elementMap(value);
  return Object.fromEntries(Array.from(map, ([key, item]) => [key, convert(item)]));
}

function elementMap(element: Node | Relationship): ValueMap {
  const own: [string, Value][] =
    element instanceof Node
      ? [
          ['$id', element.id],
          ['$labels', element.labels],
        ]
      : [
          ['$id', element.id],
          ['$type', element.type],
          ['$from', element.from],
          ['$to', element.to],
        ];
  // The element's own fields come first, and a property of the same name cannot replace them.
  return new Map([...own, ...element.properties, ...own]);
}

/** As `toString` writes it, or undefined for a value that has no text. */
export function textOf(value: Value): string | undefined {
  if (typeof value === 'number') return Object.is(value, -0) ? '-0.0' : String(value).replace(/^-?\d+$/, '$&.0');
  if (value === null || isList(value) || isMap(value) || value instanceof Element || value instanceof Path) {
    return undefined;
  }
  return value.toString();
}
