import { relative } from 'node:path';
import { messageOf, type Site } from '../../drivers/sdk/index.js';
import { inspectQuery, type QueryDefinition, QueryError } from '../engine/index.js';
import { type Place, placeIn } from './problem.js';
import type { Reader } from './reader.js';
import { type QuerySettings, querySchema } from './schema.js';
import { readTextFile } from './text-file.js';
import type { Path } from './yaml-file.js';

interface QueryText {
  text: string;
  /** Where an offset in the text is, in the file that has it. */
  placeOf(offset: number): Place;
}

export interface CheckedQuery extends Pick<QueryText, 'placeOf'> {
  definition: QueryDefinition;
  inspection: ReturnType<typeof inspectQuery>;
}

export function readQuery(path: Path, reader: Reader, site: Site): CheckedQuery | undefined {
  const settings = reader.read(querySchema(site), path);
  const source = settings && findText(settings, path, reader);
  if (!settings || !source) return undefined;
  const { file: _file, ...rest } = settings;
  const definition = { ...rest, query: source.text };
  try {
    const inspection = inspectQuery(definition);
    for (const { message, offset } of inspection.warnings) reader.file.add(source.placeOf(offset), message, 'warning');
    checkParams(definition, path, reader);
    return { definition, inspection, placeOf: source.placeOf };
  } catch (error) {
    if (error instanceof QueryError) reader.file.add(source.placeOf(error.offset), error.message);
    else reader.report(path, messageOf(error));
    return undefined;
  }
}

function findText({ query, file }: QuerySettings, path: Path, reader: Reader): QueryText | undefined {
  if (query !== undefined && file === undefined) {
    return { text: query, placeOf: (offset) => reader.file.placeWithin([...path, 'query'], offset) };
  }
  if (file === undefined || query !== undefined) {
    reader.report(path, 'a query needs either "query", with its text, or "file"');
    return undefined;
  }
  const name = relative('.', file);
  try {
    const text = readTextFile(file);
    return { text, placeOf: (offset) => placeIn(name, text, offset) };
  } catch (error) {
    reader.report([...path, 'file'], `${name}: ${messageOf(error)}`);
    return undefined;
  }
}

/** A number compared with text, or with null, is neither above nor below it, so the rule would never fire. */
function checkParams({ query, params = {} }: QueryDefinition, path: Path, reader: Reader): void {
  const bounds = Array.from(
    query.matchAll(/(?<!<)[<>]=?\s*\$(\w+)|\$(\w+)\s*[<>](?!>)/g),
    (match) => match[1] ?? match[2],
  );
  for (const [name, value] of Object.entries(params)) {
    const isAlmostNumber = typeof value === 'string' && /^[-+]?\d+([.,]\d+)?\s*°?\s*[CF]?$/.test(value);
    if (!bounds.includes(name) || !(isAlmostNumber || value === null)) continue;
    const is = value === null ? 'is empty' : 'is text';
    const message = `${name} ${is}, and no reading is above or below that: write a number such as -18.5, without quotes or a unit`;
    reader.report([...path, 'params', name], message, 'warning');
  }
}
