import type { NodeReading, QueryResult, Row, Snapshot } from '../sdk/index.js';
import type { Alarm } from './discovery.js';

/** The standing rows of some queries, each of which is an alarm. */
export class AlarmRows {
  readonly #queries = new Map<string, { sequence: number; rows: Map<string, Row> }>();

  reset(queryId: string, { sequence, rows }: Snapshot): void {
    this.#queries.set(queryId, { sequence, rows: new Map(rows.map(({ rowId, data }) => [rowId, data])) });
  }

  /** A result that the snapshot already holds changes nothing, so a backlog brings back no alarm that has cleared. */
  follow({ queryId, sequence, results }: QueryResult): void {
    const query = this.#queries.get(queryId);
    if (!query || sequence <= query.sequence) return;
    for (const { type, rowId, data } of results) {
      if (type === 'DELETE') query.rows.delete(rowId);
      else query.rows.set(rowId, data);
    }
  }

  /** With the active ones among `incidents`, where their query is not one of these already. */
  list(incidents: NodeReading[]): Alarm[] {
    const open = incidents.map((it) => it.properties).filter((it) => it.active && !this.#queries.has(String(it.query)));
    return [
      ...open.map((incident) => alarmOf({ ...incident, id: undefined, ids: incident.subjects }, '')),
      ...[...this.#queries].flatMap(([queryId, { rows }]) => [...rows.values()].map((row) => alarmOf(row, queryId))),
    ];
  }
}

function alarmOf({ alarm, id, ids, message, severity }: Row, queryId: string): Alarm {
  return { kind: String(alarm ?? queryId), subjects: [id, ids].flat(), message, severity };
}
