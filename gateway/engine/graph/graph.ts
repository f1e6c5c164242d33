import type { Node, Relationship } from '../../cypher/index.js';
import type { Fact, Json } from '../facts.js';
import { maxElementsPerSource } from '../limits.js';
import type { PendingFacts } from '../pending-facts.js';
import { decodeElement, encodeElement, type GraphElement, parseElementKey, restamp } from './element.js';
import { isRepeat, withReport } from './report.js';

/** The net effect of a transaction on one element. */
export interface Touch<E = Node | Relationship> {
  readonly key: string;
  readonly before: E | undefined;
  readonly after: E | undefined;
  /** The properties whose values differ, where that is known. */
  readonly altered?: readonly string[] | undefined;
}

/** The latest version of every element, by source. Indexes belong to the operators that need them. */
export class Graph {
  /** How many elements one source may grow to. It depends on the queries. */
  maxPerSource = maxElementsPerSource(0);
  /** The sources that keep to a limit of their own. */
  readonly exempt = new Set<string>();
  /** Each source's elements, as their numbers by id. */
  readonly #sources = new Map<string, Map<string, number>>();
  /** An element keeps its number for as long as it is there, and then the number is free for another. */
  readonly #numbered: (GraphElement | undefined)[] = [];
  readonly #freeNumbers: number[] = [];
  readonly #pending: PendingFacts | undefined;

  constructor(pending: PendingFacts | undefined) {
    this.#pending = pending;
  }

  /** How many elements it has. */
  get size(): number {
    return this.#numbered.length - this.#freeNumbers.length;
  }

  numbered(number: number): GraphElement {
    return this.#numbered[number] as GraphElement;
  }

  sourceIds(): string[] {
    return [...this.#sources.keys()];
  }

  idsOf(sourceId: string): string[] {
    return [...(this.#sources.get(sourceId)?.keys() ?? [])];
  }

  sizeOf(sourceId: string): number {
    return this.#sources.get(sourceId)?.size ?? 0;
  }

  get(sourceId: string, id: string): GraphElement | undefined {
    const number = this.#sources.get(sourceId)?.get(id);
    return number === undefined ? undefined : this.#numbered[number];
  }

  find(key: string): GraphElement | undefined {
    return this.get(...parseElementKey(key));
  }

  /** The elements of the given sources, or of all. */
  *elements(sourceIds: Iterable<string> = this.#sources.keys()): Generator<GraphElement> {
    for (const sourceId of sourceIds)
      for (const number of this.#sources.get(sourceId)?.values() ?? []) yield this.numbered(number);
  }

  load(key: string, value: Json): void {
    const [sourceId, id] = parseElementKey(key);
    this.#add(sourceId, decodeElement(key, id, value));
  }

  /** Comes after all elements are loaded. */
  loadReport(key: string, value: Json): void {
    const element = this.find(key);
    const reported = element && withReport(element, value);
    if (reported) {
      reported.reportIndex = 0;
      this.#replace(element, reported);
    } else this.#pending?.removeReport(key, undefined);
  }

  commit(sourceId: string, touches: readonly Touch<GraphElement>[]): void {
    for (const { key, before, after } of touches) {
      if (before && after) this.#replace(before, after);
      else if (after) this.#add(sourceId, after);
      this.#write(key, before, after);
    }
    // Only now, so that no two touches of a transaction have the same number.
    for (const { before, after } of touches) if (before && !after) this.#remove(sourceId, before);
  }

  restamp(move: (stamp: number) => number): void {
    for (const element of this.elements()) {
      // Its other stamps are earlier, so they stay if this one does.
      if (move(element.changedAt) === element.changedAt) continue;
      const moved = restamp(element, move);
      this.#replace(element, moved);
      this.#write(moved.key, element, moved);
    }
  }

  /** A snapshot of the elements as facts, which later changes to the graph do not affect. */
  facts(): Iterable<Fact> {
    const elements = [...this.elements()];
    return {
      *[Symbol.iterator](): Generator<Fact> {
        for (const element of elements) yield { kind: 'element', key: element.key, value: encodeElement(element) };
      },
    };
  }

  #write(key: string, before: GraphElement | undefined, after: GraphElement | undefined): void {
    if (before && after && isRepeat(before, after)) {
      this.#pending?.writeReport(before, after);
      return;
    }
    this.#pending?.writeElement(key, after);
    if (before && before.reportIndex >= 0) this.#pending?.removeReport(key, before);
  }

  #add(sourceId: string, element: GraphElement): void {
    element.number = this.#freeNumbers.pop() ?? this.#numbered.length;
    this.#numbered[element.number] = element;
    const numbers = this.#sources.get(sourceId) ?? new Map<string, number>();
    this.#sources.set(sourceId, numbers.set(element.id, element.number));
  }

  #replace({ number }: GraphElement, element: GraphElement): void {
    element.number = number;
    this.#numbered[number] = element;
  }

  #remove(sourceId: string, { id, number }: GraphElement): void {
    this.#numbered[number] = undefined;
    this.#freeNumbers.push(number);
    this.#sources.get(sourceId)?.delete(id);
    if (this.sizeOf(sourceId) === 0) this.#sources.delete(sourceId);
  }
}
