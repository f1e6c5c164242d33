import { getHeapStatistics } from 'node:v8';
import { formatCount, LIMITS, LimitError } from '../limits.js';

/** What handling a row in one operator costs, in list items. */
export const ROW_WORK = 4;

/** A step that does less never looks at the heap, so an ordinary rule is not stopped for what others hold. */
const WORK_BETWEEN_HEAP_CHECKS = 20_000;
const HEAP_FULL_SHARE = 0.7;
const HEAP_GROWTH_SHARE = 0.1;

/** What one query may hold, and do in a step. Going past it throws a LimitError. */
export class Budget {
  private rows = 0;
  /** Done in this step, in list items. */
  private work = 0;
  private nextCheck = 0;
  /** The least that the heap was seen to hold in this step. */
  private leanestBytes = 0;

  charge(units: number): void {
    this.work += units;
    if (this.work > this.nextCheck) this.check();
  }

  /** Counts rows, or things of their size, that are now held or, if negative, no longer. */
  hold(rows: number): void {
    this.rows += rows;
    if (this.rows > LIMITS.rows) {
      throw new LimitError(`it needs more than the limit of ${formatCount(LIMITS.rows)} rows and partial matches`);
    }
  }

  protected beginStep(): void {
    this.work = 0;
    this.nextCheck = WORK_BETWEEN_HEAP_CHECKS;
    this.leanestBytes = Infinity;
  }

  /** Rows differ in size and boxes in memory, so no count alone can keep a query from ending the process. */
  private check(): void {
    if (this.work > LIMITS.work) {
      throw new LimitError(`one change needs more than the limit of ${formatCount(LIMITS.work)} steps of work`);
    }
    this.nextCheck = Math.min(this.work + WORK_BETWEEN_HEAP_CHECKS, LIMITS.work);
    const { used_heap_size: usedBytes, heap_size_limit: heapBytes } = getHeapStatistics();
    this.leanestBytes = Math.min(this.leanestBytes, usedBytes);
    if (usedBytes > heapBytes * HEAP_FULL_SHARE && usedBytes - this.leanestBytes > heapBytes * HEAP_GROWTH_SHARE) {
      throw new LimitError(
        `it was filling the process's memory, which has a limit of ${Math.round(heapBytes / 2 ** 20)} MB`,
      );
    }
  }
}
