// An RTU reply does not say which address it is for, so one that comes after its timeout would pass for the answer
// to the next read of the same unit and table. Each read that goes unanswered therefore leaves a debt:
//   - until the reply has been seen, or ten timeouts have passed, that unit's table is not read;
//   - if it was never seen, the next answer from there is thrown away, in case it is that reply after all.
// Other units, tables and writes go on meanwhile, since their replies cannot be mistaken for it.
import type { ReadRequest } from './request.js';
import { findReply } from './rtu-frame.js';

const TIMEOUTS_TO_WAIT = 10;

interface Debt {
  request: ReadRequest;
  untilMs: number;
  /** With several replies owed, seeing one proves nothing. */
  isSingle: boolean;
}

const keyOf = ({ unit, span }: ReadRequest): string => `${unit} ${span.table}`;

export class LateReplies {
  readonly #debts = new Map<string, Debt>();

  expect(request: ReadRequest, timeoutMs: number): void {
    const untilMs = performance.now() + TIMEOUTS_TO_WAIT * timeoutMs;
    this.#debts.set(keyOf(request), { request, untilMs, isSingle: !this.isOwed(request) });
  }

  /** Looks for awaited replies in what has arrived since the last request. */
  hear(bytes: Buffer): void {
    const nowMs = performance.now();
    for (const [key, { request, untilMs, isSingle }] of this.#debts) {
      if (isSingle && nowMs < untilMs && findReply(bytes, request)) this.#debts.delete(key);
    }
  }

  isOwed(request: ReadRequest): boolean {
    return this.#debts.has(keyOf(request));
  }

  mustWait(request: ReadRequest): boolean {
    return performance.now() < (this.#debts.get(keyOf(request))?.untilMs ?? 0);
  }

  writeOff(request: ReadRequest): void {
    this.#debts.delete(keyOf(request));
  }
}
