// A card written from the built image, and its boot partition as a user's computer sees it.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, truncateSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const VERSION = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8')).version;
export const PACKAGE = join(PROJECT, `build/stillwatch_${VERSION}_arm64.deb`);
const IMAGE = join(PROJECT, `build/stillwatch_${VERSION}_arm64.img.zst`);
export const CARD_BYTES = 4 * 2 ** 30;

export function flash(file) {
  if (!existsSync(IMAGE)) throw new Error('there is no image to test: npm run package:image');
  execFileSync('sha256sum', ['--check', `${basename(IMAGE)}.sha256`], { cwd: dirname(IMAGE) });
  execFileSync('zstd', ['-qd', IMAGE, '-o', file]);
  truncateSync(file, CARD_BYTES);
  const drive = ['-i', `${file}@@4M`];
  return {
    file,
    save: (name, input) => execFileSync('mcopy', [...drive, '-o', '-', `::${name}`], { input }),
    /** Undefined if there is no such file. */
    read(name) {
      const { status, stdout } = spawnSync('mtype', [...drive, `::${name}`], { encoding: 'utf8' });
      return status === 0 ? stdout : undefined;
    },
    copyOut: (name, to) => execFileSync('mcopy', [...drive, `::${name}`, to]),
  };
}

/** The built package under another version. */
export function repack(folder, version) {
  const tree = join(folder, `package-${version}`);
  execFileSync('dpkg-deb', ['--raw-extract', PACKAGE, tree]);
  execFileSync('sed', ['-i', `s/^Version: .*/Version: ${version}/`, join(tree, 'DEBIAN/control')]);
  execFileSync('sed', [
    '-i',
    `s/"version": ".*"/"version": "${version}"/`,
    join(tree, 'usr/lib/stillwatch/package.json'),
  ]);
  execFileSync('dpkg-deb', ['--root-owner-group', '-Zzstd', '--build', tree, `${tree}.deb`]);
  return readFileSync(`${tree}.deb`);
}
