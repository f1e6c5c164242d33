import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openStore } from '../../../gateway/store/open-store.js';
import { memoryLog } from '../../support/log.js';

export const batch = (changes) => ({
  now: 1000,
  facts: [],
  queued: [],
  dequeued: [],
  chunks: [],
  droppedChunks: [],
  ...changes,
});
export const element = (key, value) => ({ kind: 'element', key, value });
export const elementsOf = (contents) => Object.fromEntries(contents.facts.of('element'));

export async function open(directory) {
  const log = memoryLog();
  const opened = await openStore(directory, Date.now(), log);
  onTestFinished(() => opened.store.close());
  return { ...opened, log };
}

/** The store's files whose names fit, largest first. */
export function filesOf(directory, pattern) {
  const folder = join(directory, 'store');
  const files = readdirSync(folder).filter((name) => pattern.test(name));
  return files.map((name) => join(folder, name)).sort((a, b) => statSync(b).size - statSync(a).size);
}
