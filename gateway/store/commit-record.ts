// The value of a `commit/` record. docs/extend/storage.md describes it.
import { constants, deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Json, Report } from '../engine/facts.js';
import type { StoredFact, StoredKind } from './layout.js';

/** A card is written in blocks of twice this size, so compressing less would seldom save one. */
const COMPRESS_FROM = 2048;

export interface CommitHead {
  format: number;
  number: number;
  /** The oldest commit whose facts are not yet under their own keys. */
  base: number;
  /** The clock checkpoint, in epoch ms. */
  now: number;
  /** The sum of the checksums of all records but the commits, modulo 2^32. */
  digest: number;
}

export interface CommitRecord extends CommitHead {
  facts: StoredFact[];
}

/** One without a value is a removal. */
type Single = [kind: StoredKind, key: string, value?: Json];

/**
 * Most facts are reports, and like sensors report the same properties. So a run of them has its names and a time once.
 * Then each report has its key, its distance from that time, and its values.
 */
type Run = [names: string[], at: number, ...reports: Json[]];

const isRun = (entry: Single | Run): entry is Run => Array.isArray(entry[0]);

function startRun(report: Report): Run {
  return [report.filter((_, index) => index % 2 === 1) as string[], report[0]];
}

function continues(run: Run, report: Report): boolean {
  const names = run[0];
  if (report.length !== 2 * names.length + 1) return false;
  for (let index = 0; index < names.length; index++) if (names[index] !== report[2 * index + 1]) return false;
  return true;
}

export function encodeFacts(facts: readonly StoredFact[]): string {
  const entries: (Single | Run)[] = [];
  let run: Run | undefined;
  for (const { kind, key, value } of facts) {
    if (kind !== 'report' || value === undefined) {
      entries.push(value === undefined ? [kind, key] : [kind, key, value]);
      continue;
    }
    const report = value as Report;
    if (!run || !continues(run, report)) {
      run = startRun(report);
      entries.push(run);
    }
    run.push(key, report[0] - run[1]);
    for (let index = 2; index < report.length; index += 2) run.push(report[index] as Json);
  }
  return JSON.stringify(entries);
}

function factsOf(entry: Single | Run): StoredFact[] {
  if (!isRun(entry)) return [{ kind: entry[0], key: entry[1], value: entry[2] }];
  const [names, at, ...reports] = entry;
  const facts: StoredFact[] = [];
  for (let start = 0; start < reports.length; start += 2 + names.length) {
    const properties = names.flatMap((name, index) => [name, reports[start + 2 + index] as Json]);
    const value: Report = [at + (reports[start + 1] as number), ...properties];
    facts.push({ kind: 'report', key: reports[start] as string, value });
  }
  return facts;
}

/** LevelDB does not compress its log, and fifty freezers' facts are much alike. `facts` is from `encodeFacts`. */
export function encodeCommit(head: CommitHead, facts: string, { compresses } = { compresses: true }): string {
  const packed =
    !compresses || facts.length < COMPRESS_FROM
      ? facts
      : `"${deflateRawSync(facts, { level: constants.Z_BEST_SPEED }).toString('base64')}"`;
  return `${JSON.stringify(head).slice(0, -1)},"facts":${packed}}`;
}

export function decodeCommit(json: string): CommitRecord {
  const { facts, ...head }: CommitHead & { facts: (Single | Run)[] | string } = JSON.parse(json);
  const entries: (Single | Run)[] =
    typeof facts === 'string' ? JSON.parse(inflateRawSync(Buffer.from(facts, 'base64')).toString()) : facts;
  return { ...head, facts: entries.flatMap(factsOf) };
}
