import type { NodeAddress, PayloadMapping } from '../kit/mapping/index.js';
import type { TopicPattern } from './topic-pattern.js';

/** A sensor sends on the same topic for years, so what fits it is remembered, within these bounds. */
const REMEMBERED = { topics: 10_000, characters: 200 };

export interface Route {
  pattern: TopicPattern;
  mapping: PayloadMapping;
}

/** A mapping that has a topic, and its address for it. One object with a link is quicker to reach than a list of pairs. */
export interface Match extends NodeAddress {
  readonly mapping: PayloadMapping;
  readonly next: Match | undefined;
}

export const mappingsOf = (match: Match | undefined): PayloadMapping[] =>
  match ? [match.mapping, ...mappingsOf(match.next)] : [];

/** Finds the mappings of a topic. */
export class Routes {
  readonly #routes: readonly Route[];
  readonly #remembered = new Map<string, Match | 'ignored'>();

  constructor(routes: readonly Route[]) {
    this.#routes = routes;
  }

  get filters(): string[] {
    return [...new Set(this.#routes.map(({ pattern }) => pattern.filter))];
  }

  /** The first match. Undefined if no mapping has the topic, and `ignored` if those that have it ignore it. */
  match(topic: string): Match | 'ignored' | undefined {
    return this.#remembered.get(topic) ?? this.#search(topic);
  }

  #search(topic: string): Match | 'ignored' | undefined {
    const levels = topic.split('/');
    let first: Match | undefined;
    let isKnown = false;
    for (const { pattern, mapping } of this.#routes.toReversed()) {
      const captures = pattern.match(levels);
      isKnown ||= captures !== undefined;
      if (!captures || pattern.ignores(topic)) continue;
      const { properties, id, elementId } = mapping.addressOf(captures);
      first = { mapping, next: first, captures, properties, id, elementId };
    }
    if (!isKnown) return undefined;
    if (this.#remembered.size >= REMEMBERED.topics) this.#remembered.clear();
    if (topic.length <= REMEMBERED.characters) this.#remembered.set(topic, first ?? 'ignored');
    return first ?? 'ignored';
  }
}
