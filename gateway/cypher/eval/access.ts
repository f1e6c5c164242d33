// Reads a part of a value. A null anywhere, or a part that is not there, gives null.
import { componentOf } from '../temporal/components.js';
import { Duration } from '../temporal/duration.js';
import { Moment } from '../temporal/moment.js';
import { type Budget, bounded } from '../values/size.js';
import { describeTypes, ELEMENTS, WITH_PROPERTIES, wholeNumber, wrongType } from '../values/types.js';
import { Element, isList, isMap, Node, Relationship, type Value } from '../values/value.js';

export function propertyOf(subject: Value, key: string): Value {
  if (subject instanceof Element) return subject.properties.get(key) ?? null;
  if (subject === null) return null;
  if (isMap(subject)) return subject.get(key) ?? null;
  if (subject instanceof Moment || subject instanceof Duration) return componentOf(subject, key);
  throw wrongType(`.${key}`, describeTypes(WITH_PROPERTIES), subject);
}

/** A negative index counts from the end. */
export function itemOf(subject: Value, index: Value): Value {
  if (subject === null || index === null) return null;
  if (isList(subject)) return subject.at(Number(wholeNumber(index, 'a list index'))) ?? null;
  if (!isMap(subject) && !(subject instanceof Element))
    throw wrongType('[ ]', describeTypes(['List', 'Map', ...ELEMENTS]), subject);
  if (typeof index !== 'string') throw wrongType('a key', 'a String', index);
  return propertyOf(subject, index);
}

/** A bound that is undefined was left out. */
export function sliceOf(subject: Value, from: Value | undefined, to: Value | undefined, budget: Budget): Value {
  if (subject === null || from === null || to === null) return null;
  if (!isList(subject)) throw wrongType('a slice', 'a List', subject);
  const [start, end] = [from, to].map((bound) =>
    bound === undefined ? undefined : Number(wholeNumber(bound, 'a slice')),
  );
  return bounded(subject.slice(start, end), budget);
}

export function hasLabels(subject: Value, labels: readonly string[]): Value {
  if (subject === null) return null;
  if (subject instanceof Node) return labels.every((label) => subject.labels.includes(label));
  if (subject instanceof Relationship) return labels.every((label) => subject.type === label);
  throw wrongType('a label test', describeTypes(ELEMENTS), subject);
}
