import type { Clock } from '../../runtime/clock.js';
import { HttpError } from '../router.js';

const MAX_KEYS = 1000;

export interface Rate {
  /** How many may come at once. */
  burst: number;
  /** After that, one in this long. */
  everyMs: number;
  /** What there have been too many of, for the refusal. */
  what: string;
}

/** A token bucket for each key, kept as the time at which it will be full again. The idlest keys are forgotten. */
export class Throttle {
  readonly #rate: Rate;
  readonly #clock: Pick<Clock, 'monotonicMs'>;
  readonly #fullAt = new Map<string, number>();

  constructor(rate: Rate, clock: Pick<Clock, 'monotonicMs'>) {
    this.#rate = rate;
    this.#clock = clock;
  }

  /** Throws a 429 if the bucket is empty. */
  check(key: string): void {
    const { burst, everyMs, what } = this.#rate;
    const waitSeconds = Math.ceil((this.#debtMs(key) - (burst - 1) * everyMs) / 1000);
    if (waitSeconds <= 0) return;
    throw new HttpError(429, `too many ${what}: try again in ${waitSeconds} s`, { 'Retry-After': `${waitSeconds}` });
  }

  take(key: string): void {
    this.check(key);
    this.#add(key, this.#rate.everyMs);
  }

  giveBack(key: string): void {
    this.#add(key, -this.#rate.everyMs);
  }

  #debtMs(key: string): number {
    return Math.max((this.#fullAt.get(key) ?? Number.NEGATIVE_INFINITY) - this.#clock.monotonicMs(), 0);
  }

  #add(key: string, moreMs: number): void {
    const fullAt = this.#clock.monotonicMs() + this.#debtMs(key) + moreMs;
    this.#fullAt.delete(key);
    this.#fullAt.set(key, fullAt);
    if (this.#fullAt.size > MAX_KEYS) this.#fullAt.delete(this.#fullAt.keys().next().value as string);
  }
}
