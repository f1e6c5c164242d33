// One incident for each row of an alarm query. It is open until its alarm has cleared and someone has acknowledged it.
//
// An alarm that comes back before it is acknowledged is another episode of the same incident, so the graph holds at
// most one ended incident for each rule, kind and subject, however an alarm flaps. Hearing the same thing twice changes
// nothing: a row that has its incident only updates it, and a row without one has nothing to end.
import type { StandingRow } from '../../../drivers/sdk/index.js';
import { HOUR_MS, MINUTE_MS } from '../settings.js';
import type { Actor, Incident, JournalEvent } from '../types.js';
import { type Alarm, alarmOf } from './alarm.js';
import { type Graph, iso, NodeTable, withInstants } from './node-table.js';

/** Past this many ended incidents, the one that ended first leaves the graph. */
export const MAX_ENDED = 1000;
/** An alarm that is back this soon is no news, so its message stays, and so does a mute. */
const FLAP_MS = 2 * MINUTE_MS;
/** A closed incident stays this long, for the rules that announce its end. */
const LINGER_MS = HOUR_MS;

const UNACKNOWLEDGED = { acknowledged: false, acknowledgedAt: undefined, acknowledgedBy: undefined, note: undefined };

export interface IncidentNode extends Incident {
  rowId: string;
  /** Taken anew each time that it calls for attention. A mute holds for the turns taken before it. */
  turn: number;
}

export interface IncidentsHost {
  next(counter: 'incidents' | 'turns'): number;
  record(event: JournalEvent, atMs: number): void;
}

export function publicOf({ rowId: _rowId, turn: _turn, ...incident }: IncidentNode): Incident {
  return incident;
}

const rowKey = (query: string, rowId: string): string => JSON.stringify([query, rowId]);
const kindKey = (query: string, { alarm, subject }: Pick<Incident, 'alarm' | 'subject'>): string =>
  JSON.stringify([query, alarm, subject]);

export class Incidents {
  readonly table: NodeTable<IncidentNode>;
  readonly #host: IncidentsHost;
  /** By row. */
  readonly #active = new Map<string, IncidentNode>();
  /** By id, in the order of their ending. */
  readonly #ended = new Map<string, IncidentNode>();

  constructor(graph: Graph, host: IncidentsHost) {
    this.table = new NodeTable('Incident', graph);
    this.#host = host;
    const byEnd = [...this.table.items.values()].sort((a, b) => (a.endedAt ?? '').localeCompare(b.endedAt ?? ''));
    for (const incident of byEnd) this.#index(incident);
  }

  get open(): IncidentNode[] {
    return [...this.table.items.values()].filter(({ active, acknowledged }) => active || !acknowledged);
  }

  /** Some rows of a query stand, and others are gone. */
  hear(query: string, rows: StandingRow[], goneRowIds: string[], atMs: number, reason?: string): void {
    const gone = new Map<string, IncidentNode[]>();
    for (const incident of goneRowIds.flatMap((rowId) => this.#active.get(rowKey(query, rowId)) ?? [])) {
      gone.set(kindKey(query, incident), [...(gone.get(kindKey(query, incident)) ?? []), incident]);
    }
    for (const { rowId, data } of rows) {
      const alarm = alarmOf(query, data, atMs);
      // An edited rule may give the same alarm a new row.
      const incident = this.#active.get(rowKey(query, rowId)) ?? gone.get(kindKey(query, alarm))?.pop();
      if (incident) this.#follow(incident, rowId, alarm, atMs);
      else this.#raise(query, rowId, alarm, atMs);
    }
    for (const incident of [...gone.values()].flat()) this.#end(incident, atMs, reason);
  }

  /** These are all the rows of a query. `reason` is why any other has gone. */
  reconcile(query: string, rows: StandingRow[], atMs: number, reason: string): void {
    const standing = new Set(rows.map(({ rowId }) => rowId));
    const known = [...this.#active.values()].filter((incident) => incident.query === query).map(({ rowId }) => rowId);
    const gone = known.filter((rowId) => !standing.has(rowId));
    this.hear(query, rows, gone, atMs, reason);
  }

  acknowledge(incident: IncidentNode, actor: Actor, atMs: number): void {
    const { by, note } = actor;
    const next = { ...incident, acknowledged: true, acknowledgedAt: iso(atMs), acknowledgedBy: by, note };
    if (incident.active) this.#put(next);
    else this.#remove(incident);
    this.#host.record({ type: 'acknowledged', incident: publicOf(next), ...actor }, atMs);
  }

  /** Removes closed incidents that have stayed long enough, and returns when the next will have. */
  expire(nowMs: number): number {
    for (const incident of this.#ended.values()) {
      const dueMs = Date.parse(incident.endedAt as string) + LINGER_MS;
      if (incident.acknowledged && dueMs > nowMs) return dueMs;
      if (incident.acknowledged) this.#remove(incident);
    }
    return Number.POSITIVE_INFINITY;
  }

  moveInstants(move: (epochMs: number, name: string) => number): void {
    for (const incident of this.table.items.values()) this.#put(withInstants(incident, move));
  }

  #raise(query: string, rowId: string, alarm: Alarm, atMs: number): void {
    const { subject, subjects, severity, message } = alarm;
    const last = [...this.#ended.values()].find(
      (ended) => ended.subject === subject && ended.alarm === alarm.alarm && ended.query === query,
    );
    if (last) this.#remove(last);
    const waiting = last?.acknowledged ? undefined : last;
    const isFlap = waiting && atMs - Date.parse(waiting.endedAt as string) < FLAP_MS && !isWorse(alarm, waiting);
    const incident: IncidentNode = {
      id: waiting?.id ?? String(this.#host.next('incidents')),
      query,
      rowId,
      alarm: alarm.alarm,
      subject,
      subjects,
      ...(isFlap
        ? { severity: waiting.severity, message: waiting.message, messageAt: waiting.messageAt, turn: waiting.turn }
        : { severity, message, messageAt: iso(atMs), turn: this.#host.next('turns') }),
      peak: alarm.value,
      openedAt: waiting?.openedAt ?? iso(atMs),
      episodes: (waiting?.episodes ?? 0) + 1,
      onsetAt: iso(alarm.onsetMs),
      alarmedAt: iso(atMs),
      active: true,
      acknowledged: false,
    };
    this.#put(incident);
    this.#host.record({ type: 'opened', incident: publicOf(incident) }, atMs);
  }

  #follow(incident: IncidentNode, rowId: string, alarm: Alarm, atMs: number): void {
    const { subject, subjects, message, value } = alarm;
    const worst = alarm.isLowerWorse ? Math.min : Math.max;
    const peak = value === undefined ? incident.peak : worst(incident.peak ?? value, value);
    const next = { ...incident, rowId, peak, subjects };
    if (rowId !== incident.rowId) this.#active.delete(rowKey(incident.query, incident.rowId));
    if (isWorse(alarm, incident)) {
      const severity = incident.severity === 'critical' ? 'critical' : alarm.severity;
      Object.assign(next, UNACKNOWLEDGED, {
        subject,
        severity,
        message,
        messageAt: iso(atMs),
        turn: this.#host.next('turns'),
      });
      this.#host.record({ type: 'worsened', incident: publicOf(next) }, atMs);
    } else if (peak === incident.peak && rowId === incident.rowId && subjects.length === incident.subjects.length) {
      return;
    }
    this.#put(next);
  }

  #end(incident: IncidentNode, atMs: number, reason: string | undefined): void {
    const ended = { ...incident, active: false, endedAt: iso(atMs) };
    this.#active.delete(rowKey(incident.query, incident.rowId));
    this.#put(ended);
    this.#host.record({ type: 'ended', incident: publicOf(ended), reason }, atMs);
    for (const oldest of this.#ended.values()) {
      if (this.#ended.size <= MAX_ENDED) break;
      this.#remove(oldest);
      if (!oldest.acknowledged) this.#host.record({ type: 'dropped', incident: publicOf(oldest) }, atMs);
    }
  }

  #put(incident: IncidentNode): void {
    this.table.set(incident.id, incident);
    this.#index(incident);
  }

  #index(incident: IncidentNode): void {
    if (incident.active) this.#active.set(rowKey(incident.query, incident.rowId), incident);
    else this.#ended.set(incident.id, incident);
  }

  /** Only for one that has ended. */
  #remove({ id }: IncidentNode): void {
    this.table.delete(id);
    this.#ended.delete(id);
  }
}

/** Whoever acknowledged or muted the incident did not know this. */
function isWorse({ severity, subjects }: Alarm, incident: Incident): boolean {
  if (severity === 'critical' && incident.severity !== 'critical') return true;
  return subjects.some((subject) => !incident.subjects.includes(subject));
}
