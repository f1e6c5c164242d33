// A plain evaluator to hold the engine against: nested loops over the whole graph, run afresh at every millisecond.
// It shares the parser and the scalar expressions with the engine, and nothing else.
import {
  check,
  children,
  compile,
  EvaluationError,
  isList,
  keyOf,
  order,
  parse,
  toJson,
  type Value,
} from '../../../../gateway/cypher/index.js';
import { EXTENSIONS } from '../../../../gateway/engine/functions.js';
import { aggregate } from './reference-aggregates.js';
import { matchPatterns, type ReferenceGraph } from './reference-graph.js';
import { ReferenceTime } from './reference-time.js';

export interface Tuple {
  id: string;
  vars: Map<string, Value>;
  /** Sorts by Cypher's own order, but for the parts of an ORDER BY that are `{ descending }`. */
  place: unknown[];
  /** The values of time functions and aggregates, by call. */
  calls?: Map<unknown, Value>;
}

const isAggregate = (e) => e.role === 'aggregate' || e.role === 'window';

export class Reference {
  private readonly statement;
  private readonly time: ReferenceTime;
  /** The id of each match's row, by OPTIONAL MATCH and input: in this evaluation, and in the one before. */
  private optionalRows = new Map<unknown, Map<string, Map<string, string>>>();
  private earlierRows = this.optionalRows;
  private rowCount = 0;
  /** The identities of the latest rows. */
  ids: string[] = [];

  constructor(
    query: string,
    private readonly graph: ReferenceGraph,
  ) {
    this.statement = check(parse(query), { params: new Map(), extensions: EXTENSIONS });
    this.time = new ReferenceTime(graph);
  }

  /** To be called for every millisecond, and again after each transaction in it. */
  rows(now: number, isTransaction: boolean) {
    this.time.begin(now, isTransaction);
    [this.earlierRows, this.optionalRows] = [this.optionalRows, new Map()];
    const { branches, all } = this.statement;
    const tuples = branches.flatMap((clauses) => this.clauses(clauses, { id: '', vars: new Map(), place: [] }));
    const kept = all || branches.length === 1 ? tuples : groupsOf(tuples, (t) => [...t.vars.values()]).map(([t]) => t);
    this.ids = kept.map(({ id }) => id);
    return kept.map(({ vars }) => Object.fromEntries(Array.from(vars, ([name, value]) => [name, toJson(value)])));
  }

  private clauses(clauses, start: Tuple): Tuple[] {
    let tuples = [start];
    for (const clause of clauses) {
      if (clause.kind === 'match') tuples = tuples.flatMap((tuple) => this.match(clause, tuple));
      else if (clause.kind === 'unwind') tuples = surviving(tuples, (tuple) => this.unwind(clause, tuple));
      else tuples = this.project(clause, tuples, start);
      tuples.sort((a, b) => comparePlaces(a.place, b.place));
    }
    return tuples;
  }

  private match(clause, input: Tuple): Tuple[] {
    const seed = clause.optional ? { ...input, id: `${input.id}?` } : input;
    const found = matchPatterns(this.graph, clause.patterns, seed, (e, tuple) => this.evaluate(e, tuple));
    const matches = this.filter(found, clause.where);
    if (!clause.optional) return matches;
    const names = clause.patterns.flatMap((p) => [p, ...p.nodes, ...p.relationships].flatMap((e) => e.variable ?? []));
    const before = this.earlierRows.get(clause)?.get(input.id) ?? new Map<string, string>();
    // The row with nulls is still that of the match which had it last.
    const [id = input.id] = before.keys();
    const nulls = { ...input, id, vars: new Map([...names.map(({ name }) => [name, null]), ...input.vars]) };
    const tuples = matches.length > 0 ? matches.sort((a, b) => comparePlaces(a.place, b.place)) : [nulls];

    // A match keeps its row. If none has one, the first takes over the row that was first.
    const inherited = tuples.some((tuple) => before.has(tuple.id)) ? [] : [...before.values()].slice(0, 1);
    const rows = new Map(tuples.map(({ id }, i) => [id, before.get(id) ?? inherited[i] ?? `row ${this.rowCount++}`]));
    this.optionalRows.set(clause, (this.optionalRows.get(clause) ?? new Map()).set(input.id, rows));
    return tuples.map((tuple) => ({ ...tuple, id: rows.get(tuple.id)!, place: [input.place, tuple.place] }));
  }

  private unwind({ list, variable }, tuple: Tuple): Tuple[] {
    const value = this.evaluate(list, this.withCalls([list], tuple));
    const items = isList(value) ? value : value === null ? [] : [value];
    return items.map((item, i) => ({
      id: `${tuple.id}/${keyOf(item)}${items.slice(0, i).filter((other) => keyOf(other) === keyOf(item)).length}`,
      vars: new Map(tuple.vars).set(variable.name, item),
      place: [tuple.place, i],
    }));
  }

  private project(clause, input: Tuple[], start: Tuple): Tuple[] {
    const { items, distinct, orderBy, skip, limit, where } = clause;
    const expressions = items.map(({ expression }) => expression);
    const columns = (some, tuple) =>
      new Map<string, Value>(some.map((item) => [item.name, this.evaluate(item.expression, tuple)]));
    let tuples: Tuple[];
    if (distinct || items.some((item) => item.aggregating)) {
      tuples = surviving(this.group(items, input, start), (group) => {
        const aggregating = items.filter((item) => item.aggregating);
        const values = columns(
          aggregating,
          this.withCalls(
            aggregating.map(({ expression }) => expression),
            group,
          ),
        );
        return [
          {
            ...group,
            vars: new Map(items.map(({ name }) => [name, values.has(name) ? values.get(name) : group.vars.get(name)])),
          },
        ];
      });
    } else
      tuples = surviving(input, (tuple) => [
        { ...tuple, calls: undefined, vars: columns(items, this.withCalls(expressions, tuple)) },
      ]);

    tuples = surviving(tuples, (tuple) => {
      const keys = orderBy.map(({ expression, descending }) => {
        const value = this.evaluate(expression, tuple);
        return descending ? { descending: value } : value;
      });
      return [{ ...tuple, place: [...keys, tuple.place] }];
    }).sort((a, b) => comparePlaces(a.place, b.place));
    const first = Number(skip?.value ?? 0);
    return this.filter(tuples.slice(first, first + Number(limit?.value ?? Infinity)), where);
  }

  private group(items, input: Tuple[], start: Tuple): Tuple[] {
    const keys = items.filter((item) => !item.aggregating && !item.carried);
    const calls = items.flatMap(({ expression }) => aggregatesIn(expression));
    const members = surviving(input, (tuple) => {
      const args = calls.flatMap(({ call }) => call.args);
      const prepared = this.withCalls([...keys.map(({ expression }) => expression), ...args], tuple);
      const changedAt = this.time.changedAt(items, tuple);
      const given = calls.map(({ call, windowMs }) => {
        const isOut = this.time.now >= changedAt + windowMs;
        return isOut
          ? undefined
          : aggregate.given(
              call,
              call.args.map((arg) => this.evaluate(arg, prepared)),
              changedAt,
            );
      });
      return [{ ...tuple, given, keys: keys.map(({ expression }) => this.evaluate(expression, prepared)) }];
    });
    return (keys.length > 0 ? groupsOf(members, (member) => member.keys) : [members]).map((group) => ({
      id: keys.length > 0 ? keyOf(group[0].keys) : '',
      vars: new Map([...start.vars, ...keys.map(({ name }, i) => [name, group[0].keys[i]])]),
      place: keys.length > 0 ? group[0].place : [],
      calls: new Map(
        calls.map(({ call }, i) => [
          call,
          aggregate.of(
            call,
            group.flatMap(({ given }) => given[i] ?? []),
          ),
        ]),
      ),
    }));
  }

  private filter(tuples: Tuple[], where): Tuple[] {
    if (!where) return tuples;
    return surviving(tuples, (tuple) => (this.evaluate(where, this.withCalls([where], tuple)) === true ? [tuple] : []));
  }

  /** Evaluates every time function in the expressions, innermost first, whatever stands around it. */
  private withCalls(expressions, tuple: Tuple): Tuple {
    const prepared = { ...tuple, calls: new Map(tuple.calls) };
    const visit = (e) => {
      if (e.role === 'aggregate') return;
      children(e).forEach(visit);
      if (e.role !== 'stateful') return;
      const args = e.args.map((arg) => this.evaluate(arg, prepared));
      prepared.calls.set(e, this.time.call(e, tuple, args));
    };
    expressions.forEach(visit);
    return prepared;
  }

  private evaluate(expression, tuple: Tuple): Value {
    const context = {
      now: this.time.now,
      transactionTime: () => Number.NaN,
      charge() {},
      endNode: (relationship, end) => this.graph.endOf(relationship, end),
    };
    const hook = (e, scope) => {
      if (tuple.calls?.has(e)) return () => tuple.calls!.get(e)!;
      if (e.role === 'window') return compile(e.args[1], scope);
      if (e.role === 'graph')
        return (frame) =>
          this.time.read(
            e.name,
            e.args.map((arg) => compile(arg, scope)(frame, context)),
          );
      if (!e.imports) return undefined;
      return (frame) => {
        const start = {
          id: '',
          vars: new Map<string, Value>(e.imports.map((name) => [name, frame[scope.slots.get(name)]])),
          place: [],
        };
        if (e.kind === 'exists') return e.query.branches.some((clauses) => this.clauses(clauses, start).length > 0);
        return surviving(this.clauses([e.match], start), (match) => [this.evaluate(e.result, match)]);
      };
    };
    const slots = new Map(Array.from(tuple.vars.keys(), (name, slot) => [name, slot]));
    return compile(expression, { slots, width: slots.size, params: new Map(), hook })(
      [...tuple.vars.values()],
      context,
    );
  }
}

function aggregatesIn(e, windowMs = Infinity) {
  if (!isAggregate(e)) return e.kind === 'exists' ? [] : children(e).flatMap((child) => aggregatesIn(child, windowMs));
  return e.role === 'window' ? aggregatesIn(e.args[1], Number(e.args[0].value)) : [{ call: e, windowMs }];
}

/** A row whose evaluation fails is left out. */
function surviving<T, U>(tuples: T[], each: (tuple: T) => U[]): U[] {
  return tuples.flatMap((tuple) => {
    try {
      return each(tuple);
    } catch (error) {
      if (error instanceof EvaluationError) return [];
      throw error;
    }
  });
}

function groupsOf<T>(tuples: T[], keysOf: (tuple: T) => Value[]): T[][] {
  const groups = new Map<string, T[]>();
  for (const tuple of tuples) groups.set(keyOf(keysOf(tuple)), [...(groups.get(keyOf(keysOf(tuple))) ?? []), tuple]);
  return [...groups.values()];
}

function comparePlaces(a, b): number {
  if (a?.descending !== undefined) return -order(a.descending, b.descending);
  if (!Array.isArray(a) || !Array.isArray(b)) return order(a, b);
  for (let i = 0; i < a.length && i < b.length; i++) {
    const result = comparePlaces(a[i], b[i]);
    if (result !== 0) return result;
  }
  return a.length - b.length;
}
