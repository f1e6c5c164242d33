// Read-only openCypher, giving the tree of ast.ts.
//
// No rule reads an expression twice, so the time is linear without a cache. Where two forms begin alike, they either
// share the rule for that beginning, or a look-ahead that only skips brackets settles the form for good.
// All recursion passes through Expression or Brackets, which count their depth.
// A rule ends at its last token, so that spans hold no trailing space.

{{
  const binary = (left, operator, right) => ({ kind: 'binary', operator, left, right, start: left.start, end: right.end });
  const leftToRight = (head, tail) => tail.reduce((left, [operator, right]) => binary(left, operator, right), head);
  const variable = (name) => ({ kind: 'variable', ...name });

  /** A sign is part of a number, or the lowest Integer could not be written. */
  function prefixed(operand, { operator, start }) {
    const negative = operator === '-' && operand.kind === 'literal' && ['bigint', 'number'].includes(typeof operand.value);
    return negative ? { ...operand, value: -operand.value, start } : { kind: 'unary', operator, operand, start, end: operand.end };
  }
}}

{
  const { maxNesting, hiddenName } = options;
  let depth = 0;
  let hiddenNames = 0;

  const at = (fields) => ({ ...fields, start: range().start, end: range().end });
  const refuse = (cause, start = range().start) => options.refuse(cause, start);
  const enter = () => ++depth <= maxNesting || refuse(`brackets may be nested at most ${maxNesting} deep`);
  const leave = (result) => depth-- > 0 && result !== null;

  /** Conditions written inside a pattern join the WHERE. */
  function match(patterns, where, optional = false) {
    const conditions = [];
    const plain = ({ conditions: own, ...element }) => (conditions.push(...own), element);
    patterns = patterns.map((p) => ({ ...p, nodes: p.nodes.map(plain), relationships: p.relationships.map(plain) }));
    if (where) conditions.push(where);
    where = conditions.length > 0 ? conditions.reduce((left, right) => binary(left, 'AND', right)) : undefined;
    return at({ kind: 'match', optional, patterns, where });
  }

  const exists = (query, bare) => at({ kind: 'exists', query, bare, imports: [] });
  const queryOf = (clause) => at({ branches: [[clause]], all: false });
}

Statement = _ @Query _ (";" _)?

Query = first:Branch rest:(_ @Union _ @Branch)* {
  const mixed = rest.find(([union]) => union.all !== rest[0][0].all);
  if (mixed) refuse('UNION and UNION ALL cannot be mixed', mixed[0].start);
  return at({ branches: [first, ...rest.map(([, branch]) => branch)], all: rest[0]?.[0].all ?? false });
}
Union = UNION all:(_ ALL)? { return at({ all: all !== null }); }
Branch = clauses:(Match / Unwind / With)|.., _| last:(_ @Return)? &{ return last || clauses.length > 0; } {
  return last ? [...clauses, last] : clauses;
}

// Clauses

Match = optional:(OPTIONAL _)? MATCH _ patterns:Patterns where:Where? { return match(patterns, where, optional !== null); }
Unwind = UNWIND _ list:Expression _ AS _ variable:Variable { return at({ kind: 'unwind', list, variable }); }
With = WITH _ body:Projection where:Where? { return at({ kind: 'with', ...body, where: where ?? undefined }); }
Return = RETURN _ body:Projection { return at({ kind: 'return', ...body }); }
Where = _ WHERE _ @Expression

Projection
  = distinct:(DISTINCT _)? columns:Columns
    orderBy:(_ ORDER _ BY _ @SortKey|1.., Comma|)? skip:(_ SKIP _ @Expression)? limit:(_ LIMIT _ @Expression)? {
      return { distinct: distinct !== null, ...columns, orderBy: orderBy ?? [], skip: skip ?? undefined, limit: limit ?? undefined };
    }
Columns
  = "*" items:(Comma @Item)* { return { star: true, items }; }
  / items:Item|1.., Comma| { return { star: false, items }; }
Item = item:Unaliased alias:(_ AS _ @Name)? { return at({ ...item, name: alias?.name ?? item.name, aliased: alias !== null }); }
Unaliased = expression:Expression {
  return { expression, name: expression.kind === 'variable' ? expression.name : options.columnName(text()) };
}
SortKey = expression:Expression descending:(_ @(DESC { return true; } / ASC { return false; }))? {
  return { expression, descending: descending ?? false };
}

// Patterns

Patterns = Pattern|1.., Comma|
Pattern = name:PathName? chain:Chain { return at({ variable: name ?? undefined, ...chain }); }
PathName = &(Variable _ "=") @Variable _ "=" _
Chain
  = first:NodePattern steps:(_ @RelationshipPattern _ @NodePattern)* {
      return { nodes: [first, ...steps.map(([, node]) => node)], relationships: steps.map(([relationship]) => relationship) };
    }
  / &("(" _ "(") "(" _ &{ return enter(); } @chain:Chain? &{ return leave(chain); } _ ")"

NodePattern = "(" _ name:(@Variable _)? choices:(":" _ @Alternatives _)* properties:Properties where:Where? _ ")" {
  const conditions = where ? [where] : [];
  for (const choice of choices.filter((labels) => labels.length > 1)) {
    name ??= at({ name: hiddenName(hiddenNames++) });
    const tests = choice.map((label) => at({ kind: 'hasLabels', subject: variable(name), labels: [label] }));
    conditions.push(tests.reduce((left, right) => binary(left, 'OR', right)));
  }
  const labels = choices.filter((choice) => choice.length === 1).flat();
  return at({ variable: name ?? undefined, labels, properties, conditions });
}

RelationshipPattern = left:(@"<" _)? "-" _ detail:(@Detail _)? "-" right:(_ @">")? {
  const direction = (left === null) === (right === null) ? 'both' : left ? 'in' : 'out';
  return at({ types: [], properties: [], conditions: [], ...detail, direction });
}
Detail = "[" _ name:(@Variable _)? types:(":" _ @Alternatives _)? length:(@Length _)? properties:Properties where:Where? _ "]" {
  if (length && where) refuse('a relationship of variable length cannot hold a WHERE: use all(r IN ... WHERE ...) after it', where.start);
  return { variable: name ?? undefined, types: types ?? [], length: length ?? undefined, properties, conditions: where ? [where] : [] };
}
Alternatives = Name|1.., _ "|" _ (":" _)?|
Length = "*" min:(_ @Count)? upTo:(_ ".." max:(_ @Count)? { return max ?? Infinity; })? {
  return { min: min ?? 1, max: upTo ?? min ?? Infinity };
}
Count "a number" = [0-9]+ { return Number(text()); }
Properties
  = Entries
  / Parameter { refuse('a parameter cannot stand for the properties in a pattern: write {key: $name}'); }
  / "" { return []; }

// Expressions, from the loosest operator to the tightest

Expression = &{ return enter(); } @e:Or? &{ return leave(e); }
Or = head:Xor tail:(_ @OR _ @Xor)* { return leftToRight(head, tail); }
Xor = head:And tail:(_ @XOR _ @And)* { return leftToRight(head, tail); }
And = head:Not tail:(_ @AND _ @Not)* { return leftToRight(head, tail); }
Not = nots:(@(NOT { return at({ operator: 'NOT' }); }) _)* operand:Comparison { return nots.reduceRight(prefixed, operand); }

Comparison = head:Predicate tail:(_ @Comparator _ @Predicate)* {
  if (tail.length < 2) return leftToRight(head, tail);
  return at({ kind: 'chain', operators: tail.map(([operator]) => operator), operands: [head, ...tail.map(([, right]) => right)] });
}
Predicate = head:Sum tail:(_ @(NullTest / @Test _ @Sum))* {
  return tail.reduce((left, test) => (Array.isArray(test) ? binary(left, ...test) : { ...test, operand: left, start: left.start }), head);
}
NullTest = IS _ not:(NOT _)? NULL { return at({ kind: 'unary', operator: not ? 'IS NOT NULL' : 'IS NULL' }); }
Sum = head:Product tail:(_ @Additive _ @Product)* { return leftToRight(head, tail); }
Product = head:Power tail:(_ @Multiplicative _ @Power)* { return leftToRight(head, tail); }
Power = head:Signed tail:(_ @Caret _ @Signed)* { return leftToRight(head, tail); }
Signed = signs:(@(Additive { return at({ operator: text() }); }) _)* operand:Postfix { return signs.reduceRight(prefixed, operand); }

Postfix = atom:Atom steps:(_ &[.[:] @Step)* {
  return steps.reduce((subject, step) => ({ ...step, subject, start: subject.start }), atom);
}
Step
  = !".." "." _ key:Name { return at({ kind: 'property', key }); }
  / labels:(":" _ @Name)|1.., _| { return at({ kind: 'hasLabels', labels }); }
  / "[" _ from:(@Expression _)? upTo:(".." _ to:(@Expression _)? { return { to: to ?? undefined }; })? &{ return from || upTo; } "]" {
      return at(upTo ? { kind: 'slice', from: from ?? undefined, ...upTo } : { kind: 'index', index: from });
    }

Atom = AtomAhead @(Literal / Parameter / Map / Bracketed / Parenthesized / Case / Exists / Quantifier / Reduce / Call / Named)
AtomAhead "an expression" = &([0-9'"$([{] / "." [0-9] / Variable / TRUE / FALSE / NULL / CASE / EXISTS)

Literal = value:(Number / String / TRUE { return true; } / FALSE { return false; } / NULL { return null; }) {
  return at({ kind: 'literal', value });
}
Parameter = "$" name:(Name / Count { return { name: text() }; }) { return at({ kind: 'parameter', name: name.name }); }

Map = entries:Entries { return at({ kind: 'map', entries }); }
Entries = "{" _ @Entry|.., Comma| _ "}"
Entry = key:Name _ ":" _ value:Expression { return { key, value }; }

Parenthesized
  = &ChainAhead chain:Chain { return exists(queryOf(match([at(chain)])), true); }
  / !ChainAhead "(" _ @Expression _ ")"

Bracketed
  = &ComprehensionAhead "[" _ match:(pattern:Pattern where:Where? { return match([pattern], where); }) _ "|" _ result:Expression _ "]" {
      return at({ kind: 'patternComprehension', match, result, imports: [] });
    }
  / !ComprehensionAhead "[" _ loops:(&(Variable _ IN) { return true; })? items:Expression|.., Comma| where:Where? result:(_ "|" _ @Expression)? _ "]" {
      // The head of a list comprehension has been read as the test `x IN list`.
      const [{ operator, left, right } = {}] = items;
      if (loops && items.length === 1 && operator === 'IN' && left.kind === 'variable') {
        const { kind, ...variable } = left;
        return at({ kind: 'comprehension', variable, list: right, where: where ?? undefined, result: result ?? undefined });
      }
      if (where || result) refuse('a list comprehension is written [x IN list WHERE condition | result]');
      return at({ kind: 'list', items });
    }

ComprehensionAhead = "[" _ PathName? ChainAhead
ChainAhead = NodeAhead Brackets _ ("<" _)? "-" _ (&"[" Brackets _)? "-" _ (">" _)? NodeAhead
NodeAhead = &("(" _ (Variable _)? ([:{$)] / WHERE))
Brackets = [([{] &{ return enter(); } (Space / String / Quoted / Brackets / [^()[\]{}])* &{ return leave(true); } [)\]}]

Case = CASE _ subject:(!WHEN @Expression _)? branches:(@When _)+ otherwise:(ELSE _ @Expression _)? END {
  return at({ kind: 'case', subject: subject ?? undefined, branches, otherwise: otherwise ?? undefined });
}
When = WHEN _ when:Expression _ THEN _ result:Expression { return { when, result }; }

Exists
  = EXISTS _ "{" _ query:(Query / patterns:Patterns where:Where? { return queryOf(match(patterns, where)); }) _ "}" {
      return exists(query, false);
    }
  / EXISTS _ "(" _ operand:Expression _ ")" {
      if (operand.kind === 'exists') return exists(operand.query, false);
      if (operand.kind !== 'property' && operand.kind !== 'index') refuse('exists() takes a property or a pattern', operand.start);
      return at({ kind: 'unary', operator: 'IS NOT NULL', operand });
    }

Quantifier = quantifier:QuantifierName _ "(" _ variable:Variable _ IN _ list:Expression where:Where _ ")" {
  return at({ kind: 'quantifier', quantifier, variable, list, where });
}
Reduce = REDUCE _ "(" _ accumulator:Variable _ "=" _ initial:Expression Comma variable:Variable _ IN _ list:Expression _ "|" _ step:Expression _ ")" {
  return at({ kind: 'reduce', accumulator, initial, variable, list, step });
}

Call
  = &(COUNT _ "(" _ "*") COUNT _ "(" _ "*" _ ")" { return at({ kind: 'call', name: 'count', distinct: false, args: [] }); }
  / &(FunctionName _ "(") name:FunctionName _ "(" _ distinct:(DISTINCT _)? args:Expression|.., Comma| _ ")" {
      if (name.toLowerCase() === 'count' && args.length === 0) refuse('count() needs an argument, or * to count rows');
      return at({ kind: 'call', name, distinct: distinct !== null, args });
    }
FunctionName = !((QuantifierName / REDUCE / EXISTS) _ "(") &Variable names:Name|1.., "."| { return names.map(({ name }) => name).join('.'); }

Named
  = &((COUNT / COLLECT) _ "{" _ ("(" / MATCH)) { refuse('COUNT { } and COLLECT { } are not openCypher: use a pattern comprehension, as in size([(a)-->(b) | b])'); }
  / name:Variable selectors:(_ &"{" "{" _ @Selector|.., Comma| _ "}")? {
      const subject = variable(name);
      if (selectors === null) return subject;
      const entries = selectors.filter((selector) => selector !== '*').map(({ key, value }) => ({
        key,
        value: value ?? { kind: 'property', subject, key, start: key.start, end: key.end },
      }));
      return at({ kind: 'mapProjection', subject, all: selectors.includes('*'), entries });
    }
Selector
  = "." _ @("*" / key:Name { return { key }; })
  / key:Name value:(_ ":" _ @Expression)? { return { key, value: value ?? variable(key) }; }

// Tokens

Number "an expression" = ([0-9]+ ("." [0-9]+)? / "." [0-9]+) ("e"i [+-]? [0-9]+)? Part* { return options.number(text(), range().start); }

String "an expression"
  = "'" characters:(Escape / $[^'\\]+)* "'" { return characters.join(''); }
  / '"' characters:(Escape / $[^"\\]+)* '"' { return characters.join(''); }
  / ['"] { refuse('this string has no closing quote'); }
Escape = "\\" ("u" Hex|4| / "U" Hex|8| / .) { return options.escape(text(), range().start); }
Hex = [0-9a-f]i

Variable "a variable" = !Reserved @Name
Name "a name" = name:($([\p{L}_] Part*) / Quoted) { return at({ name }); }
Quoted = parts:("`" @$[^`\0]* "`")+ { return parts.join('`'); }
Part = [\p{L}\p{M}\p{N}_]

// openCypher reserves more, but a word such as `limit` or `order` makes a natural variable and causes no doubt.
Reserved
  = MATCH / WHERE / RETURN / WITH / UNWIND / UNION / DISTINCT / AS / AND / OR / XOR / NOT
  / CASE / WHEN / THEN / ELSE / EXISTS / TRUE / FALSE / NULL

Comma = _ "," _
_ "space" = Space*
Space
  = [\p{White_Space}\u001c-\u001f\u00ad\u180e\u200b-\u200f\u2060\ufeff]
  / "//" [^\n\r]*
  / "/*" (!"*/" .)* "*/"
  / "/*" { refuse('this comment has no closing */'); }

Comparator "an operator" = "<=" / ">=" / "<>" / "!=" { return '<>'; } / "<" / ">" / @"=" ![=~<>]
Test "an operator"
  = "=~" / IN { return 'IN'; } / "contains"i !Part { return 'CONTAINS'; }
  / word:("starts"i / "ends"i) !Part _ WITH { return `${word.toUpperCase()} WITH`; }
Additive "an operator" = [+-]
Multiplicative "an operator" = [*/%]
Caret "an operator" = "^"
AND "an operator" = "and"i !Part { return 'AND'; }
OR "an operator" = "or"i !Part { return 'OR'; }
XOR "an operator" = "xor"i !Part { return 'XOR'; }
IS "an operator" = "is"i !Part
QuantifierName "an expression" = name:("all"i / "any"i / "none"i / "single"i) !Part { return name.toLowerCase(); }

ALL "ALL" = "all"i !Part
AS "AS" = "as"i !Part
BY "BY" = "by"i !Part
CASE "CASE" = "case"i !Part
COLLECT "COLLECT" = "collect"i !Part
COUNT "COUNT" = "count"i !Part
DISTINCT "DISTINCT" = "distinct"i !Part
ELSE "ELSE" = "else"i !Part
END "END" = "end"i !Part
EXISTS "EXISTS" = "exists"i !Part
FALSE "FALSE" = "false"i !Part
IN "IN" = "in"i !Part
LIMIT "LIMIT" = "limit"i !Part
MATCH "MATCH" = "match"i !Part
NOT "NOT" = "not"i !Part
NULL "NULL" = "null"i !Part
OPTIONAL "OPTIONAL" = "optional"i !Part
ORDER "ORDER" = "order"i !Part
REDUCE "REDUCE" = "reduce"i !Part
RETURN "RETURN" = "return"i !Part
SKIP "SKIP" = "skip"i !Part
THEN "THEN" = "then"i !Part
TRUE "TRUE" = "true"i !Part
UNION "UNION" = "union"i !Part
UNWIND "UNWIND" = "unwind"i !Part
WHEN "WHEN" = "when"i !Part
WHERE "WHERE" = "where"i !Part
WITH "WITH" = "with"i !Part
ASC "ASC" = "asc"i "ending"i? !Part
DESC "DESC" = "desc"i "ending"i? !Part
