import type { Clause, Projection, Query, Statement, Unwind } from '../syntax/ast.js';
import type { ValueMap } from '../values/value.js';
import { checkExpression } from './expressions.js';
import { checkMatch } from './patterns.js';
import { Checker, type Place, type Variables } from './place.js';
import { checkProjection } from './projection.js';
import { type Extension, signaturesWith } from './signatures.js';
import { itemType, mustBe, UNKNOWN } from './type.js';

export interface CheckOptions {
  params: ValueMap;
  extensions: readonly Extension[];
}

/** Finds the errors of scope, type and aggregation, and gives the tree in the form that ast.ts calls checked. */
export function check(statement: Statement, { params, extensions }: CheckOptions): Statement {
  const checker = new Checker(statement.text, params, signaturesWith(extensions));
  const place: Place = { checker, variables: new Map(), loopVariables: [], aggregates: 'here' };
  return { ...checkQuery(statement, place, 'statement'), text: statement.text };
}

/** The variables of `place` are a subquery's imports. */
export function checkQuery(query: Query, place: Place, kind: 'statement' | 'subquery'): Query {
  const branches = query.branches.map((clauses) =>
    checkBranch(clauses, place, kind === 'subquery' ? [...place.variables.keys()] : undefined),
  );
  const open = branches.map((clauses) => clauses.at(-1)).find((last) => last?.kind !== 'return');
  if (kind === 'statement' && open)
    place.checker.refuse('a query must end with RETURN', { start: open.end, end: open.end });
  return { ...query, branches: open ? branches : withSameColumns(branches, place.checker) };
}

function checkBranch(clauses: Clause[], outer: Place, imports?: string[]): Clause[] {
  let { variables } = outer;
  return clauses.map((clause) => {
    const place = { ...outer, variables };
    const checked =
      clause.kind === 'match'
        ? checkMatch(clause, place)
        : clause.kind === 'unwind'
          ? checkUnwind(clause, place)
          : checkProjection(clause, place, imports);
    variables = checked.variables;
    return checked.clause;
  });
}

function checkUnwind(unwind: Unwind, place: Place): { clause: Unwind; variables: Variables } {
  const { name } = unwind.variable;
  if (place.variables.has(name)) place.checker.refuse(`the variable ${name} is already defined`, unwind.variable);
  const { expression: list, type } = checkExpression(unwind.list, {
    ...place,
    aggregates: 'in UNWIND: name it in a WITH first',
  });
  const variables = new Map(place.variables).set(name, mustBe(type, ['List']) ? itemType(type) : UNKNOWN);
  return { clause: { ...unwind, list }, variables };
}

/** Puts every branch's columns in the order of the first. */
function withSameColumns(branches: Clause[][], checker: Checker): Clause[][] {
  let columns: string[] | undefined;
  const aligned = (clause: Projection): Projection => {
    const own = new Map(clause.items.map((item) => [item.name, item]));
    columns ??= [...own.keys()];
    const items = columns.flatMap((name) => own.get(name) ?? []);
    if (items.length < Math.max(own.size, columns.length)) {
      checker.refuse(`each part of a UNION must return the same columns: ${columns.join(', ')}`, clause);
    }
    return { ...clause, items };
  };
  return branches.map((clauses) => clauses.map((clause) => (clause.kind === 'return' ? aligned(clause) : clause)));
}
