// What is done with a store that may be damaged: reading all that can be read, keeping the evidence, and
// writing what was read into a new database.
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../../drivers/sdk/index.js';
import { checksumOf, seal, unseal } from './checksum.js';
import { encodeCommit, encodeFacts } from './commit-record.js';
import { type Contents, readContents } from './contents.js';
import { type Disk, LevelDisk, type Write } from './disk.js';
import { isEnvironmentFault } from './faults.js';
import { installDraft, readFormat, writeDraft } from './folder.js';
import { FORMATS } from './formats.js';
import { commitKey, PREFIX } from './layout.js';
import { damagedTables } from './tables.js';

const COPY_PREFIX = 'damaged-';
const COPIES_KEPT = 3;

export interface Examined {
  /** Left open, for the caller to close. */
  disk: LevelDisk;
  contents: Contents;
}

/** Opens and reads a store, repairing LevelDB's files if it must. `keepCopy` runs first if there is any damage. */
export async function examine(folder: string, keepCopy: () => Promise<void>): Promise<Examined> {
  const disk = new LevelDisk(folder);
  const corruptTables = await damagedTables(folder);
  const damage = [...(await missingFiles(folder)), ...corruptTables];
  const noteFailure = (error: unknown): undefined => {
    if (isEnvironmentFault(error)) throw error;
    damage.push(messageOf(error));
  };
  try {
    const contents = corruptTables.length > 0 ? undefined : await openAndRead(disk).catch(noteFailure);
    damage.push(...(await droppedFromLog(folder)));
    if (contents && damage.length + contents.damage.length === 0) return { disk, contents };

    // Copying the LOCK file of an open database would release its lock.
    await disk.close();
    await keepCopy();
    await (contents ? disk.open() : disk.repair());
    const salvaged = contents ?? (await readContents(disk));
    return { disk, contents: { ...salvaged, damage: [...damage, ...salvaged.damage] } };
  } catch (error) {
    await disk.close();
    throw error;
  }
}

/** What is wrong with a closed database that opening it would not show. */
export async function missingFiles(folder: string): Promise<string[]> {
  const damage = (await readFormat(folder)) === undefined ? ['the FORMAT file cannot be read'] : [];
  // LevelDB would open without it, as it was when that log was begun.
  if ((await logNames(folder)).length === 0) damage.push('the write-ahead log is missing');
  return damage;
}

async function openAndRead(disk: Disk): Promise<Contents> {
  await disk.open();
  return readContents(disk);
}

/** LevelDB skips a damaged block of its write-ahead log, and says so only in its LOG file. */
export async function droppedFromLog(folder: string): Promise<string[]> {
  const log = await readFile(join(folder, 'LOG'), 'utf8').catch(() => '');
  const bytes = [...log.matchAll(/dropping (\d+) bytes/g)].reduce((sum, [, count]) => sum + Number(count), 0);
  return bytes > 0 ? [`${bytes} bytes of the write-ahead log are corrupt`] : [];
}

async function logNames(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((name) => name.endsWith('.log'));
}

/** Opening a database deletes its write-ahead logs, skipped blocks and all, so they are read beforehand. */
export async function readLogs(folder: string): Promise<Map<string, Buffer>> {
  const logs = new Map<string, Buffer>();
  for (const name of await logNames(folder)) logs.set(name, await readFile(join(folder, name)));
  return logs;
}

/** Copies a closed store aside, for whoever wants to look, and returns the copy's path. */
export async function copyAside(folder: string, logs: Map<string, Buffer>, now: number): Promise<string> {
  const directory = dirname(folder);
  const older = (await readdir(directory)).filter((name) => name.startsWith(COPY_PREFIX)).sort();
  for (const name of older.slice(0, 1 - COPIES_KEPT)) await rm(join(directory, name), { recursive: true });
  const copy = join(directory, COPY_PREFIX + new Date(now).toISOString().replaceAll(':', ''));
  await cp(folder, copy, { recursive: true });
  for (const [name, bytes] of logs) await writeFile(join(copy, name), bytes);
  return copy;
}

/** Replaces the store by a new one that has its sound records, and closes the old. */
export async function rewrite(folder: string, { disk, contents }: Examined, now: number): Promise<void> {
  await writeDraft(folder, FORMATS.store, async (draft) => {
    let digest = 0;
    for await (const page of disk.pages()) {
      const sound = page.filter(([key, value]) => !key.startsWith(PREFIX.commit) && unseal(key, value) !== undefined);
      for (const [, value] of sound) digest = (digest + checksumOf(value)) >>> 0;
      await draft.write(sound.map(([key, value]): Write => ({ type: 'put', key, value })));
    }
    const number = (contents.last?.number ?? 0) + 1;
    const facts = encodeFacts([...contents.unfolded]);
    // With no commit to tell, the facts may be of any format.
    const record = encodeCommit(
      { format: contents.last?.format ?? 1, number, base: number, now: contents.last?.now ?? now, digest },
      facts,
    );
    await draft.write([{ type: 'put', key: commitKey(number), value: seal(commitKey(number), record) }]);
  }).finally(() => disk.close());
  await installDraft(folder);
}

/** Reads a copy, made under `scratch`, and leaves the store itself untouched. */
export async function readCopy(folder: string, scratch: string): Promise<Examined['contents']> {
  const copy = await mkdtemp(join(scratch, 'stillwatch-'));
  try {
    await cp(folder, copy, { recursive: true });
    const { disk, contents } = await examine(copy, async () => {});
    await disk.close();
    return contents;
  } finally {
    await rm(copy, { recursive: true });
  }
}
