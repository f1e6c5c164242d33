// Reads a whole store and says what is wrong with it. Three things show damage: a record's own checksum, a
// hole in the commit numbers, and the digest, which changes if a record has vanished or come back.
import type { TimerFact } from '../engine/facts.js';
import { checksumOf, unseal } from './checksum.js';
import { type CommitRecord, decodeCommit } from './commit-record.js';
import type { Disk } from './disk.js';
import { FactTable } from './fact-table.js';
import { PREFIX, parseChunkKey, parseFactKey, parseTimer, type SizedChunk } from './layout.js';

export interface Contents {
  /** The latest commit. Undefined only where damage took them all. */
  last: CommitRecord | undefined;
  facts: FactTable;
  /** The facts that are only in the commit log, and not yet under their own keys. */
  unfolded: FactTable;
  /** In due order. */
  timers: TimerFact[];
  /** By query, oldest first. */
  chunks: Map<string, SizedChunk[]>;
  damage: string[];
}

export function noContents(): Contents {
  return {
    last: undefined,
    facts: new FactTable(),
    unfolded: new FactTable(),
    timers: [],
    chunks: new Map(),
    damage: [],
  };
}

export async function readContents(disk: Disk): Promise<Contents> {
  const contents = noContents();
  const commits: CommitRecord[] = [];
  let digest = 0;
  let unreadable = 0;
  for await (const page of disk.pages()) {
    for (const [key, sealed] of page) {
      const text = unseal(key, sealed);
      if (text === undefined) unreadable++;
      else if (key.startsWith(PREFIX.commit)) commits.push(decodeCommit(text));
      else {
        digest = (digest + checksumOf(sealed)) >>> 0;
        addRecord(contents, key, text);
      }
    }
  }

  const last = commits.at(-1);
  const commitLog = commits.filter(({ number }) => number >= (last?.base ?? 0));
  for (const { kind, key, value } of commitLog.flatMap(({ facts }) => facts)) {
    contents.facts.set(kind, key, value);
    contents.unfolded.set(kind, key, value);
  }

  const { damage } = contents;
  const missing = last ? last.number - last.base + 1 - commitLog.length : 0;
  if (unreadable > 0) damage.push(`records that fail their checksum: ${unreadable}`);
  if (!last) damage.push('no commit could be read');
  if (missing > 0) damage.push(`commits missing: ${missing}`);
  if (last && last.digest !== digest && unreadable === 0) damage.push('records are missing or out of date');
  return { ...contents, last };
}

function addRecord({ facts, timers, chunks }: Contents, key: string, text: string): void {
  if (key.startsWith(PREFIX.fact)) facts.set(...parseFactKey(key), JSON.parse(text));
  else if (key.startsWith(PREFIX.timer)) timers.push(parseTimer(key, JSON.parse(text)));
  else if (key.startsWith(PREFIX.outbox)) {
    const range = { ...parseChunkKey(key), bytes: text.length };
    const ranges = chunks.get(range.queryId);
    if (ranges) ranges.push(range);
    else chunks.set(range.queryId, [range]);
  }
}
