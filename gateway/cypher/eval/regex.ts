// `=~` runs on RE2, whose time is linear in the text, so no pattern can stall the gateway. It loads on first use.
import { createRequire } from 'node:module';
import type { RE2JS } from 're2js';
import { EvaluationError } from '../errors.js';
import { CHARACTERS_PER_ITEM, LIMITS } from '../limits.js';
import type { Budget } from '../values/size.js';

let library: typeof import('re2js') | undefined;

export function compileRegex(pattern: string): RE2JS {
  if (pattern.length > LIMITS.regexCharacters) {
    throw new EvaluationError(`a regular expression may have at most ${LIMITS.regexCharacters} characters`);
  }
  library ??= createRequire(import.meta.url)('re2js') as typeof import('re2js');
  try {
    return library.RE2JS.compile(pattern);
  } catch (error) {
    if (!(error instanceof library.RE2JSException)) throw error;
    throw new EvaluationError(error.message.replace('error parsing regexp', 'bad regular expression'));
  }
}

/** Tests whole strings, and keeps the last pattern compiled, since one `=~` nearly always has one pattern. */
export function regexTester(): (text: string, pattern: string, budget: Budget) => boolean {
  let regex: RE2JS | undefined;
  return (text, pattern, budget) => {
    if (regex?.pattern() !== pattern) {
      regex = compileRegex(pattern);
      budget.charge(regex.programSize() * CHARACTERS_PER_ITEM);
    }
    budget.charge(Math.ceil((text.length * regex.programSize()) / CHARACTERS_PER_ITEM));
    return regex.matches(text);
  };
}
