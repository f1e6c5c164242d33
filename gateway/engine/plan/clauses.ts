import { type Clause, type Expression, type Match, print } from '../../cypher/index.js';
import { Optional } from '../operators/optional.js';
import { Unwind } from '../operators/unwind.js';
import type { Bindings } from './chain.js';
import { type Planner, volatilityOf } from './expressions.js';
import { MatchPlanner } from './match.js';
import { planProjection, rowsTakenBy } from './projection.js';

/** Returns the variables in scope after the last clause. */
export function planClauses(planner: Planner, clauses: readonly Clause[], input: Bindings): Bindings {
  return clauses.reduce((bindings, clause, i) => {
    if (clause.kind === 'unwind') {
      return planUnwind(planner, clause.list, clause.variable.name, bindings, rowsTakenBy(clauses[i + 1]));
    }
    if (clause.kind !== 'match') return planProjection(planner, clause, bindings);
    return clause.optional
      ? planOptional(planner, clause, bindings)
      : new MatchPlanner(planner, clause, bindings).plan();
  }, input);
}

export function planUnwind(
  planner: Planner,
  list: Expression,
  name: string,
  input: Bindings,
  maxItems = Infinity,
): Bindings {
  const { chain } = planner;
  const evaluate = planner.compile(list, input);
  const slot = chain.newSlot();
  const step = { list: evaluate, reads: chain.inputs.readBy([list], input), slot, maxItems };
  chain.add(new Unwind(chain.execution, step), `unwind ${print(list)} as ${name}`);
  return new Map(input).set(name, { slot, volatility: volatilityOf(list, input) });
}

function planOptional(planner: Planner, clause: Match, input: Bindings): Bindings {
  const { chain } = planner;
  const ordinal = chain.ordinal('OPTIONAL MATCH');
  return chain.within(`?${ordinal}:`, input, 'optional:', (head) => {
    const bindings = new MatchPlanner(planner, clause, input).plan();
    head.listeners.push(chain.add(new Optional(chain.execution, chain.width, ordinal), ''));
    return bindings;
  });
}
