import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, fstatSync, mkdirSync, openSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { needPackage } from '../support/programs.js';
import { scratch } from '../support/scratch.js';

/** An ext4 file system of the test's own, on a loop device, that can lose power, stall and fill up. */
export function card(megabytes = 96) {
  needPackage('e2fsprogs');
  needPackage('xfsprogs');
  if (process.getuid() !== 0) throw new Error('this test mounts a loop device, so it needs root');
  const directory = realpathSync(scratch());
  const [image, path] = [join(directory, 'card.img'), join(directory, 'card')];
  const mount = () => execFileSync('mount', ['-o', 'loop', image, path]);
  mkdirSync(path);
  execFileSync('mkfs.ext4', ['-q', '-b', '4096', '-m', '0', image, `${megabytes}M`], { stdio: 'ignore' });
  mount();
  onTestFinished(() => void spawnSync('umount', ['--lazy', path]));

  /** The kernel's folder for the device that a descriptor is on, which must be the card. */
  function deviceOf(descriptor) {
    const { dev } = fstatSync(descriptor);
    const device = `/sys/dev/block/${(dev >> 8) & 0xfff}:${(dev & 0xff) | ((dev >> 12) & 0xfff00)}`;
    const backing = readFileSync(`${device}/loop/backing_file`, 'utf8').trim();
    if (backing !== image) throw new Error(`${path} is not a loop mount of ${image}`);
    return device;
  }

  function withCard(use) {
    const descriptor = openSync(path, 'r');
    try {
      return use(deviceOf(descriptor), descriptor);
    } finally {
      closeSync(descriptor);
    }
  }

  /** These commands stop whatever file system they are given, so they get the very descriptor that was checked. */
  const onCard = (command, ...args) =>
    withCard((_, descriptor) =>
      execFileSync(command, [...args, '/proc/self/fd/3'], { stdio: ['ignore', 'ignore', 'inherit', descriptor] }),
    );

  return {
    dataDir: join(path, 'data'),
    /** To the block device, so with the file system's own journal. */
    bytesWritten: () =>
      withCard((device) => 512 * Number(readFileSync(`${device}/stat`, 'utf8').trim().split(/\s+/)[6])),
    /** Drops all that is not synced, even in the journal. Then `killWriter` is awaited, and the card comes back. */
    async cutPower(killWriter) {
      onCard('xfs_io', '-x', '-c', 'shutdown');
      await killWriter();
      execFileSync('umount', [path]);
      mount();
    },
    /** Blocks every write until the returned function is called. */
    stall() {
      const resume = () => void spawnSync('fsfreeze', ['--unfreeze', path]);
      onTestFinished(resume);
      onCard('fsfreeze', '--freeze');
      return resume;
    },
    fill: () =>
      spawnSync('dd', ['if=/dev/zero', `of=${join(path, 'filler')}`, 'bs=4k', 'oflag=append', 'conv=notrunc,fsync']),
    empty: () => rmSync(join(path, 'filler')),
  };
}
