// The top-level `records:` key, and what the config must know of the source that comes with it.
import * as z from 'zod';
import type { Production } from '../../drivers/sdk/index.js';
import { duration, section } from '../../drivers/sdk/settings.js';
import type { Inspection } from '../engine/inspect.js';
import { ACTIONS } from './types.js';

/** The id of the source that holds the incidents, and of the reaction that hears the alarms. */
export const RECORDS_ID = 'incidents';

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/**
 * A box with no clock battery learns the time some minutes after it starts. A clock step this soon after a start moves
 * what has been recorded since. After that, records keep the times that they were given.
 */
export const YOUNG_MS = HOUR_MS;

/** Nobody can quieten a site for longer with one action. */
export const LONGEST_MS = { mute: 4 * HOUR_MS, silence: 7 * DAY_MS } as const;
export const DEFAULT_MS = { mute: 30 * MINUTE_MS, silence: HOUR_MS } as const;

export const RECORDS_PRODUCTIONS: Production[] = [
  {
    label: 'Incident',
    properties: [
      ...['id', 'query', 'rowId', 'alarm', 'subject', 'subjects', 'severity', 'message', 'peak', 'episodes', 'turn'],
      ...['openedAt', 'onsetAt', 'alarmedAt', 'endedAt', 'active'],
      ...['acknowledged', 'acknowledgedAt', 'acknowledgedBy', 'note'],
    ],
  },
  { label: 'Mute', properties: ['upToTurn', 'by', 'since', 'until'] },
  { label: 'Silence', properties: ['subject', 'by', 'note', 'since', 'until'] },
];

/** One that reads incidents opens none, since each would give it another row. */
export function isAlarmQuery({ columns, uses }: Pick<Inspection, 'columns' | 'uses'>): boolean {
  return columns.includes('alarm') && !uses.some(({ kind, name }) => kind !== 'property' && name === 'Incident');
}

const BYTES = { kB: 1e3, MB: 1e6, GB: 1e9 } as const;

const size = z.string().transform((text, context) => {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?(kB|MB|GB)$/.exec(text) ?? [];
  if (unit) return Math.round(Number(amount) * BYTES[unit as keyof typeof BYTES]);
  context.addIssue(`"${text}" is not a size such as 500MB or 2GB`);
  return z.NEVER;
});

const name = z.string().min(1);

const button = section({
  label: name,
  id: name,
  property: name,
  action: z.enum(ACTIONS),
  subject: name.optional(),
  for: duration({ minMs: 1000, maxMs: LONGEST_MS.silence }).optional(),
}).superRefine(({ action, subject, for: forMs }, context) => {
  const complain = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
  if (action === 'acknowledge' && forMs !== undefined) complain('for', 'an acknowledgement does not expire');
  if (action === 'mute' && (forMs ?? 0) > LONGEST_MS.mute) complain('for', 'a mute lasts 4h at most');
  if (action === 'mute' && subject !== undefined) complain('subject', 'a mute is for the whole site');
});

const schema = section({
  history: z.array(section({ label: name, property: name })).default([{ label: 'Freezer', property: 'temp' }]),
  interval: duration({ minMs: 10_000, maxMs: HOUR_MS })
    .refine((intervalMs) => HOUR_MS % intervalMs === 0, 'must divide an hour, as 1m, 5m and 15m do')
    .default(5 * MINUTE_MS),
  gapAfter: duration({ minMs: 1000, maxMs: DAY_MS }).default(15 * MINUTE_MS),
  retention: duration({ minMs: DAY_MS, maxMs: 36_600 * DAY_MS }).default(1100 * DAY_MS),
  diskBudget: size.default(2 * BYTES.GB),
  keepFree: size.default(100 * BYTES.MB),
  mqttUsers: z.array(name).default([]),
  buttons: z.array(button).default([]),
});

export type RecordsSettings = z.output<typeof schema>;
export type ButtonSettings = z.output<typeof button>;

/** Without the key, it gives the defaults. */
export const recordsSchema: z.ZodType<RecordsSettings> = schema.prefault({});
