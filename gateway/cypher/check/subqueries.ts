import type { Expression, ExpressionOf } from '../syntax/ast.js';
import { isHidden, mentionedVariables, patternVariables, subqueryClauses } from '../syntax/tree.js';
import { checkQuery } from './clauses.js';
import { checkExpression } from './expressions.js';
import { checkMatch } from './patterns.js';
import type { Place, Typed } from './place.js';
import { listOf, only } from './type.js';

/** The place inside a subquery, which sees only the outer variables that it names. */
function inside(e: Expression, outer: Place, where: string): Place {
  const mentioned = new Set(mentionedVariables(e));
  const variables = new Map([...outer.variables].filter(([name]) => mentioned.has(name)));
  return { ...outer, variables, loopVariables: [], aggregates: where, stateless: where };
}

export function checkExists(e: ExpressionOf<'exists'>, outer: Place): Typed {
  const place = inside(e, outer, 'inside EXISTS or a pattern');
  const patterns = subqueryClauses(e).flatMap((clause) => (e.bare && clause.kind === 'match' ? clause.patterns : []));
  const fresh = patterns.flatMap(patternVariables).find(({ name }) => !place.variables.has(name) && !isHidden(name));
  if (fresh) {
    place.checker.refuse(
      `the variable ${fresh.name} is not defined, and a pattern used as a condition cannot declare one: use EXISTS { pattern }`,
      fresh,
    );
  }
  const query = checkQuery(e.query, place, 'subquery');
  return { expression: { ...e, query, imports: [...place.variables.keys()] }, type: only('Boolean') };
}

export function checkPatternComprehension(e: ExpressionOf<'patternComprehension'>, outer: Place): Typed {
  const place = inside(e, outer, 'inside a pattern comprehension');
  const { clause: match, variables } = checkMatch(e.match, place);
  const { expression: result, type } = checkExpression(e.result, { ...place, variables });
  return { expression: { ...e, match, result, imports: [...place.variables.keys()] }, type: listOf(type) };
}
