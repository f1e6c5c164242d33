import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { findDataDir } from '../../config/load.js';
import { hasData, REPLACED, restoreBackup } from '../../store/restore.js';
import { becomeOwnerOf } from '../data-owner.js';
import type { ConfigOptions } from '../options.js';
import { localTime, print } from '../terminal.js';

export default async function restore(file: string, options: ConfigOptions & { force?: boolean }): Promise<void> {
  const directory = findDataDir(options.config);
  const input = file === '-' ? process.stdin : (await open(file)).createReadStream();
  becomeOwnerOf(directory);
  const replaces = hasData(directory);
  if (replaces && !options.force) throw new Error(`${directory} already has data: --force replaces it`);
  const { gateway, takenAt } = await restoreBackup(input, directory);
  print(`Restored ${gateway} as of ${localTime(takenAt)}`);
  if (replaces) print(`The data that was there is in ${join(directory, REPLACED)}`);
}
