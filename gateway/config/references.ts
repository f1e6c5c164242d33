// Ids, and the places that name them. It reads the file as written, so that a mistake elsewhere in an entry
// neither hides a wrong name nor makes a right one look wrong.
import { didYouMean } from '../../drivers/sdk/index.js';
import type { SourceEntry } from './config.js';
import type { Reader } from './reader.js';
import type { Path } from './yaml-file.js';

export function itemsOf(reader: Reader, path: Path): Path[] {
  const list = reader.valueAt(path);
  return Array.isArray(list) ? list.map((_, index) => [...path, index]) : [];
}

export function checkReferences(reader: Reader, sources: (SourceEntry | undefined)[]): void {
  const sourceIds = collectIds(reader, 'sources', 'source');
  const queryIds = collectIds(reader, 'queries', 'query');
  collectIds(reader, 'reactions', 'reaction');
  for (const query of itemsOf(reader, ['queries'])) {
    for (const path of itemsOf(reader, [...query, 'sources'])) checkName(reader, path, 'source', sourceIds);
  }
  for (const reaction of itemsOf(reader, ['reactions'])) {
    for (const path of itemsOf(reader, [...reaction, 'queries'])) checkName(reader, path, 'query', queryIds);
  }

  const isInventory = (path: Path): boolean => reader.valueAt([...path, 'kind']) === 'inventory';
  const inventories = itemsOf(reader, ['sources'])
    .filter(isInventory)
    .map((path) => String(reader.valueAt([...path, 'id'])));
  for (const [index, source] of sources.entries()) {
    for (const { into } of source?.driver.produces?.(source.settings) ?? []) {
      if (into) checkName(reader, ['sources', index, ...into.path], 'inventory', inventories, into.source);
    }
  }
}

function collectIds(reader: Reader, section: string, what: string): string[] {
  const ids: string[] = [];
  for (const entry of itemsOf(reader, [section])) {
    const id = reader.valueAt([...entry, 'id']);
    if (typeof id !== 'string') continue;
    if (ids.includes(id)) reader.report([...entry, 'id'], `another ${what} has the id "${id}"`);
    ids.push(id);
  }
  return ids;
}

function checkName(reader: Reader, path: Path, what: string, known: string[], name = reader.valueAt(path)): void {
  if (typeof name !== 'string' || known.includes(name)) return;
  reader.report(path, `there is no ${what} "${name}"${didYouMean(name, known)}`);
}
