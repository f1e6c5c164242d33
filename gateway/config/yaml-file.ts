// A YAML file as values that still know their places, and the problems found in it.
import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  type Scalar,
  visit,
  type YAMLError,
} from 'yaml';
import { messageOf } from '../../drivers/sdk/index.js';
import { describeLookalike, misplacedLookalike } from './lookalikes.js';
import { ConfigError, type Place, type Problem } from './problem.js';
import { readTextFile } from './text-file.js';

export type Path = readonly PropertyKey[];

const YAML_HINTS: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'this line is indented with a tab: use spaces',
  DUPLICATE_KEY: 'this key is given twice',
  MULTIPLE_DOCS: 'a second YAML document starts here: remove the ---',
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation here, and put a value that has ": " in it in quotes',
  NON_STRING_KEY: 'a value that starts with { or [ must be in quotes',
};

export class YamlFile {
  readonly name: string;
  readonly text: string;
  readonly document: Document;
  readonly #lines = new LineCounter();
  readonly #problems = new Map<string, Problem>();

  /** Throws a ConfigError if it cannot be read, or is not YAML. */
  constructor(name: string) {
    this.name = name;
    try {
      this.text = readTextFile(name);
    } catch (error) {
      throw new ConfigError([{ file: name, line: 1, column: 1, severity: 'error', message: messageOf(error) }]);
    }
    this.document = parseDocument(this.text, {
      lineCounter: this.#lines,
      prettyErrors: false,
      stringKeys: true,
      merge: true,
    });
    this.#checkSyntax();
    this.throwIfWrong();
  }

  /** In the file's order, each once. */
  get problems(): Problem[] {
    const rank = ({ file }: Problem): number => Number(file !== this.name);
    return [...this.#problems.values()].sort((a, b) => rank(a) - rank(b) || a.line - b.line || a.column - b.column);
  }

  add(place: Place, message: string, severity: Problem['severity'] = 'error'): void {
    const problem = { ...place, severity, message };
    this.#problems.set(JSON.stringify(problem), problem);
  }

  throwIfWrong(): void {
    if (this.problems.some(({ severity }) => severity === 'error')) throw new ConfigError(this.problems);
  }

  placeAt(offset: number): Place {
    const { line, col } = this.#lines.linePos(offset);
    return { file: this.name, line: Math.max(line, 1), column: col };
  }

  /** Where a path's scalar is. For a collection, or a path that is not all there, the nearest key or item. */
  placeOf(path: Path, part: 'key' | 'value' = 'value'): Place {
    const { node, key, isExact } = this.#follow(path);
    const shown = isExact && part === 'value' && isScalar(node) && node.source !== '' ? node : (key ?? node);
    return this.placeAt(shown?.range?.[0] ?? 0);
  }

  scalarAt(path: Path): Scalar | undefined {
    const { node, isExact } = this.#follow(path);
    return isExact && isScalar(node) ? node : undefined;
  }

  /** Where the character at `offset` of a path's text is, through any indentation, folding and escapes. */
  placeWithin(path: Path, offset: number): Place {
    const scalar = this.scalarAt(path);
    if (!scalar?.range) return this.placeOf(path);
    const [start, end] = scalar.range;
    const value = String(scalar.value);
    const isBlock = scalar.type === 'BLOCK_LITERAL' || scalar.type === 'BLOCK_FOLDED';
    let at = isBlock ? this.text.indexOf('\n', start) : start;
    let last = start;
    // Blanks are all that YAML adds or drops, so the other characters are paired off in order.
    const source =
      scalar.type === 'QUOTE_DOUBLE' ? this.text.slice(0, end).replace(/\\[nrt]/g, '  ') : this.text.slice(0, end);
    for (let index = 0; index < value.length; index++) {
      if (' \t\r\n'.includes(value.charAt(index))) continue;
      const found = source.indexOf(value.charAt(index), at);
      if (found < 0) break;
      if (index >= offset) return this.placeAt(found);
      at = last = found + 1;
    }
    return this.placeAt(last);
  }

  #follow(path: Path): { node: Node | undefined; key: Node | undefined; isExact: boolean } {
    let node = (this.document.contents ?? undefined) as Node | undefined;
    let key: Node | undefined;
    for (const step of path) {
      const child = this.#child(node, step);
      if (!child) return { node, key, isExact: false };
      ({ node, key } = child);
    }
    return { node: this.#resolve(node), key, isExact: true };
  }

  #child(parent: unknown, step: PropertyKey): { node: Node | undefined; key: Node | undefined } | undefined {
    const node = this.#resolve(parent);
    if (isSeq<Node>(node)) return node.items[Number(step)] && { node: node.items[Number(step)], key: undefined };
    if (!isMap<Scalar, Node>(node)) return undefined;
    const pair = node.items.find(({ key }) => key.value === String(step));
    if (pair) return { node: pair.value ?? undefined, key: pair.key };
    const merged = node.items.find(({ key }) => key.source === '<<')?.value;
    return merged ? this.#child(merged, step) : undefined;
  }

  #resolve(node: unknown): Node | undefined {
    return isAlias(node) ? node.resolve(this.document) : (node as Node | undefined);
  }

  #checkSyntax(): void {
    if (this.text.startsWith('{\\rtf'))
      this.add(this.placeAt(0), 'this is rich text: in TextEdit choose Format, Make Plain Text, and save it again');
    visit(this.document, {
      Alias: (_, alias) => {
        if (!alias.resolve(this.document))
          this.add(this.placeAt(alias.range?.[0] ?? 0), 'a value that starts with * must be in quotes');
      },
      Scalar: (_, { type, range }) => {
        if (type !== 'PLAIN' || !range) return;
        const index = misplacedLookalike(this.text.slice(range[0], range[1]));
        if (index === undefined) return;
        this.add(this.placeAt(range[0] + index), `this is ${describeLookalike(this.text.charAt(range[0] + index))}`);
      },
    });
    // One slip throws a YAML parser off for the rest of the line, and a lookalike for the rest of the file.
    if (this.#problems.size > 0) return;
    const lines = new Set<number>();
    for (const { code, message, pos } of [...this.document.errors, ...this.document.warnings]) {
      const place = this.placeAt(pos[0]);
      if (lines.has(place.line)) continue;
      lines.add(place.line);
      this.add(place, this.#explain(code, message, pos[0]));
    }
  }

  /** The parser's own words may quote the text, and that may be a password. */
  #explain(code: YAMLError['code'], message: string, offset: number): string {
    if (this.text.startsWith('${', offset - 1))
      return 'within { } or [ ], a value that reads a variable must be in quotes';
    if (code === 'TAG_RESOLVE_FAILED') return 'a value that starts with ! must be in quotes';
    return YAML_HINTS[code] ?? `this is not valid YAML: ${message.replace(/: .*/s, '')}`;
  }
}
