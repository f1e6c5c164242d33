// Selects the timers that are shown as countdowns, out of the many that run while all is well.
import type { Asset } from '../../drivers/sdk/asset.js';
import type { IncidentList } from '../../drivers/sdk/incident.js';
import type { Countdowns } from '../config/rule-file.js';
import { byDue, type Wait } from '../engine/index.js';
import { inSlices } from '../runtime/async.js';

/** By query. */
export type Declarations = ReadonlyMap<string, Countdowns | undefined>;

export interface Timer extends Omit<Wait, 'isOnCondition' | 'lengths'> {
  /** Whether it runs only because a condition holds, and is more than a rule's own bookkeeping. */
  countdown: boolean;
  /** Whether it ends in a critical alarm. */
  critical: boolean;
  /** What holds its rule's warning back, such as `a defrost`, where this is the longest that it may. */
  heldBy?: string;
  /** The id of the asset that it is about. */
  freezer?: string;
}

export interface Circumstances {
  declarations: Declarations;
  assets: Asset[];
  alarms: IncidentList | undefined;
  now: number;
}

const isRoutine = ({ queryId, lengths }: Wait, declarations: Declarations): boolean =>
  declarations.get(queryId)?.routine.some((name) => lengths.includes(name)) ?? false;

export function timerOf(wait: Wait, declarations: Declarations): Timer {
  const { queryId, call, subject, since, due, isOnCondition, lengths } = wait;
  const { critical = [], excuses = [] } = declarations.get(queryId) ?? {};
  const isLength = (name: string): boolean => isOnCondition && lengths.includes(name);
  return {
    queryId,
    call,
    subject,
    since,
    due,
    countdown: isOnCondition && since !== undefined && !isRoutine(wait, declarations),
    critical: critical.some(isLength),
    heldBy: excuses.find(({ param }) => isLength(param))?.cause,
  };
}

const keyOf = ({ queryId, subject }: Pick<Wait, 'queryId' | 'subject'>): string => `${queryId} ${subject}`;

const isTooHigh = ({ value, high }: Partial<Asset> = {}): boolean =>
  value !== undefined && high !== undefined && value > high;

/**
 * A wait for an instant, such as a sensor's heartbeat, runs all the time, and is shown only once the sensor has been
 * quiet for most of it. An asset that is out of service has none, since no alarm would follow.
 */
export async function countdowns(
  waits: Iterable<Wait>,
  { declarations, assets, alarms, now }: Circumstances,
): Promise<{ shown: Timer[]; total: number }> {
  const bySubject = new Map(assets.map((asset) => [`${asset.label} ${asset.id}`, asset]));
  const outOfService = new Set(alarms?.outOfService.map(({ subject }) => subject));
  const raised = new Set(alarms?.incidents.filter(({ active }) => active).map((it) => `${it.query} ${it.subject}`));
  const isShown = ({ heldBy, countdown, queryId }: Timer, asset: Asset | undefined): boolean =>
    heldBy ? isTooHigh(asset) && !raised.has(`${queryId} ${asset?.id}`) : countdown;
  const timers: Timer[] = [];
  /** A rule's earlier deadlines for the same subject only prepare for its last. */
  const lastOf = new Map<string, Wait>();
  let total = 0;
  await inSlices(waits, (wait) => {
    total++;
    const asset = bySubject.get(wait.subject);
    if (asset && outOfService.has(asset.id)) return;
    const last = asset && lastOf.get(keyOf(wait));
    if (asset && (!last || byDue(last, wait) < 0)) lastOf.set(keyOf(wait), wait);
    const timer = wait.isOnCondition && timerOf(wait, declarations);
    if (timer && isShown(timer, asset)) timers.push({ ...timer, freezer: asset?.id });
  });
  await inSlices(lastOf.values(), (wait) => {
    const { id, reportedAt = now } = bySubject.get(wait.subject) as Asset;
    if (!wait.isOnCondition && !isRoutine(wait, declarations) && now - reportedAt > 2 * (wait.due - now))
      timers.push({ ...timerOf(wait, declarations), freezer: id });
  });
  return { shown: withLastOfHeld(timers.sort(byDue)), total };
}

/** A warning needs both its delay and its excuse to run out, so only the later of the two is counted down. */
function withLastOfHeld(timers: Timer[]): Timer[] {
  const held = new Set(timers.filter(({ heldBy }) => heldBy).map(keyOf));
  const lastOf = new Map(timers.filter(({ critical }) => !critical).map((timer) => [keyOf(timer), timer]));
  return timers.filter((timer) => timer.critical || !held.has(keyOf(timer)) || lastOf.get(keyOf(timer)) === timer);
}
