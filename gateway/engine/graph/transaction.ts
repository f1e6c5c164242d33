// Works out what a transaction would do without doing it, so that a refused one leaves no trace. Changes come from
// users' own drivers, so nothing about their shape is taken on trust.

import { appended } from '../../../drivers/kit/appended.js';
import { type Change, InputError } from '../../../drivers/sdk/index.js';
import { EvaluationError, fromInput, isList, isMap, type Value } from '../../cypher/index.js';
import { formatCount, LIMITS } from '../limits.js';
import {
  type Content,
  elementKey,
  type GraphElement,
  GraphNode,
  makeElement,
  reportedAt,
  reportedNames,
} from './element.js';
import type { Graph, Touch } from './graph.js';
import { Properties } from './properties.js';
import { type EarlierReports, reportsOf, timesOf } from './report-times.js';
import { sharedNames } from './shared-names.js';

const NO_LABELS: readonly string[] = [];

type Given = Record<string, unknown>;

interface Staged extends Touch<GraphElement> {
  after: GraphElement | undefined;
  altered: string[] | undefined;
}

/** One touch for each element that the changes leave different or report. Throws InputError. */
export function stage(graph: Graph, sourceId: string, changes: Change[], at: number): Touch<GraphElement>[] {
  if (!Array.isArray(changes)) throw new InputError('a transaction must be a list of changes');
  let touches: Staged[] = [];
  const byId = changes.length > 1 ? new Map<string, Staged>() : undefined;
  let growth = 0;

  for (const change of changes) {
    if (typeof change !== 'object' || change === null) throw new InputError('a change must be an object');
    const id = checkName(change.id, "a change's id");
    let touch = byId?.get(id);
    if (!touch) {
      const before = graph.get(sourceId, id);
      touch = { key: before?.key ?? elementKey(sourceId, id), before, after: before, altered: [] };
      touches = appended(touches, touch);
      byId?.set(id, touch);
    }
    if (touch.after) growth--;
    try {
      touch.after = applyChange(touch, change, at);
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${JSON.stringify(id)}: ${error.message}`) : error;
    }
    if (touch.after) growth++;
  }

  if (growth > 0 && graph.sizeOf(sourceId) + growth > graph.maxPerSource && !graph.exempt.has(sourceId)) {
    const limit = formatCount(graph.maxPerSource);
    throw new InputError(`a source may have ${limit} elements, so it must delete some before it adds more`);
  }
  return touches.every(isEffective) ? touches : touches.filter(isEffective);
}

const isEffective = (touch: Touch): boolean => touch.before !== touch.after;

function applyChange(touch: Staged, change: Change, at: number): GraphElement | undefined {
  const { key, after: old } = touch;
  if (!old) touch.altered = undefined;
  if (change.op === 'delete') return undefined;
  if (change.op !== 'insert' && change.op !== 'update') throw new InputError('op must be insert, update or delete');
  const given = change.properties ?? {};
  const content: Content = {
    labels: NO_LABELS,
    from: undefined,
    to: undefined,
    properties: Properties.NONE,
    changedAt: at,
    earlier: undefined,
  };
  readShape(content, old, change);
  content.properties = readProperties(touch, given, change.op === 'update');
  const repeats = old !== undefined && repeatsReport(old, given);
  if (old) content.earlier = repeats ? old.earlier : earlierReports(old, given, content.properties);
  if (change.measuredAt !== undefined) readTimes(content, change.measuredAt, given);
  const element = makeElement(key, old?.id ?? change.id, content);
  if (repeats && element.earlier === old.earlier) element.reported = old.reported;
  if (old && change.measuredAt && goesBack(old, element, change.measuredAt)) touch.altered = undefined;
  return element;
}

/** Whether a property now counts as reported earlier than it did, which no heartbeat may sleep through. */
function goesBack(old: GraphElement, element: GraphElement, times: Record<string, number>): boolean {
  return Object.keys(times).some((name) => (reportedAt(element, name) ?? 0) < (reportedAt(old, name) ?? 0));
}

function readTimes(content: Content, times: Record<string, number>, given: Given): void {
  if (
    times === null ||
    !isPlainObject(times) ||
    !Object.values(times).every((at) => Number.isSafeInteger(at) && at >= 0)
  )
    throw new InputError('measuredAt must give each property a time in epoch milliseconds');
  const earlier = timesOf(content.earlier);
  for (const [name, at] of Object.entries(times))
    if (at < content.changedAt && content.properties.has(name) && Object.hasOwn(given, name)) earlier.set(name, at);
  content.earlier = reportsOf(earlier);
}

function readShape(content: Content, old: GraphElement | undefined, { labels, from, to }: Change): void {
  if (old instanceof GraphNode) {
    if (from !== undefined || to !== undefined) throw new InputError('it is a node, so it cannot have from or to');
    content.labels = old.labels;
  } else if (old) {
    content.labels = [old.type];
    content.from = old.from;
    content.to = old.to;
  }
  if (labels !== undefined) content.labels = readLabels(labels, content.labels);
  if (from !== undefined) content.from = checkName(from, 'from');
  if (to !== undefined) content.to = checkName(to, 'to');
  if ((content.from === undefined) !== (content.to === undefined)) {
    throw new InputError('a relationship needs both from and to');
  }
  if (content.from !== undefined && content.labels.length !== 1) {
    throw new InputError('a relationship needs exactly one label, which is its type');
  }
}

function readLabels(labels: string[], old: readonly string[]): readonly string[] {
  if (!Array.isArray(labels)) throw new InputError('labels must be a list');
  if (labels.length === old.length && old.every((label, i) => label === labels[i])) return old;
  if (labels.length > LIMITS.labelsPerNode) throw new InputError(`a node may have ${LIMITS.labelsPerNode} labels`);
  return sharedNames(Array.from(new Set(labels), (label) => checkName(label, 'a label')));
}

function readProperties(touch: Staged, given: Given, keepsOthers: boolean): Properties {
  if (!isPlainObject(given)) throw new InputError('properties must be a plain object');
  const old = touch.after?.properties ?? Properties.NONE;
  const values = keepsOthers ? old.values.slice() : old.values.map((): Value => null);
  let names: string[] | undefined;
  for (const name in given) {
    const input = given[name];
    const position = old.positionOf(name);
    if (input === undefined || (input === null && position === undefined)) continue;
    if (position === undefined) {
      names ??= [...old.names];
      names.push(checkName(name, "a property's name"));
    }
    values[position ?? values.length] = input === null ? null : readValue(name, input);
  }
  for (let i = 0; touch.altered && i < values.length; i++) {
    // Of two equal texts it keeps the older, so that the collector need not move the new one.
    if (Object.is(values[i], old.values[i])) values[i] = old.values[i] as Value;
    else touch.altered = appended(touch.altered, (names ?? old.names)[i] as string);
  }
  const properties = names ? Properties.of(names, values) : old.with(values);
  if (properties.names.length > LIMITS.propertiesPerElement) {
    throw new InputError(`an element may have ${formatCount(LIMITS.propertiesPerElement)} properties`);
  }
  return properties;
}

const reports = (given: Given, name: string): boolean => Object.hasOwn(given, name) && (given[name] ?? null) !== null;

/** Whether a change reports the very properties that the last one did, as a sensor's do. */
function repeatsReport(old: GraphElement, given: Given): boolean {
  const names = reportedNames(old);
  let count = 0;
  for (const name in given) {
    if (!reports(given, name)) continue;
    if (!names.includes(name)) return false;
    count++;
  }
  return count === names.length;
}

/** The times of the properties, present or removed, that a change does not report. */
function earlierReports(old: GraphElement, given: Given, properties: Properties): EarlierReports {
  const earlier = new Map<string, number>();
  for (const name of old.properties.names) if (!reports(given, name)) earlier.set(name, old.changedAt);
  for (const [name, at] of timesOf(old.earlier)) if (!reports(given, name)) earlier.set(name, at);
  if (earlier.size > LIMITS.propertiesPerElement) {
    for (const name of earlier.keys()) if (!properties.has(name)) earlier.delete(name);
  }
  return reportsOf(earlier);
}

function readValue(name: string, input: unknown): Value {
  if (typeof input === 'number' || typeof input === 'boolean') return input;
  try {
    const value = typeof input === 'string' ? input : fromInput(input);
    if (sizeOf(value) <= LIMITS.valueSize) return value;
    throw new EvaluationError(`a value may have ${formatCount(LIMITS.valueSize)} characters and items`);
  } catch (error) {
    throw error instanceof EvaluationError ? new InputError(`property ${name}: ${error.message}`) : error;
  }
}

function sizeOf(value: Value): number {
  if (typeof value === 'string') return value.length;
  let size = 0;
  if (isList(value)) for (const item of value) size += 1 + sizeOf(item);
  else if (isMap(value)) for (const [name, item] of value) size += 1 + name.length + sizeOf(item);
  return size;
}

function isPlainObject(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

function checkName(name: unknown, what: string): string {
  if (typeof name === 'string' && name.length <= LIMITS.nameLength) return name;
  throw new InputError(`${what} must be text of at most ${formatCount(LIMITS.nameLength)} characters`);
}
