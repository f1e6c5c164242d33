import * as grammar from '#cypher-grammar';
import { QueryError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { fitsInteger } from '../values/types.js';
import type { Clause, Expression, Query, Statement } from './ast.js';
import { explain } from './explain.js';
import { children, clauseExpressions, hiddenName, subqueryClauses } from './tree.js';

type Refuse = (cause: string, offset: number) => never;

/** Throws a QueryError for bad syntax, or a query too large to work on safely. */
export function parse(text: string): Statement {
  const refuse: Refuse = (cause, offset) => {
    throw new QueryError(cause, text, offset);
  };
  if (text.length > LIMITS.queryCharacters) refuse(`a query may have at most ${LIMITS.queryCharacters} characters`, 0);
  try {
    const query = grammar.parse(text, {
      maxNesting: LIMITS.nesting,
      refuse,
      number: (token, offset) => numberOf(token, offset, refuse),
      escape: (token, offset) => unescaped(token, offset, refuse),
      columnName,
      hiddenName,
    });
    checkSizes(query, refuse);
    return { ...query, text };
  } catch (error) {
    if (!(error instanceof grammar.SyntaxError)) throw error;
    const { offset } = error.location.start;
    const expected = error.expected.flatMap((choice) => choice.description ?? choice.text ?? []);
    // The end of the query is shown after its last word, not on a blank line below.
    return refuse(explain(text.slice(offset), expected), Math.min(offset, text.trimEnd().length));
  }
}

function numberOf(token: string, offset: number, refuse: Refuse): number | bigint {
  if (/^0\d+$/.test(token))
    refuse(`${token} could be decimal or octal: drop the leading zero, or begin with 0o`, offset);
  if (/^(\d+|0x[\da-f]+|0o[0-7]+)$/i.test(token)) return BigInt(token);
  const float = Number(token);
  if (Number.isNaN(float) || /^0b/i.test(token)) refuse(`${token} is not a number`, offset);
  return Number.isFinite(float) ? float : refuse(`${token} is too large for a Float`, offset);
}

const ESCAPES: Record<string, string> = {
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  '\\': '\\',
  "'": "'",
  '"': '"',
  '`': '`',
};

function unescaped(token: string, offset: number, refuse: Refuse): string {
  const code = Number.parseInt(token.slice(2), 16);
  if (code <= 0x10ffff) return String.fromCodePoint(code);
  return (
    ESCAPES[token.slice(1).toLowerCase()] ??
    refuse(`${token} is not an escape: write \\\\ for a backslash, or \\u and four hex digits`, offset)
  );
}

/** The same whether the query was typed, pasted from a web page or saved on Windows. */
function columnName(typed: string): string {
  return typed.replace(/[\r\p{Cf}]/gu, '').replace(/\p{Zs}/gu, ' ');
}

/** The grammar builds chains of operators in a loop. Everything after it recurses, and relies on these limits. */
function checkSizes(query: Query, refuse: Refuse): void {
  let parts = 0;
  const count = (clauses: Clause[]): void => {
    for (const clause of clauses) {
      parts += clause.kind === 'match' ? clause.patterns.reduce((sum, { nodes }) => sum + nodes.length, 0) : 1;
      if (parts > LIMITS.queryParts)
        refuse(`a query may have at most ${LIMITS.queryParts} clauses and nodes`, clause.start);
    }
  };
  const visit = (expression: Expression, depth: number): void => {
    if (depth > LIMITS.expressionDepth) {
      refuse(
        `an expression may chain at most ${LIMITS.expressionDepth} operators; for many choices use IN with a list`,
        expression.start,
      );
    }
    if (expression.kind === 'literal' && typeof expression.value === 'bigint' && !fitsInteger(expression.value)) {
      refuse('this integer does not fit in 64 bits', expression.start);
    }
    count(subqueryClauses(expression));
    for (const child of children(expression)) visit(child, depth + 1);
  };
  const clauses = query.branches.flat();
  count(clauses);
  for (const expression of clauses.flatMap(clauseExpressions)) visit(expression, 0);
}
