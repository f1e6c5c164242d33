import { cpSync, existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';

const listing = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => `${name} ${statSync(join(folder, name)).size}`)
    .join('\n');

/**
 * Copies the data folder of a gateway in this process as a crash would leave it. LevelDB's threads go on opening, writing
 * and compacting meanwhile, so a copy counts only if no file changed under it. They get no new work, and soon stop.
 */
export function crashCopy(dataDir, copy) {
  while (existsSync(dataDir)) {
    try {
      const before = listing(dataDir);
      cpSync(dataDir, copy, { recursive: true, filter: (path) => !basename(path).endsWith('.sock') });
      if (listing(dataDir) === before) return;
    } catch (error) {
      if (error.code !== 'ENOENT') throw error;
    }
    rmSync(copy, { recursive: true, force: true });
  }
  throw new Error(`${dataDir} does not exist`);
}
