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
  readonly #sources = new Map<string, Map<string, GraphElement>>();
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

  /** By id. */
  elementsOf(sourceId: string): ReadonlyMap<string, GraphElement> | undefined {
    return this.#sources.get(sourceId);
  }

  find(key: string): GraphElement | undefined {
    const [sourceId, id] = parseElementKey(key);
    return this.#sources.get(sourceId)?.get(id);
  }

  /** The elements of the given sources, or of all. */
  *elements(sourceIds: Iterable<string> = this.#sources.keys()): Generator<GraphElement> {
    for (const sourceId of sourceIds) yield* this.#sources.get(sourceId)?.values() ?? [];
  }

  load(key: string, value: Json): void {
    const [sourceId, id] = parseElementKey(key);
    this.#put(this.#open(sourceId), decodeElement(key, id, value), undefined);
  }

  /** Comes after all elements are loaded. */
  loadReport(key: string, value: Json): void {
    const element = this.find(key);
    const reported = element && withReport(element, value);
    if (reported) {
      reported.isStoredAsReport = true;
      this.#put(this.#open(parseElementKey(key)[0]), reported, element);
    } else this.#pending?.writeReport(key, undefined);
  }

  commit(sourceId: string, touches: readonly Touch<GraphElement>[]): void {
    const elements = this.#open(sourceId);
    for (const { key, before, after } of touches) {
      if (after) this.#put(elements, after, before);
      this.#write(key, before, after);
    }
    // Only now, so that no two touches of a transaction have the same number.
    for (const { before, after } of touches) if (before && !after) this.#remove(elements, before);
    if (elements.size === 0) this.#sources.delete(sourceId);
  }

  restamp(move: (stamp: number) => number): void {
    const moves = (stamp: number): boolean => move(stamp) !== stamp;
    for (const elements of this.#sources.values()) {
      for (const element of elements.values()) {
        // Its other stamps are earlier, so they stay if this one does.
        if (!moves(element.changedAt)) continue;
        const moved = restamp(element, move);
        this.#put(elements, moved, element);
        this.#write(moved.key, element, moved);
      }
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
      after.isStoredAsReport = true;
      this.#pending?.writeReport(key, after);
      return;
    }
    this.#pending?.writeElement(key, after);
    if (before?.isStoredAsReport) this.#pending?.writeReport(key, undefined);
  }

  #put(elements: Map<string, GraphElement>, element: GraphElement, replaced: GraphElement | undefined): void {
    element.number = replaced?.number ?? this.#freeNumbers.pop() ?? this.#numbered.length;
    this.#numbered[element.number] = element;
    elements.set(element.id, element);
  }

  #remove(elements: Map<string, GraphElement>, { id, number }: GraphElement): void {
    this.#numbered[number] = undefined;
    this.#freeNumbers.push(number);
    elements.delete(id);
  }

  #open(sourceId: string): Map<string, GraphElement> {
    let elements = this.#sources.get(sourceId);
    if (!elements) {
      elements = new Map();
      this.#sources.set(sourceId, elements);
    }
    return elements;
  }
}
