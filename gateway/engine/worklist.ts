const MAX_IDLE_ROOM = 1024;

/** A first-in, first-out list that keeps its array from one step to the next. */
export class Worklist<T> {
  #items: (T | undefined)[] = [];
  #start = 0;
  #end = 0;

  get size(): number {
    return this.#end - this.#start;
  }

  add(item: T): void {
    this.#items[this.#end++] = item;
  }

  take(): T | undefined {
    if (this.#start === this.#end) return undefined;
    const item = this.#items[this.#start];
    this.#items[this.#start++] = undefined;
    if (this.#start === this.#end) this.#clear();
    return item;
  }

  sort(compare: (a: T, b: T) => number): void {
    if (this.size < 2) return;
    this.#items = (this.#items.slice(this.#start, this.#end) as T[]).sort(compare);
    [this.#start, this.#end] = [0, this.#items.length];
  }

  #clear(): void {
    if (this.#end > MAX_IDLE_ROOM) this.#items = [];
    this.#start = 0;
    this.#end = 0;
  }
}
