/** What the gateway ought to do about "above 32 for `waitMs`", said as plainly as possible. */
export class Model {
  now = 0;
  waitMs;
  /** By id: `{temp, since, isAlarmed}`. */
  freezers = {};
  /** Every reading's temperature, in order. No two are equal. */
  readings = [];
  /** `id ADD time` and `id DELETE time`, in order. */
  alarms = [];

  constructor(waitMs) {
    this.waitMs = waitMs;
  }

  copy() {
    const freezers = Object.fromEntries(Object.entries(this.freezers).map(([id, freezer]) => [id, { ...freezer }]));
    return Object.assign(new Model(), this, { freezers, readings: [...this.readings], alarms: [...this.alarms] });
  }

  get alarmed() {
    return Object.keys(this.freezers)
      .filter((id) => this.freezers[id].isAlarmed)
      .sort();
  }

  advance(to) {
    for (const [id, { since }] of Object.entries(this.freezers)) {
      if (since + this.waitMs <= to) this.#set(id, true, Math.max(since + this.waitMs, this.now));
    }
    this.now = to;
  }

  reading(id, temp) {
    this.freezers[id] ??= { isAlarmed: false };
    const freezer = this.freezers[id];
    this.readings.push(temp);
    freezer.temp = temp;
    freezer.since = temp > 32 ? (freezer.since ?? this.now) : undefined;
    if (temp <= 32) this.#set(id, false, this.now);
  }

  /** An edit keeps each start, and moves the due time either way. */
  edit(waitMs) {
    this.waitMs = waitMs;
    for (const [id, { since }] of Object.entries(this.freezers)) this.#set(id, since + waitMs <= this.now, this.now);
  }

  /** A wait begun since `startedAt` keeps its length, an older one gains the downtime, and a fired one stays fired. */
  shift(startedAt, byMs) {
    this.now += byMs;
    for (const freezer of Object.values(this.freezers)) {
      if (freezer.since === undefined) continue;
      freezer.since = freezer.since >= startedAt ? freezer.since + byMs : Math.min(freezer.since, startedAt + byMs - 1);
      if (freezer.isAlarmed) freezer.since = Math.min(freezer.since, this.now - this.waitMs);
    }
    this.advance(this.now);
  }

  #set(id, isAlarmed, at) {
    if (this.freezers[id].isAlarmed === isAlarmed) return;
    this.freezers[id].isAlarmed = isAlarmed;
    this.alarms.push(`${id} ${isAlarmed ? 'ADD' : 'DELETE'} ${new Date(at).toISOString()}`);
  }
}
