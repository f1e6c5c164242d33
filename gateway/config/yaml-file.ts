// A YAML file as values that still know their places, and the problems found in it.
import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  type Pair,
  type Scalar,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import { messageOf } from '../../drivers/sdk/index.js';
import { inSlices } from '../runtime/async.js';
import { linkAliases } from './aliases.js';
import { describeLookalike, misplacedLookalike } from './lookalikes.js';
import { ConfigError, MAX_PROBLEMS, type Place, type Problem } from './problem.js';
import { TooMuchError } from './room.js';
import { readTextFile } from './text-file.js';
import { nodesOf } from './yaml-nodes.js';
import { parseYaml } from './yaml-syntax.js';

export type Path = readonly PropertyKey[];

const INDEXED_FROM_KEYS = 32;
const NODES_PER_STEP = 1000;

const YAML_HINTS: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'this line is indented with a tab: use spaces',
  MULTIPLE_DOCS: 'a second YAML document starts here: remove the ---',
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation here, and put a value that has ": " in it in quotes',
  NON_STRING_KEY: 'a value that starts with { or [ must be in quotes',
};

export class YamlFile {
  readonly name: string;
  readonly text: string;
  document!: Document;
  readonly #lines = new LineCounter();
  readonly #problems = new Map<string, Problem>();
  readonly #counts = { error: 0, warning: 0 };
  readonly #pairsByKey = new Map<YAMLMap, Map<unknown, Pair<Scalar, Node>>>();

  /**
   * Throws a ConfigError if it cannot be read, or is not YAML. `text` stands in for what the file holds now. Alarms go on
   * while it is parsed.
   */
  static async read(name: string, text?: string): Promise<YamlFile> {
    const file = new YamlFile(name, text);
    await inSlices(file.#parse(), () => {});
    return file;
  }

  /** For a command, which has nothing else to do meanwhile. */
  static readSync(name: string, text?: string): YamlFile {
    const file = new YamlFile(name, text);
    Array.from(file.#parse());
    return file;
  }

  private constructor(name: string, text?: string) {
    this.name = name;
    try {
      this.text = text ?? readTextFile(name);
    } catch (error) {
      throw this.refusal({ file: name, line: 1, column: 1 }, messageOf(error));
    }
  }

  *#parse(): Generator<void> {
    try {
      this.document = yield* parseYaml(this.text, this.#lines);
      yield;
      yield* this.#checkSyntax();
      yield;
    } catch (error) {
      if (!(error instanceof TooMuchError)) throw error;
      throw this.refusal(this.placeAt(error.offset), error.message);
    }
    this.throwIfWrong();
  }

  /** In the file's order, each once. */
  get problems(): Problem[] {
    const rank = ({ file }: Problem): number => Number(file !== this.name);
    return [...this.#problems.values()].sort((a, b) => rank(a) - rank(b) || a.line - b.line || a.column - b.column);
  }

  add(place: Place, message: string, severity: Problem['severity'] = 'error'): void {
    const problem = { ...place, severity, message };
    const key = JSON.stringify(problem);
    if (this.#problems.has(key) || this.#counts[severity] > MAX_PROBLEMS) return;
    if (++this.#counts[severity] > MAX_PROBLEMS)
      problem.message = `there are more than ${MAX_PROBLEMS} ${severity}s, and the rest are not listed`;
    this.#problems.set(key, problem);
  }

  /** For a problem that ends the reading at once. */
  refusal(place: Place, message: string): ConfigError {
    return new ConfigError([{ ...place, severity: 'error', message }]);
  }

  get hasErrors(): boolean {
    return this.#counts.error > 0;
  }

  throwIfWrong(): void {
    if (this.hasErrors) throw new ConfigError(this.problems);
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
    let at = isBlock ? this.text.indexOf('\n', start) - start : 0;
    let last = 0;
    // Blanks are all that YAML adds or drops, so the other characters are paired off in order.
    const typed = this.text.slice(start, end);
    const source = scalar.type === 'QUOTE_DOUBLE' ? typed.replace(/\\[nrt]/g, '  ') : typed;
    for (let index = 0; index < value.length; index++) {
      if (' \t\r\n'.includes(value.charAt(index))) continue;
      const found = source.indexOf(value.charAt(index), at);
      if (found < 0) break;
      if (index >= offset) return this.placeAt(start + found);
      at = last = found + 1;
    }
    return this.placeAt(start + last);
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
    const pair = this.#pairOf(node, String(step));
    if (pair) return { node: pair.value ?? undefined, key: pair.key };
    const merged = this.#pairOf(node, '<<')?.value;
    return merged ? this.#child(merged, step) : undefined;
  }

  #pairOf(map: YAMLMap<Scalar, Node>, name: string): Pair<Scalar, Node> | undefined {
    if (map.items.length < INDEXED_FROM_KEYS) return map.items.find(({ key }) => key.value === name);
    const pairs = this.#pairsByKey.get(map) ?? new Map(map.items.map((pair) => [pair.key.value, pair]));
    this.#pairsByKey.set(map, pairs);
    return pairs.get(name);
  }

  #resolve(node: unknown): Node | undefined {
    return isAlias(node) ? node.resolve(this.document) : (node as Node | undefined);
  }

  *#checkSyntax(): Generator<void> {
    if (this.text.startsWith('{\\rtf'))
      this.add(this.placeAt(0), 'this is rich text: in TextEdit choose Format, Make Plain Text, and save it again');
    for (const { range } of linkAliases(this.document))
      this.add(this.placeAt(range?.[0] ?? 0), 'a value that starts with * must be in quotes');
    yield;
    const repeatedKeys: Scalar[] = [];
    for (const [index, node] of nodesOf(this.document).entries()) {
      if (index % NODES_PER_STEP === 0) yield;
      if (isMap(node)) repeatedKeys.push(...repeatsIn(node));
      else if (isScalar(node)) this.#checkLookalikes(node);
    }
    // One slip throws a YAML parser off for the rest of the line, and a lookalike for the rest of the file.
    if (this.#problems.size > 0) return;
    const lines = new Set<number>();
    for (const { code, message, pos } of this.document.errors) {
      const place = this.placeAt(pos[0]);
      if (lines.has(place.line)) continue;
      lines.add(place.line);
      this.add(place, this.#explain(code, message, pos[0]));
    }
    for (const { range } of repeatedKeys) {
      const place = this.placeAt(range?.[0] ?? 0);
      if (!lines.has(place.line)) this.add(place, 'this key is given twice');
    }
  }

  #checkLookalikes({ type, range }: Scalar): void {
    if (type !== 'PLAIN' || !range) return;
    const index = misplacedLookalike(this.text.slice(range[0], range[1]));
    if (index === undefined) return;
    this.add(this.placeAt(range[0] + index), `this is ${describeLookalike(this.text.charAt(range[0] + index))}`);
  }

  /** The parser's own words may quote the text, and that may be a password. */
  #explain(code: YAMLError['code'], message: string, offset: number): string {
    if (this.text.startsWith('${', offset - 1))
      return 'within { } or [ ], a value that reads a variable must be in quotes';
    if (code === 'TAG_RESOLVE_FAILED') return 'a value that starts with ! must be in quotes';
    return YAML_HINTS[code] ?? `this is not valid YAML: ${message.replace(/: .*/s, '')}`;
  }
}

function repeatsIn({ items }: YAMLMap): Scalar[] {
  const names = new Set<unknown>();
  const keys = items.map(({ key }) => key).filter(isScalar);
  return keys.filter(({ value }) => names.has(value) || !names.add(value)).slice(0, MAX_PROBLEMS + 1);
}
