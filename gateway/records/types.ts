// What the records tell the outside. It is all JSON, and instants are as Date#toISOString gives them.

export type Severity = 'warning' | 'critical';

export interface Incident {
  /** A number, counted from 1 for each gateway. */
  id: string;
  query: string;
  /** Its kind, such as `too-warm`. */
  alarm: string;
  /** The `id` column of the alarm's row. */
  subject?: string;
  /** That, or the `ids` column of a row that is about several. */
  subjects: string[];
  /** The worst of the latest episode. */
  severity: Severity;
  message: string;
  /** When `message` was true: it is taken as the alarm is raised, and again if it gets worse. */
  messageAt: string;
  /** The worst `value` of the latest episode. */
  peak?: number;
  /** When its alarm was first raised. */
  openedAt: string;
  /** How often its alarm has been raised. The three times below are those of the latest. */
  episodes: number;
  onsetAt: string;
  alarmedAt: string;
  endedAt?: string;
  /** Whether its alarm stands. */
  active: boolean;
  acknowledged: boolean;
  acknowledgedAt?: string;
  acknowledgedBy?: string;
  /** What was done. */
  note?: string;
}

export interface Mute {
  /** It holds for the incidents that stood when it was asked for. Any other sounds the siren. */
  incidents: string[];
  by: string;
  since: string;
  until: string;
}

export interface Silence {
  /** Left out: the whole site. */
  subject?: string;
  by: string;
  note?: string;
  since: string;
  until: string;
}

export interface RecordsHealth {
  /** While `failing`, history and journal wait in memory. Alarms are not affected. */
  state: 'ok' | 'failing';
  reason?: string;
}

export interface IncidentList {
  now: string;
  /** Those that are active or not acknowledged: active before ended, critical before warning, then newest first. */
  incidents: Incident[];
  mute?: Mute;
  silences: Silence[];
  records: RecordsHealth;
}

export const ACTIONS = ['acknowledge', 'mute', 'silence'] as const;
export type ActionName = (typeof ACTIONS)[number];

export type Via = 'console' | 'cli' | 'mqtt' | 'button';

/** Who did something. */
export interface Actor {
  by: string;
  via: Via;
  note?: string;
}

export type JournalEvent =
  | { type: 'opened' | 'worsened' | 'dropped'; incident: Incident }
  /** With a `reason`, its alarm did not clear in the ordinary way. */
  | { type: 'ended'; incident: Incident; reason?: string }
  | ({ type: 'acknowledged'; incident: Incident } & Actor)
  /** Without `until`, it was lifted. */
  | ({ type: 'muted'; incidents: string[]; until?: string } & Actor)
  | ({ type: 'silenced'; subject?: string; until?: string } & Actor)
  | { type: 'config'; changes: string[] }
  | { type: 'outage'; from: string; clean: boolean; clockBehindMs: number }
  /** History from `since` on was stamped before the step. If `moved`, it has been moved with the clock. */
  | { type: 'clock-step'; shiftMs: number; since: string; moved: boolean }
  /** Damage, or something that could not be kept. */
  | { type: 'loss'; what: string };

export type JournalEntry = JournalEvent & { number: number; at: string };

/** An entry with a sentence about it. */
export type JournalLine = JournalEntry & { text: string };

/** One recorded property of one node. */
export interface Series {
  label: string;
  id: string;
  property: string;
}

/** How a probe was set up, from the properties of its node. */
export interface Setup {
  name?: string;
  unit?: string;
  low?: number;
  high?: number;
  /** Calibrated value minus raw value. */
  offset?: number;
  certificate?: string;
  calibrationDue?: string;
}

export interface Point {
  from: string;
  to: string;
  min: number;
  mean: number;
  max: number;
}

export interface Gap {
  from: string;
  to: string;
  /** Less than the whole where readings came and went. */
  missingMs: number;
}

export interface History extends Series {
  from: string;
  to: string;
  /** The latest in the period. Values are in its unit. */
  setup: Setup;
  /** Oldest first. Draw no line between two points unless one's `to` is the next one's `from`. */
  points: Point[];
  gaps: Gap[];
}

/** Without readings, it has only its coverage. */
export interface Figures {
  /** The part of the time, from 0 to 1, for which the value is known. */
  coverage: number;
  min?: number;
  minAt?: string;
  max?: number;
  maxAt?: string;
  mean?: number;
  /** Mean kinetic temperature. Only where the unit is C or F. */
  mkt?: number;
}

/** One episode of an incident, with what people did about it. */
export interface Excursion extends Incident {
  /** From its onset to its end, or to now. */
  durationMs: number;
  actions: JournalLine[];
}

export interface SeriesReport extends History {
  total: Figures;
  days: (Figures & { day: string })[];
  /** Each set-up that was in use, from when. */
  setups: (Setup & { from: string })[];
}

export interface Report {
  gateway: string;
  timezone: string;
  /** Local days, both included. */
  firstDay: string;
  lastDay: string;
  madeAt: string;
  series: SeriesReport[];
  excursions: Excursion[];
  /** Outages, clock steps, config changes, silences and losses. */
  events: JournalLine[];
  /** What a reader must know before trusting it, such as damage. */
  warnings: string[];
}

export const CSV_TABLES = ['days', 'intervals', 'excursions', 'gaps', 'journal'] as const;
export type CsvTable = (typeof CSV_TABLES)[number];
