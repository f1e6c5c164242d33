// Prints an expression as Cypher, the same however it was spaced, bracketed or commented. Stored marks are found by
// this text, so a change to it restarts running waits.
import { textOf } from '../values/convert.js';
import type { Clause, Entry, Expression, Match, Name, NodePattern, Pattern, RelationshipPattern } from './ast.js';

const identifier = (name: string): string =>
  /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? name : `\`${name.replaceAll('`', '``')}\``;
const named = (name: Name | undefined): string => (name ? identifier(name.name) : '');
const labels = (names: Name[]): string => names.map((label) => `:${named(label)}`).join('');
const list = (expressions: Expression[]): string => expressions.map(print).join(', ');
const entries = (pairs: Entry[]): string[] => pairs.map(({ key, value }) => `${named(key)}: ${print(value)}`);
const optional = (prefix: string, e: Expression | undefined): string => (e ? prefix + print(e) : '');

function operand(e: Expression): string {
  const compound = ['unary', 'binary', 'chain', 'hasLabels'].includes(e.kind);
  return compound ? `(${print(e)})` : print(e);
}

/** Before `.`, `[` or `:`, which bind more tightly than a number's sign. */
const subject = (e: Expression): string => (e.kind === 'literal' ? `(${print(e)})` : operand(e));

export function print(e: Expression): string {
  switch (e.kind) {
    case 'literal':
      if (typeof e.value !== 'string') return textOf(e.value) ?? 'null';
      return `'${JSON.stringify(e.value).slice(1, -1).replaceAll("'", "\\'")}'`;
    case 'parameter':
      return `$${identifier(e.name)}`;
    case 'variable':
      return identifier(e.name);
    case 'list':
      // Without its brackets, a lone `x IN list` would be a comprehension.
      return `[${e.items.map(operand).join(', ')}]`;
    case 'map':
      return `{${entries(e.entries).join(', ')}}`;
    case 'mapProjection':
      return `${subject(e.subject)} {${[...(e.all ? ['.*'] : []), ...entries(e.entries)].join(', ')}}`;
    case 'property':
      return `${subject(e.subject)}.${named(e.key)}`;
    case 'index':
      return `${subject(e.subject)}[${print(e.index)}]`;
    case 'slice':
      return `${subject(e.subject)}[${optional('', e.from)}..${optional('', e.to)}]`;
    case 'hasLabels':
      return subject(e.subject) + labels(e.labels);
    case 'unary':
      if (e.operator.startsWith('IS')) return `${operand(e.operand)} ${e.operator}`;
      return `${e.operator === 'NOT' ? 'NOT ' : e.operator}${operand(e.operand)}`;
    case 'binary':
      return `${operand(e.left)} ${e.operator} ${operand(e.right)}`;
    case 'chain':
      return e.operands
        .map((part, i) => (i === 0 ? operand(part) : `${e.operators[i - 1]} ${operand(part)}`))
        .join(' ');
    case 'case': {
      const branches = e.branches.map(({ when, result }) => ` WHEN ${print(when)} THEN ${print(result)}`).join('');
      return `CASE${optional(' ', e.subject)}${branches}${optional(' ELSE ', e.otherwise)} END`;
    }
    case 'call':
      return `${e.name}(${e.distinct ? 'DISTINCT ' : ''}${list(e.args) || (e.name === 'count' ? '*' : '')})`;
    case 'comprehension':
      return `[${named(e.variable)} IN ${operand(e.list)}${optional(' WHERE ', e.where)}${optional(' | ', e.result)}]`;
    case 'quantifier':
      return `${e.quantifier}(${named(e.variable)} IN ${print(e.list)} WHERE ${print(e.where)})`;
    case 'reduce':
      return `reduce(${named(e.accumulator)} = ${print(e.initial)}, ${named(e.variable)} IN ${print(e.list)} | ${print(e.step)})`;
    case 'patternComprehension':
      return `[${printMatch(e.match)} | ${print(e.result)}]`;
    case 'exists':
      return `EXISTS { ${e.query.branches.map((clauses) => clauses.map(printClause).join(' ')).join(e.query.all ? ' UNION ALL ' : ' UNION ')} }`;
  }
}

function printClause(clause: Clause): string {
  if (clause.kind === 'match') return `${clause.optional ? 'OPTIONAL ' : ''}MATCH ${printMatch(clause)}`;
  if (clause.kind === 'unwind') return `UNWIND ${print(clause.list)} AS ${named(clause.variable)}`;
  const items = clause.items.map(({ expression, name }) => `${print(expression)} AS ${identifier(name)}`);
  const keys = clause.orderBy.map(({ expression, descending }) => print(expression) + (descending ? ' DESC' : ''));
  return [
    clause.kind.toUpperCase(),
    clause.distinct ? ' DISTINCT ' : ' ',
    [...(clause.star ? ['*'] : []), ...items].join(', '),
    keys.length > 0 ? ` ORDER BY ${keys.join(', ')}` : '',
    optional(' SKIP ', clause.skip),
    optional(' LIMIT ', clause.limit),
    optional(' WHERE ', clause.where),
  ].join('');
}

function printMatch({ patterns, where }: Match): string {
  return patterns.map(printPattern).join(', ') + optional(' WHERE ', where);
}

/** A whole pattern, such as `p = (f:Freezer)-[:IN]->(r)`. */
export function printPattern({ variable, nodes, relationships }: Pattern): string {
  const steps = nodes.map((node, i) => printNode(node) + (relationships[i] ? printRelationship(relationships[i]) : ''));
  return (variable ? `${named(variable)} = ` : '') + steps.join('');
}

const properties = (pairs: Entry[]): string => (pairs.length > 0 ? ` {${entries(pairs).join(', ')}}` : '');

function printNode(node: NodePattern): string {
  return `(${named(node.variable)}${labels(node.labels)}${properties(node.properties)})`;
}

function printRelationship({ variable, types, length, direction, properties: pairs }: RelationshipPattern): string {
  const hops = length ? `*${length.min}..${Number.isFinite(length.max) ? length.max : ''}` : '';
  const detail = `${named(variable)}${types.length > 0 ? ':' : ''}${types.map(named).join('|')}${hops}${properties(pairs)}`;
  return `${direction === 'in' ? '<' : ''}-[${detail}]-${direction === 'out' ? '>' : ''}`;
}
