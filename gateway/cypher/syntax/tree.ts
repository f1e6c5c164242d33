// Walks and rebuilds syntax trees. `mapChildren` alone knows where each kind of node keeps its sub-expressions.
import type { Clause, Entry, Expression, Match, Name, Pattern } from './ast.js';

type Rewrite = (child: Expression) => Expression;

/** For a variable that the parser adds. No query can spell it, and `*` leaves it out. */
export const hiddenName = (serial: number): string => `\0${serial}`;
export const isHidden = (name: string): boolean => name.startsWith('\0');

const mapEntries = (entries: Entry[], f: Rewrite): Entry[] =>
  entries.map(({ key, value }) => ({ key, value: f(value) }));

export function mapProperties(pattern: Pattern, f: Rewrite): Pattern {
  const element = <E extends { properties: Entry[] }>(e: E): E => ({ ...e, properties: mapEntries(e.properties, f) });
  return { ...pattern, nodes: pattern.nodes.map(element), relationships: pattern.relationships.map(element) };
}

function mapMatch(match: Match, f: Rewrite): Match {
  return {
    ...match,
    patterns: match.patterns.map((pattern) => mapProperties(pattern, f)),
    where: match.where && f(match.where),
  };
}

function mapClause(clause: Clause, f: Rewrite): Clause {
  if (clause.kind === 'match') return mapMatch(clause, f);
  if (clause.kind === 'unwind') return { ...clause, list: f(clause.list) };
  return {
    ...clause,
    items: clause.items.map((item) => ({ ...item, expression: f(item.expression) })),
    orderBy: clause.orderBy.map((key) => ({ ...key, expression: f(key.expression) })),
    skip: clause.skip && f(clause.skip),
    limit: clause.limit && f(clause.limit),
    where: clause.where && f(clause.where),
  };
}

/** A copy with each direct sub-expression, also those in a subquery's clauses, replaced by what `f` gives. */
export function mapChildren(e: Expression, f: Rewrite): Expression {
  const each = (expressions: Expression[]): Expression[] => expressions.map((child) => f(child));
  switch (e.kind) {
    case 'literal':
    case 'parameter':
    case 'variable':
      return e;
    case 'list':
      return { ...e, items: each(e.items) };
    case 'map':
      return { ...e, entries: mapEntries(e.entries, f) };
    case 'mapProjection':
      return { ...e, subject: f(e.subject), entries: mapEntries(e.entries, f) };
    case 'property':
    case 'hasLabels':
      return { ...e, subject: f(e.subject) };
    case 'index':
      return { ...e, subject: f(e.subject), index: f(e.index) };
    case 'slice':
      return { ...e, subject: f(e.subject), from: e.from && f(e.from), to: e.to && f(e.to) };
    case 'unary':
      return { ...e, operand: f(e.operand) };
    case 'binary':
      return { ...e, left: f(e.left), right: f(e.right) };
    case 'chain':
      return { ...e, operands: each(e.operands) };
    case 'case':
      return {
        ...e,
        subject: e.subject && f(e.subject),
        branches: e.branches.map(({ when, result }) => ({ when: f(when), result: f(result) })),
        otherwise: e.otherwise && f(e.otherwise),
      };
    case 'call':
      return { ...e, args: each(e.args) };
    case 'comprehension':
      return { ...e, list: f(e.list), where: e.where && f(e.where), result: e.result && f(e.result) };
    case 'quantifier':
      return { ...e, list: f(e.list), where: f(e.where) };
    case 'reduce':
      return { ...e, initial: f(e.initial), list: f(e.list), step: f(e.step) };
    case 'patternComprehension':
      return { ...e, match: mapMatch(e.match, f), result: f(e.result) };
    case 'exists': {
      const branches = e.query.branches.map((clauses) => clauses.map((clause) => mapClause(clause, f)));
      return { ...e, query: { ...e.query, branches } };
    }
  }
}

function visited<T>(parent: T, map: (parent: T, f: Rewrite) => T): Expression[] {
  const found: Expression[] = [];
  map(parent, (child) => {
    found.push(child);
    return child;
  });
  return found;
}

export const children = (expression: Expression): Expression[] => visited(expression, mapChildren);
export const clauseExpressions = (clause: Clause): Expression[] => visited(clause, mapClause);

/** The expression and all below it, each before its children. */
export function descendants(expression: Expression): Expression[] {
  const found: Expression[] = [];
  const visit = (e: Expression): void => {
    found.push(e);
    children(e).forEach(visit);
  };
  visit(expression);
  return found;
}

export function subqueryClauses(e: Expression): Clause[] {
  return e.kind === 'exists' ? e.query.branches.flat() : e.kind === 'patternComprehension' ? [e.match] : [];
}

export function patternVariables({ variable, nodes, relationships }: Pattern): Name[] {
  return [variable, ...[...nodes, ...relationships].map((element) => element.variable)].filter(
    (name) => name !== undefined,
  );
}

/** The variables that `e` declares for one of its children. */
export function loopVariables(e: Expression, child: Expression): string[] {
  if (e.kind === 'reduce') return child === e.step ? [e.accumulator.name, e.variable.name] : [];
  return (e.kind === 'comprehension' || e.kind === 'quantifier') && child !== e.list ? [e.variable.name] : [];
}

function variablesOf(e: Expression, ofSubquery: (e: Expression) => Iterable<string> | undefined): Set<string> {
  const names = new Set<string>();
  const visit = (part: Expression, bound: string[]): void => {
    const own = part.kind === 'variable' ? [part.name] : ofSubquery(part);
    if (!own) for (const child of children(part)) visit(child, [...bound, ...loopVariables(part, child)]);
    else for (const name of own) if (!bound.includes(name)) names.add(name);
  };
  visit(e, []);
  return names;
}

/** The variables that a checked expression reads from its row. */
export function freeVariables(expression: Expression): Set<string> {
  return variablesOf(expression, (e) => ('imports' in e ? e.imports : undefined));
}

/** The variables that an unchecked subquery names. Those that are in scope around it are its imports. */
export function mentionedVariables(subquery: Expression): string[] {
  const patterns = subqueryClauses(subquery).flatMap((clause) => (clause.kind === 'match' ? clause.patterns : []));
  return [
    ...patterns.flatMap(patternVariables).map(({ name }) => name),
    ...children(subquery).flatMap((child) => [
      ...variablesOf(child, (e) => ('imports' in e ? mentionedVariables(e) : undefined)),
    ]),
  ];
}
