// The time functions by their definitions, over a log of all that each row has been, with no timers and no marks.
import { Element, instantMs, isList, keyOf, Moment, Path, type Value } from '../../../../gateway/cypher/index.js';
import type { Tuple } from './reference.js';
import type { ReferenceGraph } from './reference-graph.js';

interface Moments {
  now: number;
  args: Value[];
  /** What the row held. */
  content: string;
  /** Whether a transaction changed the row here. */
  isChange: boolean;
}

export class ReferenceTime {
  now = 0;
  private isTransaction = false;
  private logs = new Map<unknown, Map<string, Moments[]>>();
  private earlier = this.logs;
  private readonly serials = new Map<Element, number>();

  constructor(private readonly graph: ReferenceGraph) {}

  /** A row that is not seen from one `begin` to the next has left, and its log is gone. */
  begin(now: number, isTransaction: boolean): void {
    this.now = now;
    this.isTransaction = isTransaction;
    this.earlier = this.logs;
    this.logs = new Map();
  }

  changedAt(site: unknown, tuple: Tuple): number {
    return this.log(site, tuple, []).findLast(({ isChange }, i) => isChange || i === 0)!.now;
  }

  call(e, tuple: Tuple, args: Value[]): Value {
    const log = this.log(e, tuple, args);
    const [first, second, third] = args;
    const { now } = this;
    switch (e.name) {
      case 'drasi.trueFor': {
        const start = log[log.findLastIndex((entry) => entry.args[0] !== true) + 1];
        return second === null ? null : start !== undefined && now - start.now >= Number(second);
      }
      case 'drasi.trueLater':
      case 'drasi.trueUntil':
      case 'drasi.future':
        return second === null ? null : now >= instantMs(second, '')! && first;
      case 'drasi.trueNowOrLater':
        return second === null ? null : first;
      case 'drasi.previousValue': {
        const before = log[log.findLastIndex(({ isChange }) => isChange) - 1];
        return before ? before.args[0] : (second ?? null);
      }
      case 'drasi.previousDistinctValue': {
        const other = log.findLast((entry) => keyOf(entry.args[0]) !== keyOf(first));
        return other ? other.args[0] : (second ?? null);
      }
      case 'watch.latch':
        return log.findLast((entry) => entry.args.includes(true))?.args[0] === true;
      default: {
        const instants = Array.from({ length: Number(third) }, (_, i) => now - 1 - i);
        const covered = instants.filter((ms) => log.findLast((entry) => entry.now <= ms)?.args[0] === true);
        return covered.length >= Number(second);
      }
    }
  }

  read(name: string, [element, ...args]): Value {
    if (element === null || args.includes(null)) return null;
    const versions = this.graph.versions.get(element.id) ?? [];
    if (name === 'drasi.changeDateTime') return Moment.fromEpochMs(element.changedAt);
    if (name === 'watch.reportedAt') {
      const at = this.graph.reports.get(element.id)?.get(args[0]);
      return at === undefined ? null : Moment.fromEpochMs(at);
    }
    const [from, to] = args.slice(0, 2).map((arg) => instantMs(arg, '')!);
    const inForce = versions.findLast(({ changedAt }) => changedAt <= from);
    if (name === 'drasi.getVersionByTimestamp') return inForce ?? null;
    return versions.filter((each) => (each.changedAt >= from && each.changedAt <= to) || (args[2] && each === inForce));
  }

  private log(site: unknown, { id, vars, calls }: Tuple, args: Value[]): Moments[] {
    const before = this.earlier.get(site)?.get(id) ?? [];
    const aggregates = [...(calls ?? [])].filter(([e]) => e.role === 'aggregate').map(([, value]) => value);
    const content = this.describe([...vars.values(), ...aggregates, ...args]);
    const isChange = this.isTransaction && content !== before.at(-1)?.content;
    const log = [...before, { now: this.now, args, content, isChange }];
    this.logs.set(site, (this.logs.get(site) ?? new Map()).set(id, log));
    return log;
  }

  /** Tells 1 from 1.0, and one report of an element from the next. */
  private describe(value: Value): string {
    if (isList(value)) return `[${value.map((item) => this.describe(item))}]`;
    if (value instanceof Path) return this.describe(value.elements);
    if (!(value instanceof Element) || value.changedAt < 0) return typeof value + keyOf(value);
    if (!this.serials.has(value)) this.serials.set(value, this.serials.size);
    return `version ${this.serials.get(value)}`;
  }
}
