import type { Captures, PayloadMapping } from '../kit/mapping/index.js';
import type { TopicPattern } from './topic-pattern.js';

/** A sensor sends on the same topic for years, so what fits it is remembered, within these bounds. */
const REMEMBERED = { topics: 10_000, characters: 200 };

export interface Route {
  pattern: TopicPattern;
  mapping: PayloadMapping;
}

export interface Match {
  mapping: PayloadMapping;
  captures: Captures;
}

/** Finds the mappings of a topic. */
export class Routes {
  readonly #routes: readonly Route[];
  readonly #remembered = new Map<string, readonly Match[]>();

  constructor(routes: readonly Route[]) {
    this.#routes = routes;
  }

  get filters(): string[] {
    return [...new Set(this.#routes.map(({ pattern }) => pattern.filter))];
  }

  /** Undefined if no mapping has the topic, and empty if those that have it ignore it. */
  match(topic: string): readonly Match[] | undefined {
    return this.#remembered.get(topic) ?? this.#search(topic);
  }

  #search(topic: string): readonly Match[] | undefined {
    const levels = topic.split('/');
    const fitting = this.#routes.flatMap(({ pattern, mapping }) => {
      const captures = pattern.match(levels);
      return captures ? [{ pattern, mapping, captures }] : [];
    });
    if (fitting.length === 0) return undefined;
    // A list that `filter` has made has room for 17.
    const matches = fitting.filter(({ pattern }) => !pattern.ignores(topic)).slice();
    if (this.#remembered.size >= REMEMBERED.topics) this.#remembered.clear();
    if (topic.length <= REMEMBERED.characters) this.#remembered.set(topic, matches);
    return matches;
  }
}
