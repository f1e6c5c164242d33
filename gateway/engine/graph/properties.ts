import { type Encoded, encode, type PropertyMap, type Value } from '../../cypher/index.js';
import { sharedNames } from './shared-names.js';

/** Names in their order, and the place of each. */
interface Layout {
  readonly names: readonly string[];
  readonly positions: ReadonlyMap<string, number>;
  /** Each name, and a place for its value. A copy of it has no holes, which would slow JSON.stringify. */
  readonly pairs: readonly Encoded[];
}

const layouts = new WeakMap<readonly string[], Layout>();

function layoutOf(given: readonly string[]): Layout {
  const names = sharedNames(given);
  const layout = layouts.get(names) ?? {
    names,
    positions: new Map(names.map((name, position) => [name, position])),
    pairs: names.flatMap((name) => [name, null]),
  };
  layouts.set(names, layout);
  return layout;
}

/**
 * An element's properties. Each reading makes a new version of its element, and a site's elements are much alike, so
 * they share their names, and a version has only a list of values of its own.
 */
export class Properties implements PropertyMap {
  static readonly NONE = Properties.of([], []);
  readonly #layout: Layout;

  /** Leaves out the names whose values are null. */
  static of(names: readonly string[], values: readonly Value[]): Properties {
    const layout = layoutOf(names.filter((_, position) => values[position] !== null));
    return new Properties(layout, values.filter((value) => value !== null).slice());
  }

  private constructor(
    layout: Layout,
    readonly values: readonly Value[],
  ) {
    this.#layout = layout;
  }

  get names(): readonly string[] {
    return this.#layout.names;
  }

  positionOf(name: string): number | undefined {
    return this.#layout.positions.get(name);
  }

  get(name: string): Value | undefined {
    const position = this.positionOf(name);
    return position === undefined ? undefined : this.values[position];
  }

  has(name: string): boolean {
    return this.#layout.positions.has(name);
  }

  /** The same names with other values. */
  with(values: readonly Value[]): Properties {
    return values.includes(null) ? Properties.of(this.names, values) : new Properties(this.#layout, values);
  }

  /** Names and values by turns. */
  encode(): Encoded[] {
    const pairs = this.#layout.pairs.slice();
    for (let i = 0; i < this.values.length; i++) pairs[2 * i + 1] = encode(this.values[i] as Value);
    return pairs;
  }

  *[Symbol.iterator](): Iterator<[string, Value]> {
    for (const [position, name] of this.names.entries()) yield [name, this.values[position] as Value];
  }
}
