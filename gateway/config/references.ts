// Ids, and the places that name them. It reads the file as written, so that a mistake elsewhere in an entry
// neither hides a wrong name nor makes a right one look wrong.
import { didYouMean } from '../../drivers/sdk/index.js';
import { RECORDS_ID } from '../records/settings.js';
import type { SourceEntry } from './config.js';
import type { Reader } from './reader.js';
import { packRules } from './rule-file.js';
import type { Path } from './yaml-file.js';

export function itemsOf(reader: Reader, path: Path): Path[] {
  const list = reader.valueAt(path);
  return Array.isArray(list) ? list.map((_, index) => [...path, index]) : [];
}

/** A query that names a rule has the rule's name, unless it has an id. */
export function idAt(reader: Reader, entry: Path): unknown {
  return reader.valueAt([...entry, 'id']) ?? reader.valueAt([...entry, 'rule']);
}

/** `implied` are the ids of the sources and queries that the file has without listing them. */
export function checkReferences(
  reader: Reader,
  sources: (SourceEntry | undefined)[],
  implied: { sources: string[]; queries: string[] },
): void {
  const sourceIds = [...collectIds(reader, 'sources', 'source'), ...implied.sources];
  const queryIds = [...collectIds(reader, 'queries', 'query'), ...implied.queries];
  collectIds(reader, 'reactions', 'reaction');
  for (const query of itemsOf(reader, ['queries'])) {
    for (const path of itemsOf(reader, [...query, 'sources'])) checkName(reader, path, 'source', sourceIds);
  }
  for (const reaction of itemsOf(reader, ['reactions'])) {
    for (const path of itemsOf(reader, [...reaction, 'queries'])) {
      const name = String(reader.valueAt(path));
      if (queryIds.includes(name) || !packRules().includes(name)) checkName(reader, path, 'query', queryIds);
      else reader.report(path, `there is no query "${name}": add "- rule: ${name}" to the queries`);
    }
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
    const id = idAt(reader, entry);
    if (typeof id !== 'string') continue;
    if (id === RECORDS_ID && what !== 'query') reader.report([...entry, 'id'], `the id "${id}" is the gateway's own`);
    if (ids.includes(id)) reader.report([...entry, 'id'], `another ${what} has the id "${id}"`);
    ids.push(id);
  }
  return ids;
}

function checkName(reader: Reader, path: Path, what: string, known: string[], name = reader.valueAt(path)): void {
  if (typeof name !== 'string' || known.includes(name)) return;
  reader.report(path, `there is no ${what} "${name}"${didYouMean(name, known)}`);
}
