import { appended } from '../kit/appended.js';
import type { Address, PayloadMapping } from '../kit/mapping/index.js';
import type { TopicPattern } from './topic-pattern.js';

/** A sensor sends on the same topic for years, so what fits it is remembered, within these bounds. */
const REMEMBERED = { topics: 10_000, characters: 200 };

export interface Route {
  pattern: TopicPattern;
  mapping: PayloadMapping;
}

export interface Match {
  mapping: PayloadMapping;
  address: Address;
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
    let matches: Match[] | undefined;
    for (const { pattern, mapping } of this.#routes) {
      const captures = pattern.match(levels);
      if (!captures) continue;
      matches ??= [];
      if (!pattern.ignores(topic)) matches = appended(matches, { mapping, address: mapping.addressOf(captures) });
    }
    if (!matches) return undefined;
    if (this.#remembered.size >= REMEMBERED.topics) this.#remembered.clear();
    if (topic.length <= REMEMBERED.characters) this.#remembered.set(topic, matches);
    return matches;
  }
}
