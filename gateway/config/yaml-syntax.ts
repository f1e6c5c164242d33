// The yaml library's `parseDocument`, taken a step at a time so that no text can exhaust the heap or the stack.
// The library first builds a tree of tokens, some 100 times the size of a dense text, and then a document from that.
import { CST, type Document, Lexer, type LineCounter, Parser } from 'yaml';
import { formatCount } from '../engine/limits.js';
import { MAX_PROBLEMS } from './problem.js';
import { hasRoomFor, noRoom, TooMuchError } from './room.js';
import { compose } from './yaml-compose.js';

export const MAX_DEPTH = 200;
const LOOK_EVERY_BYTES = 256 * 1024;

/** About what a token adds to the document, which must have its room beforehand. */
const DOCUMENT_BYTES: Partial<Record<CST.TokenType, number>> = {
  scalar: 150,
  'single-quoted-scalar': 150,
  'double-quoted-scalar': 150,
  alias: 450,
  comment: 60,
  'flow-map-start': 250,
  'flow-seq-start': 350,
  'seq-item-ind': 220,
  'map-value-ind': 220,
  'explicit-key-ind': 350,
};
/** A long scalar is put together from its characters or its lines, and each piece is an object for a while. */
const LONG_SCALAR = 40;
const PIECE_BYTES = 32;
/** At a closing `]` the parser deletes a key from each item, which turns it into a hash table. */
const CLOSING_BYTES = 450;

/**
 * Yields wherever it may be paused. Mistakes are left in the document's `errors`, but keys are not checked for repeats.
 * Throws a TooMuchError.
 */
export function* parseYaml(text: string, lines: LineCounter): Generator<void, Document> {
  return yield* compose(yield* tokensOf(text, lines), text.length);
}

function* tokensOf(text: string, lines: LineCounter): Generator<void, CST.Token[]> {
  const tokens: CST.Token[] = [];
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  const shrink = (): void => parser.stack.forEach(trim);
  let [documentBytes, unseenBytes, strays, documents] = [0, 0, 0, 0];
  for (const lexeme of new Lexer().lex(text)) {
    const type = CST.tokenType(lexeme);
    const bytes = ((type && DOCUMENT_BYTES[type]) ?? 0) + piecesOf(lexeme, type) * PIECE_BYTES;
    documentBytes += bytes;
    unseenBytes += bytes + 100;
    if (unseenBytes > LOOK_EVERY_BYTES) {
      unseenBytes = 0;
      yield;
      if (!hasRoomFor(documentBytes + openItems(parser) * CLOSING_BYTES, shrink)) throw tooLarge(text, parser.offset);
    }
    for (const token of parser.next(lexeme)) {
      tokens.push(token);
      if (token.type === 'error' && ++strays >= MAX_PROBLEMS) return tokens;
      // A second document is a mistake, and so is all that follows it.
      if (token.type === 'document' && ++documents > 1) return tokens;
    }
    if (parser.stack.length > MAX_DEPTH)
      throw new TooMuchError(`lists and keys are nested more than ${MAX_DEPTH} deep here`, parser.offset);
  }
  return [...tokens, ...parser.end()];
}

function openItems({ stack }: Parser): number {
  const lengthOf = (token: CST.Token): number =>
    token.type === 'flow-collection' && token.start.source === '[' ? token.items.length : 0;
  return stack.reduce((count, token) => count + lengthOf(token), 0);
}

function piecesOf(lexeme: string, type: CST.TokenType | null): number {
  if (lexeme.length < LONG_SCALAR) return 0;
  if (type === 'double-quoted-scalar') return lexeme.length;
  let lineCount = 0;
  for (let at = lexeme.indexOf('\n'); at >= 0; at = lexeme.indexOf('\n', at + 1)) lineCount++;
  return lineCount * 4;
}

/** An array that has been pushed to has room for 17 items, and most of a token's hold one or two. */
function trim(token: CST.Token | null | undefined): void {
  if (!token) return;
  if ('end' in token && token.end) token.end = token.end.slice();
  if (!CST.isCollection(token)) return;
  token.items = token.items.slice();
  for (const item of token.items) {
    item.start = item.start.slice();
    if (item.sep) item.sep = item.sep.slice();
    trim(item.key);
    trim(item.value);
  }
}

function tooLarge(text: string, offset: number): TooMuchError {
  const [fits, all] = [offset, text.length].map((length) => formatCount(Math.floor(length / 1024)));
  return new TooMuchError(noRoom(`about ${fits} of its ${all} KB would fit, which is up to here`), offset);
}
