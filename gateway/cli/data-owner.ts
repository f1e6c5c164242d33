import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

/**
 * Under sudo, runs `stillwatch ARGS` as the user that the gateway runs as, takes its exit status and returns true.
 * Files that root made would lock that user out, and root's permissions say nothing about that user's. It takes a
 * new process, since Debian's Node refuses `setuid`.
 */
export function handOverToOwnerOf(dataDir: string, args: string[], input: number | 'inherit' = 'inherit'): boolean {
  const owner = process.getuid?.() === 0 ? statSync(dataDir, { throwIfNoEntry: false }) : undefined;
  if (!owner || owner.uid === 0) return false;
  const identity = [`--reuid=${owner.uid}`, `--regid=${owner.gid}`, '--init-groups'];
  const { error, status } = spawnSync('setpriv', [...identity, ...process.argv.slice(0, 2), ...args], {
    stdio: [input, 'inherit', 'inherit'],
  });
  if (error) throw error;
  process.exitCode = status ?? 1;
  return true;
}
