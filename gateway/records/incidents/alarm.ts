import type { Row } from '../../../drivers/sdk/index.js';
import type { Severity } from '../types.js';

/** Whatever a rule returns, an incident must fit in a node. */
const LIMITS = { nameLength: 200, messageLength: 1000, subjects: 200 };

/** What a row of an alarm query says. */
export interface Alarm {
  alarm: string;
  subject: string | undefined;
  subjects: string[];
  severity: Severity;
  message: string;
  value: number | undefined;
  isLowerWorse: boolean;
  onsetMs: number;
}

function textOf(value: unknown, length = LIMITS.nameLength): string | undefined {
  if (value === null || value === undefined || value === '') return undefined;
  return (typeof value === 'string' ? value : JSON.stringify(value)).slice(0, length);
}

/** Any row is an alarm: a column that makes no sense is left out. `atMs` is when the row appeared. */
export function alarmOf(queryId: string, row: Row, atMs: number): Alarm {
  const alarm = textOf(row.alarm) ?? queryId;
  const subject = textOf(row.id);
  const ids = Array.isArray(row.ids) ? row.ids.slice(0, LIMITS.subjects) : [row.id];
  const sinceMs = typeof row.since === 'string' ? Date.parse(row.since.replace(/\[.*/, '')) : Number.NaN;
  const onsetMs = Number.isNaN(sinceMs) ? atMs - Number(row.delaySeconds) * 1000 : sinceMs;
  return {
    alarm,
    subject,
    subjects: ids.flatMap((id) => textOf(id) ?? []),
    severity: textOf(row.severity)?.toLowerCase() === 'critical' ? 'critical' : 'warning',
    message: textOf(row.message, LIMITS.messageLength) ?? (subject === undefined ? alarm : `${subject}: ${alarm}`),
    value: typeof row.value === 'number' ? row.value : undefined,
    isLowerWorse: row.worse === 'lower',
    onsetMs: onsetMs >= 0 && onsetMs <= atMs ? onsetMs : atMs,
  };
}
