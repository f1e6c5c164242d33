import type { FactTable } from '../store/fact-table.js';
import type { StoredFact } from '../store/layout.js';

/** The position is in base64. */
export type SourceState = { sequence: number; position?: string };

/** Each source's count of transactions, and its replay position. */
export class SourceStates {
  readonly #states: Map<string, SourceState>;
  /** Until it is taken, a state is changed in place. */
  #changed = new Map<string, SourceState | undefined>();

  constructor(facts: FactTable) {
    this.#states = new Map(facts.of('source')) as Map<string, SourceState>;
  }

  ids(): string[] {
    return [...this.#states.keys()];
  }

  sequence(sourceId: string): number {
    return this.#states.get(sourceId)?.sequence ?? 0;
  }

  position(sourceId: string): Uint8Array | undefined {
    const position = this.#states.get(sourceId)?.position;
    return position === undefined ? undefined : new Uint8Array(Buffer.from(position, 'base64'));
  }

  /** Counts a transaction. One without a position leaves the last one standing. */
  advance(sourceId: string, position: Uint8Array | undefined): void {
    const state = this.#changed.get(sourceId) ?? this.#change(sourceId);
    state.sequence++;
    if (position) state.position = Buffer.from(position).toString('base64');
  }

  get(sourceId: string): SourceState | undefined {
    const state = this.#states.get(sourceId);
    return state && { ...state };
  }

  /** Undefined removes it. */
  set(sourceId: string, state: SourceState | undefined): void {
    if (state) this.#change(sourceId, state);
    else {
      this.#states.delete(sourceId);
      this.#changed.set(sourceId, undefined);
    }
  }

  takeFacts(): StoredFact[] {
    const facts = Array.from(this.#changed, ([key, value]): StoredFact => ({ kind: 'source', key, value }));
    this.#changed = new Map();
    return facts;
  }

  #change(sourceId: string, from = this.#states.get(sourceId)): SourceState {
    const state = { sequence: from?.sequence ?? 0, position: from?.position };
    this.#states.set(sourceId, state);
    this.#changed.set(sourceId, state);
    return state;
  }
}
