// The three things that people do about incidents. Every way in, be it HTTP, MQTT or a button, ends here.
import * as z from 'zod';
import { didYouMean, InputError } from '../../../drivers/sdk/index.js';
import { duration, section } from '../../../drivers/sdk/settings.js';
import { UnknownNameError } from '../../runtime/gateway.js';
import { parseRequest } from '../request.js';
import { DEFAULT_MS, LONGEST_MS } from '../settings.js';
import type { ActionName, Via } from '../types.js';
import { type Book, SITE } from './book.js';
import { iso } from './node-table.js';

const REQUESTS_REMEMBERED = 100;
const MAX_INCIDENTS_NAMED = 1000;

const name = z.string().min(1).max(200);
const common = {
  by: z.string().trim().max(200).optional(),
  note: z.string().trim().max(2000).optional(),
  requestId: name.optional(),
};
const lasting = (
  action: 'mute' | 'silence',
): { for: z.ZodDefault<z.ZodType<number, string>>; lift: z.ZodOptional<z.ZodBoolean> } => ({
  for: duration({ minMs: 1000, maxMs: LONGEST_MS[action] }).default(DEFAULT_MS[action]),
  lift: z.boolean().optional(),
});

const schemas = {
  acknowledge: section({
    ...common,
    incident: z.union([name, z.int().transform(String)]).optional(),
    subject: name.optional(),
    all: z.literal(true).optional(),
  }).refine(
    ({ incident, subject, all }) => [incident, subject, all].filter(Boolean).length === 1,
    'give one of incident, subject and all',
  ),
  mute: section({ ...common, ...lasting('mute') }),
  silence: section({ ...common, ...lasting('silence'), subject: name.optional() }),
};

export interface Caller {
  via: Via;
  /** A name that has been proved by a login. It counts, whatever the request says. */
  user?: string;
}

export interface Action {
  name: ActionName;
  by: string;
  via: Via;
  note?: string;
  requestId?: string;
  incident?: string;
  /** Without it or `incident`, the whole site. */
  subject?: string;
  for?: number;
  lift?: boolean;
}

/** Throws an InputError. */
export function parseAction(name: ActionName, request: unknown, { via, user }: Caller): Action {
  const data = parseRequest<Partial<Action>>(schemas[name], request);
  const by = user && data.by && data.by !== user ? `${user} (${data.by})` : user || data.by;
  if (!by) throw new InputError('by: say who is doing this');
  return { ...data, name, by, via, note: data.note || undefined };
}

/** `subjects` gives the ids that an action may name. Throws, with nothing done, for one that names another. */
export function perform(book: Book, action: Action, nowMs: number, subjects: () => Set<string>): void {
  const { requestId, subject } = action;
  const { requests } = book.notes;
  if (requestId !== undefined && requests.includes(requestId)) return;
  const isKnown = (id: string): boolean =>
    book.silences.items.has(id) || book.incidents.open.some((it) => it.subjects.includes(id)) || subjects().has(id);
  if (subject !== undefined && !isKnown(subject)) {
    throw new UnknownNameError(`nothing has the id "${subject}"${didYouMean(subject, subjects())}`);
  }
  ({ acknowledge, mute, silence })[action.name](book, action, nowMs);
  if (requestId !== undefined) book.note({ requests: [...requests, requestId].slice(-REQUESTS_REMEMBERED) });
}

function acknowledge(book: Book, { incident, subject, by, via, note }: Action, nowMs: number): void {
  const named = book.incidents.open.filter(({ id, subjects }) =>
    incident === undefined ? subject === undefined || subjects.includes(subject) : id === incident,
  );
  if (incident !== undefined && named.length === 0) throw new UnknownNameError(`there is no open incident ${incident}`);
  // What was done is often known only after the first acknowledgement.
  const addsNote = (known: string | undefined): boolean =>
    incident !== undefined && note !== undefined && note !== known;
  for (const it of named) {
    if (!it.acknowledged || addsNote(it.note)) book.incidents.acknowledge(it, { by, via, note }, nowMs);
  }
}

function mute(book: Book, { by, via, note, lift, for: forMs = DEFAULT_MS.mute }: Action, nowMs: number): void {
  if (lift && !book.mutes.items.has(SITE)) return;
  const until = lift ? undefined : iso(nowMs + forMs);
  if (until === undefined) book.mutes.delete(SITE);
  else book.mutes.set(SITE, { upToTurn: book.notes.turns, by, since: iso(nowMs), until });
  const sounding = book.incidents.open.filter(({ active, acknowledged }) => active && !acknowledged);
  const incidents = sounding.slice(0, MAX_INCIDENTS_NAMED).map(({ id }) => id);
  book.record({ type: 'muted', incidents, until, by, via, note }, nowMs);
}

function silence(book: Book, action: Action, nowMs: number): void {
  const { by, via, note, lift, subject, for: forMs = DEFAULT_MS.silence } = action;
  if (lift && !book.silences.items.has(subject ?? SITE)) return;
  const until = lift ? undefined : iso(nowMs + forMs);
  if (until === undefined) book.silences.delete(subject ?? SITE);
  else book.silences.set(subject ?? SITE, { subject, by, note, since: iso(nowMs), until });
  book.record({ type: 'silenced', subject, until, by, via, note }, nowMs);
}
