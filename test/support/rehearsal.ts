// The built `stillwatch sim`, with its output piped.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { background } from './programs.js';
import { scratch } from './scratch.js';
import { CLI } from './site.js';

const seconds = (time) => time.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);

/** `config` is text or values. The scenario starts at midnight, so a line's `at` is the seconds since the start. */
export function rehearse(config, scenario, { args = [], env = {}, directory = scratch() } = {}) {
  const temporary = join(directory, 'tmp');
  mkdirSync(temporary);
  writeFileSync(join(directory, 'stillwatch.yaml'), typeof config === 'string' ? config : stringify(config));
  const typed =
    typeof scenario === 'string' ? scenario : stringify({ start: '2026-01-05 00:00', speed: 3600, ...scenario });
  writeFileSync(join(directory, 'scenario.yaml'), typed);
  const program = background(process.execPath, [CLI, 'sim', '--scenario', 'scenario.yaml', ...args], {
    cwd: directory,
    env: { ...process.env, TZ: 'UTC', TMPDIR: temporary, ...env },
  });
  return Object.assign(program, {
    directory,
    temporary,
    /** Those of one topic whose text starts with `start`. */
    lines: (topic, start = '') =>
      Array.from(program.output.matchAll(/^(\d\d:\d\d:\d\d) {2}(\w+) +(.*)$/gm))
        .filter((line) => line[2] === topic && line[3].startsWith(start))
        .map(([, time, , text]) => ({ at: seconds(time), text })),
  });
}
