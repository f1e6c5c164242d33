// The gateway's time is its start time plus what the monotonic clock has counted since. The wall clock is only
// watched: NTP slews both clocks alike, so a change in the difference between them is a step.
import type { Clock } from './clock.js';

const SMALLEST_STEP_MS = 500;
/** A process that is paused between reading the two clocks would see a step that never was. */
const LONGEST_READING_MS = 50;

export class Timekeeper {
  readonly #clock: Clock;
  readonly #originMs: number;
  #wallLeadMs: number;
  #startedAt: number;

  /**
   * A box with no clock battery may boot earlier than its checkpoint; time then resumes from there. It starts
   * strictly after, so that a stamp tells by its value alone whether this start took it.
   */
  constructor(clock: Clock, checkpoint: number | undefined) {
    const wallMs = clock.wallMs();
    this.#clock = clock;
    this.#originMs = clock.monotonicMs();
    this.#wallLeadMs = wallMs - this.#originMs;
    this.#startedAt = Math.max(Math.floor(wallMs), (checkpoint ?? Number.NEGATIVE_INFINITY) + 1);
  }

  get startedAt(): number {
    return this.#startedAt;
  }

  /** How far the wall clock is behind, if by more than a step. */
  get wallBehindMs(): number {
    const behindMs = Math.round(this.#startedAt - this.#originMs - this.#wallLeadMs);
    return behindMs > SMALLEST_STEP_MS ? behindMs : 0;
  }

  now(): number {
    return this.#startedAt + Math.floor(this.#clock.monotonicMs() - this.#originMs);
  }

  /** If the wall clock has been stepped, follows it, and returns how far that moved the gateway's time. */
  followStep(): number | undefined {
    const beforeMs = this.#clock.monotonicMs();
    const wallMs = this.#clock.wallMs();
    if (Math.abs(wallMs - beforeMs - this.#wallLeadMs) < SMALLEST_STEP_MS) return undefined;
    if (this.#clock.monotonicMs() - beforeMs > LONGEST_READING_MS) return undefined;
    this.#wallLeadMs = wallMs - beforeMs;
    const shiftMs = Math.floor(this.#wallLeadMs + this.#originMs) - this.#startedAt;
    this.#startedAt += shiftMs;
    return shiftMs;
  }
}
