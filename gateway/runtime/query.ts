import type { Input } from '../../drivers/sdk/index.js';
import type { QueryDefinition } from '../engine/index.js';

/** Builds a QueryDefinition. Its text is checked when the gateway is built. */
export class Query {
  readonly #definition: QueryDefinition;

  private constructor(id: string) {
    this.#definition = { id, query: '' };
  }

  static cypher(id: string): Query {
    return new Query(id);
  }

  query(text: string): this {
    this.#definition.query = text;
    return this;
  }

  /** Call it once for each source. Without it, the query reads them all. */
  fromSource(id: string): this {
    this.#definition.sources = [...(this.#definition.sources ?? []), id];
    return this;
  }

  withParams(params: Record<string, Input>): this {
    this.#definition.params = { ...this.#definition.params, ...params };
    return this;
  }

  /** Relates nodes whose key values are equal, by a relationship of the type `id`. */
  withJoin(id: string, keys: { label: string; property: string }[]): this {
    this.#definition.joins = [...(this.#definition.joins ?? []), { id, keys }];
    return this;
  }

  withOutboxCapacity(results: number): this {
    this.#definition.outboxCapacity = results;
    return this;
  }

  build(): QueryDefinition {
    return { ...this.#definition };
  }
}
