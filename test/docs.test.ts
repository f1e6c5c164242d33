import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { catalog } from '../gateway/cli/drivers.js';
import { loadConfig } from '../gateway/config/load.js';
import { scratch } from './support/scratch.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const blocksOf = (page, language) =>
  Array.from(read(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs')), ([, text]) => text);

test.each(['getting-started', 'config', 'drivers/file', 'drivers/schedule', 'drivers/system'])(
  'the YAML in %s loads',
  async (page) => {
    const blocks = blocksOf(`docs/${page}.md`, 'yaml');
    expect(blocks).not.toEqual([]);
    for (const block of blocks) {
      const file = join(scratch(), 'stillwatch.yaml');
      writeFileSync(file, block);
      await loadConfig(file, catalog, { UPLINK_TOKEN: 'token' });
    }
  },
);

test("the library's example prints what it says", () => {
  const directory = scratch();
  mkdirSync(join(directory, 'node_modules'));
  symlinkSync(ROOT, join(directory, 'node_modules/stillwatch'));
  writeFileSync(join(directory, 'main.mjs'), blocksOf('docs/library.md', 'js')[0]);
  expect(execFileSync(process.execPath, ['main.mjs'], { cwd: directory, encoding: 'utf8' })).toBe('ADD a\n');
});
