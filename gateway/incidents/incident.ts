// How one incident changes. Each function gives a new state and touches nothing else.
import { convertRounded } from '../../drivers/kit/mapping/units.js';
import { type Actor, type EndReason, type Incident, SEVERITIES, type Severity } from '../../drivers/sdk/incident.js';
import type { Alarm } from './alarm.js';
import type { Episode } from './journal-events.js';
import { iso, MINUTE_MS } from './time.js';

/** An alarm that is back this soon is no news, so its message stays, and so does a mute. */
const FLAP_MS = 2 * MINUTE_MS;
/** So that its node has a limit. The journal has every note. */
export const MAX_NOTES = 20;

/** An incident as its node holds it. */
export interface IncidentState extends Omit<Incident, 'durationMs'> {
  rowId: string;
  /** Taken anew each time that it calls for attention. A mute holds for the turns taken before it. */
  turn: number;
  episodeOnsetAt: string;
  episodeSeverity: Severity;
  episodePeak?: number;
  /** How long the episodes before this one lasted. */
  earlierMs: number;
  /** The strictest limit that this episode has been held against. */
  limit?: number;
  yieldsTo?: string[];
  /** The latest change of config during this episode that may be what ends it. */
  editReason?: EndReason;
  editedAt?: string;
  /** For the copy of a site's incident: what the site has for these. */
  origin?: { number: number; revision: number; turn: number; openedAt: string; silenced: boolean };
}

export type Counters = { next(counter: 'incidents' | 'turns'): number };

const UNACKNOWLEDGED = { acknowledged: false, acknowledgedAt: undefined, acknowledgedBy: undefined, note: undefined };

export const rankOf = (severity: Severity): number => SEVERITIES.indexOf(severity);

const worse = (a: Severity, b: Severity): Severity => (rankOf(a) > rankOf(b) ? a : b);

export function extreme(isLower: boolean, a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || b === undefined ? (a ?? b) : (isLower ? Math.min : Math.max)(a, b);
}

export const isOpen = ({ active, acknowledged }: Pick<Incident, 'active' | 'acknowledged'>): boolean =>
  active || !acknowledged;

const overOf = ({ overMs, lengthUnknown }: Alarm): Pick<Incident, 'overAt' | 'lengthUnknown'> => ({
  overAt: overMs === undefined ? undefined : iso(overMs),
  lengthUnknown,
});

function episodeStart(alarm: Alarm, onsetMs: number, atMs: number) {
  const { rowId, severity, value, limit, unit, yieldsTo } = alarm;
  return {
    rowId,
    limit,
    unit,
    yieldsTo,
    episodeOnsetAt: iso(onsetMs),
    episodeSeverity: severity,
    episodePeak: value,
    alarmedAt: iso(atMs),
    active: true,
    heldBack: false,
    ...overOf(alarm),
    endedAt: undefined,
    endReason: undefined,
    editReason: undefined,
    editedAt: undefined,
  } satisfies Partial<IncidentState>;
}

export function opened(alarm: Alarm, atMs: number, counters: Counters): IncidentState {
  const { query, subject, group, severity, value, message, onsetMs } = alarm;
  const id = String(counters.next('incidents'));
  return {
    id,
    query,
    alarm: alarm.alarm,
    subject,
    subjects: subject === undefined ? [] : [subject],
    group: group ?? id,
    revision: 1,
    turn: counters.next('turns'),
    episodes: 1,
    earlierMs: 0,
    severity,
    peak: value,
    message,
    messageAt: iso(atMs),
    openedAt: iso(atMs),
    onsetAt: iso(onsetMs),
    late: false,
    muted: false,
    silenced: false,
    acknowledged: false,
    notes: [],
    ...episodeStart(alarm, onsetMs, atMs),
  };
}

/** Its values in the unit that its asset now has. */
function inUnit(incident: IncidentState, unit: string | undefined): IncidentState {
  if (unit === undefined || unit === incident.unit) return incident;
  const [peak, episodePeak, limit] = [incident.peak, incident.episodePeak, incident.limit].map((value) =>
    value === undefined ? undefined : convertRounded(value, incident.unit, unit),
  );
  return { ...incident, unit, peak, episodePeak, limit };
}

/** Its alarm is back. If it had been acknowledged, that holds unless the alarm is now worse. */
export function reopened(last: IncidentState, alarm: Alarm, atMs: number, counters: Counters): IncidentState {
  const endedMs = Date.parse(last.endedAt as string);
  const overMs = last.overAt === undefined ? endedMs : Date.parse(last.overAt);
  const isWorse = rankOf(alarm.severity) > rankOf(last.severity);
  const isSameFault = alarm.rowId === last.rowId || alarm.message === last.message;
  const isWorseThanLast = rankOf(alarm.severity) > rankOf(last.episodeSeverity);
  const isFlap = isSameFault && !isWorseThanLast && Math.abs(atMs - endedMs) < FLAP_MS;
  const hidesLast = !isSameFault || rankOf(alarm.severity) < rankOf(last.severity);
  const isLastWorst = last.episodeSeverity === last.severity;
  const news = {
    message: alarm.message,
    messageAt: iso(atMs),
    earlierMessage: hidesLast && isLastWorst ? last.message : last.earlierMessage,
    group: alarm.group ?? last.id,
  };
  return {
    ...last,
    ...episodeStart(alarm, Math.min(Math.max(alarm.onsetMs, overMs), atMs), atMs),
    ...(isWorse && UNACKNOWLEDGED),
    ...((!isFlap || alarm.severity !== last.episodeSeverity) && news),
    turn: isFlap ? last.turn : counters.next('turns'),
    revision: last.revision + 1,
    episodes: last.episodes + 1,
    earlierMs: last.earlierMs + Math.max(overMs - Date.parse(last.episodeOnsetAt), 0),
    severity: worse(last.severity, alarm.severity),
    peak: extreme(alarm.isLowerWorse, inUnit(last, alarm.unit).peak, alarm.value),
  };
}

/** Its row has other values. The same object if none of them matters. */
export function updated(before: IncidentState, alarm: Alarm): IncidentState {
  const incident = inUnit(before, alarm.unit);
  const { rowId, value, limit, isLowerWorse } = alarm;
  const news = {
    rowId,
    episodePeak: extreme(isLowerWorse, incident.episodePeak, value),
    limit: extreme(!isLowerWorse, incident.limit, limit),
    ...overOf(alarm),
  };
  if (Object.entries(news).every(([key, it]) => incident[key as keyof typeof news] === it)) return incident;
  return { ...incident, ...news, peak: extreme(isLowerWorse, incident.peak, value) };
}

export const reworded = (incident: IncidentState, message: string, atMs: number): IncidentState => ({
  ...incident,
  message,
  messageAt: iso(atMs),
});

/** Its row says something that nobody has seen: a higher severity, or the truth about a time. */
export function revised(incident: IncidentState, alarm: Alarm, atMs: number, counters: Counters): IncidentState {
  const isWorse = rankOf(alarm.severity) > rankOf(incident.episodeSeverity);
  return {
    ...reworded(incident, alarm.message, atMs),
    ...(isWorse && { ...UNACKNOWLEDGED, heldBack: incident.heldBack && alarm.severity !== 'critical' }),
    episodeSeverity: alarm.severity,
    severity: incident.earlierMs > 0 ? worse(incident.severity, alarm.severity) : alarm.severity,
    revision: incident.revision + 1,
    turn: counters.next('turns'),
  };
}

/** It calls for attention again, whatever was done about it. */
export const renewed = (incident: IncidentState, counters: Counters): IncidentState => ({
  ...incident,
  ...UNACKNOWLEDGED,
  revision: incident.revision + 1,
  turn: counters.next('turns'),
});

export const ended = (incident: IncidentState, endReason: EndReason, atMs: number): IncidentState => ({
  ...incident,
  active: false,
  endedAt: iso(atMs),
  endReason,
});

export function noted(incident: IncidentState, { by, note }: Actor, atMs: number): IncidentState {
  if (note === undefined) return incident;
  const notes = [...incident.notes, { by, at: iso(atMs), text: note }];
  if (notes.length > MAX_NOTES) notes.splice(1, 1);
  return { ...incident, notes };
}

/** Its earlier episodes have now been seen, so from here it shows the latest alone. */
export function acknowledged(incident: IncidentState, actor: Actor, atMs: number): IncidentState {
  return {
    ...noted(incident, actor, atMs),
    ...{ acknowledged: true, acknowledgedAt: iso(atMs), acknowledgedBy: actor.by, note: actor.note },
    ...latestEpisode(incident),
    ...{ earlierMs: 0, earlierMessage: undefined },
  };
}

function latestEpisode(incident: IncidentState): Pick<Incident, 'onsetAt' | 'severity' | 'peak'> {
  return { onsetAt: incident.episodeOnsetAt, severity: incident.episodeSeverity, peak: incident.episodePeak };
}

function sharedFields(state: IncidentState): Episode {
  const { id, query, alarm, subject, subjects, group, revision, severity, peak, unit, message, messageAt } = state;
  const { openedAt, episodes, onsetAt, alarmedAt, endedAt, endReason, active, heldBack, late } = state;
  const { acknowledged, acknowledgedAt, acknowledgedBy, note, overAt, lengthUnknown, site, siteName } = state;
  return {
    id,
    query,
    alarm,
    subject,
    subjects,
    group,
    revision,
    severity,
    peak,
    unit,
    message,
    messageAt,
    openedAt,
    episodes,
    onsetAt,
    alarmedAt,
    endedAt,
    endReason,
    active,
    heldBack,
    late,
    acknowledged,
    acknowledgedAt,
    acknowledgedBy,
    note,
    overAt,
    lengthUnknown,
    site,
    siteName,
  };
}

/** For the journal, which has each episode by itself. */
export const episodeOf = (state: IncidentState): Episode => ({ ...sharedFields(state), ...latestEpisode(state) });

export function incidentOf(state: IncidentState, nowMs: number): Incident {
  const { earlierMessage, notes, muted, silenced, earlierMs, episodeOnsetAt, overAt = state.endedAt } = state;
  const latestMs = (overAt === undefined ? nowMs : Date.parse(overAt)) - Date.parse(episodeOnsetAt);
  return {
    ...sharedFields(state),
    earlierMessage,
    notes,
    muted,
    silenced,
    ...{ allowsActions: state.allowsActions, pending: state.pending, unconfirmed: state.unconfirmed },
    durationMs: earlierMs + Math.max(latestMs, 0),
  };
}
