/** All are far above real use. They keep one query from taking the stack, the memory or the time of the others. */
export const LIMITS = {
  queryCharacters: 65_536,
  /** Brackets and CASEs inside one another. */
  nesting: 64,
  /** Operators applied to one another's results, as in a chain of ORs. */
  expressionDepth: 500,
  /** Clauses and pattern nodes together, each of which the engine makes into an operator. */
  queryParts: 500,
  /** Of one WITH or RETURN. */
  columns: 500,
  /** Lists and maps inside one another. */
  valueDepth: 100,
  /** All that a list or map holds, at any depth. */
  valueItems: 2_000_000,
  stringCharacters: 2_000_000,
  regexCharacters: 1000,
} as const;

/** Text is this much cheaper than list items to hold and to go through. */
export const CHARACTERS_PER_ITEM = 16;
