// Picks the timers that are news, out of the many that run while all is well.
import type { Freezer } from '../../drivers/sdk/freezer.js';
import type { Wait } from '../engine/index.js';

/** A rule's own bookkeeping: time since a state of its own ended, as a defrost or an incident, or a cap on such a state. */
const BOOKKEEPING = /^drasi\.trueFor\((NOT \w+(\.active)?,|\w+, \$\w*cap\)$)/i;
const ON_A_CONDITION = /^(drasi\.trueFor|watch\.trueForTotal)\(/i;

export interface Timer extends Wait {
  /** The id of the freezer that it is about. */
  freezer?: string;
}

/** Whether it runs only because a condition holds. */
export function isCountdown({ call, since }: { call: string; since?: unknown }): boolean {
  return ON_A_CONDITION.test(call) && since !== undefined && !BOOKKEEPING.test(call);
}

/**
 * A wait for an instant, such as a sensor's heartbeat, runs
 * all the time, and is news only once the sensor has been quiet for most of it. `waits` are in due order.
 */
export function pressing(waits: Wait[], freezers: Freezer[], now: number): Timer[] {
  const bySubject = new Map(freezers.map((freezer) => [`Freezer ${freezer.id}`, freezer]));
  const keyOf = ({ queryId, subject }: Wait): string => `${queryId} ${subject}`;
  // A rule's earlier deadlines for the same subject only prepare for its last.
  const lastOf = new Map(waits.map((wait) => [keyOf(wait), wait]));
  return waits.flatMap((wait) => {
    const freezer = bySubject.get(wait.subject);
    const quietMs = now - (freezer?.reportedAt ?? now);
    const isNews = ON_A_CONDITION.test(wait.call)
      ? isCountdown(wait)
      : quietMs > 2 * (wait.due - now) && lastOf.get(keyOf(wait)) === wait;
    return isNews ? [{ ...wait, freezer: freezer?.id }] : [];
  });
}
