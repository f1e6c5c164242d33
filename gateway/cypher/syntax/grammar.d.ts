// The module that the build generates from grammar.peggy.
import type { Query } from './ast.js';

export interface Options {
  maxNesting: number;
  refuse(cause: string, offset: number): never;
  number(token: string, offset: number): number | bigint;
  escape(token: string, offset: number): string;
  columnName(typed: string): string;
  hiddenName(serial: number): string;
}

declare class GrammarError extends Error {
  expected: { text?: string; description?: string }[];
  location: { start: { offset: number } };
}

export { GrammarError as SyntaxError };
export function parse(text: string, options: Options): Query;
