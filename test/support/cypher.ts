import {
  check,
  compile,
  type Extension,
  fromInput,
  parse,
  QueryError,
  toJson,
  type Value,
  type ValueMap,
} from '../../gateway/cypher/index.js';

/** One of each role, standing for the engine's. */
const extensions: Extension[] = [
  { name: 'drasi.trueFor', minArgs: 2, maxArgs: 2, role: 'stateful', takes: [['Boolean']] },
  { name: 'drasi.changeDateTime', minArgs: 1, maxArgs: 1, role: 'graph', returns: 'DateTime' },
  { name: 'drasi.last', minArgs: 1, maxArgs: 1, role: 'aggregate' },
  { name: 'drasi.slidingWindow', minArgs: 2, maxArgs: 2, role: 'window' },
];

export const NOW = Date.parse('2025-03-04T12:30:00.250Z');

export class OutOfBudget extends Error {}

export function contextWith(units = 10_000_000) {
  return {
    now: NOW,
    transactionTime: () => NOW - 60_000,
    endNode: () => null,
    spent: 0,
    charge(more) {
      this.spent += more;
      if (this.spent > units) throw new OutOfBudget();
    },
  };
}

export const checked = (query: string, params = {}) =>
  check(parse(query), { params: fromInput(params) as ValueMap, extensions });

export const lastClause = (query: string, params = {}) => checked(query, params).branches[0].at(-1);

/** `line:column message`. */
export function refusal(query: string, params = {}) {
  try {
    checked(query, params);
  } catch (error) {
    if (error instanceof QueryError) return `${error.line}:${error.column} ${error.message}`;
    throw error;
  }
  return 'accepted';
}

/** The checker knows nothing of the variables' types, so what is wrong with them shows only when they are used. */
export function evaluate(text: string, variables: Record<string, Value> = {}, context = contextWith()) {
  const names = Object.keys(variables);
  const declarations = names.map((name) => `WITH *, {}.unknown AS ${name} `).join('');
  const [{ expression }] = lastClause(`${declarations}RETURN ${text}`).items;
  const scope = { slots: new Map(names.map((name, slot) => [name, slot])), width: names.length, params: new Map() };
  return compile(expression, scope)(Object.freeze(Object.values(variables)), context);
}

export const json = (text: string, variables = {}) => toJson(evaluate(text, variables));
