// Turns the place where the grammar got stuck, and all that could have stood there, into one cause in plain words.
import { suggestion } from '../suggest.js';

/** What people write by habit or paste by accident, each tried on the text from where the grammar got stuck. */
const KNOWN_MISTAKES: [RegExp, (found: string) => string][] = [
  [
    /^(create|merge|set|delete|detach|remove|foreach|drop|insert)\b/i,
    (word) => `${word.toUpperCase()} is refused: a query can only read the graph`,
  ],
  [/^(call|yield|load\s+csv|use|show|explain|profile)\b/i, (word) => `${word.toUpperCase()} is not supported`],
  [
    /^(shortestPath|allShortestPaths)\b/i,
    (word) => `${word} is not supported: match a path of variable length, and order by its length`,
  ],
  [/^[\u2018-\u201f«»‹›′″´]/, (mark) => `${named(mark)} is a typographic quote: use ' or " instead`],
  [/^[\u2010-\u2015\u2212\ufe58\ufe63\uff0d]/, (mark) => `${named(mark)} is a typographic dash: use - instead`],
  [/^[≤≥≠]/, (mark) => `${named(mark)} is not an operator: use <=, >= or <>`],
  [/^==/, () => 'equality is written with a single ='],
  [/^(=>|=<)/, (mark) => `${mark} is written ${mark[1]}=`],
  [/^(&&|\|\||!(?!=))/, (mark) => `${mark} is not an operator: use AND, OR and NOT`],
  [/^#/, () => 'unexpected #: a comment begins with //'],
  [
    /^(group\s+by|having)\b/i,
    () => 'rows are grouped by the columns that are not aggregates: use WITH, and WHERE after it',
  ],
  [/^not\s+in\b/i, () => 'NOT IN is written NOT x IN list'],
  [/^between\b/i, () => 'BETWEEN is written low <= x <= high'],
  [/^`[^`]*$/, () => 'this name has no closing `'],
];

const WORD_OPERATORS = ['AND', 'OR', 'XOR', 'IN', 'IS', 'CONTAINS', 'STARTS', 'ENDS'];

function named(character: string): string {
  const code = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
  return /\p{C}/u.test(character) ? `the character ${code}` : `${character} (${code})`;
}

function found(rest: string): string {
  if (/^['"]/.test(rest)) return 'a string';
  const [token] = /^[\p{L}\p{N}_]{1,40}|^./su.exec(rest) ?? [];
  if (token === undefined) return 'the end of the query';
  return /^[\p{L}\p{N} -~]/u.test(token) ? `"${token}"` : named(token);
}

function wanted(expected: readonly string[]): string {
  if (expected.includes('an expression')) return 'an expression';
  if (expected.includes('RETURN')) {
    return expected.includes('}') ? 'a clause or "}"' : 'a clause such as MATCH, WITH or RETURN';
  }
  // Where a list may go on or end, its other continuations would only distract.
  const noise = ['space', 'an operator', '$', 'UNION', ';', ...(expected.includes(',') ? ['WHERE', '|'] : [])];
  const choices = expected
    .filter((choice) => !noise.includes(choice))
    .map((choice) => (/^\w/.test(choice) ? choice : `"${choice}"`));
  if (expected.includes(';') || choices.length === 0) choices.push('the end of the query');
  return choices.length > 1 ? `${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}` : choices.join();
}

/** For a word that is Cypher, but not at this place. */
function misplaced(rest: string, expected: readonly string[]): string | undefined {
  const betweenClauses = expected.includes('UNION');
  if (betweenClauses && /^where\b/i.test(rest)) return 'a WHERE belongs to a MATCH or a WITH, and each has only one';
  if (betweenClauses && /^skip\b/i.test(rest)) return 'SKIP belongs to a WITH or a RETURN, before its LIMIT';
  if (betweenClauses && /^(match|optional|unwind|with|return)\b/i.test(rest))
    return 'RETURN must be the last clause: use WITH to go on';
  if (/^(starts|ends)\b/i.test(rest) && expected.includes('an operator')) return 'STARTS and ENDS are followed by WITH';
  if (/^not\b/i.test(rest) && expected.includes('an expression'))
    return 'after this operator, NOT needs brackets: (NOT x)';
  const afterLabel = expected.includes('|') && expected.includes('{');
  return afterLabel && /^-\p{L}/u.test(rest) ? 'a name with a hyphen goes in backticks, as in `Walk-in`' : undefined;
}

export function explain(rest: string, expected: readonly string[]): string {
  for (const [pattern, cause] of KNOWN_MISTAKES) {
    const [mistake] = pattern.exec(rest) ?? [];
    if (mistake) return cause(mistake);
  }
  const keywords = expected.filter((choice) => /^[A-Z]+$/.test(choice));
  if (expected.includes('an operator')) keywords.push(...WORD_OPERATORS);
  const [word = ''] = /^[a-z]{3,}/i.exec(rest) ?? [];
  const hint = word && !expected.includes('an expression') ? suggestion(word, keywords) : '';
  return misplaced(rest, expected) ?? `expected ${wanted([...new Set(expected)])}, but found ${found(rest)}${hint}`;
}
