import { statSync } from 'node:fs';
import { userInfo } from 'node:os';

/** Node has it, and its type declarations lack it. */
type WithGroups = { initgroups(user: string, group: number): void };

/**
 * Under sudo, goes on as the user that the gateway runs as. Files that root made would lock that user out, and
 * root's permissions say nothing about that user's.
 */
export function becomeOwnerOf(dataDir: string): void {
  const owner = process.getuid?.() === 0 ? statSync(dataDir, { throwIfNoEntry: false }) : undefined;
  if (!owner || owner.uid === 0) return;
  process.seteuid?.(owner.uid);
  const { username } = userInfo();
  process.seteuid?.(0);
  (process as unknown as WithGroups).initgroups(username, owner.gid);
  process.setgid?.(owner.gid);
  process.setuid?.(owner.uid);
}
