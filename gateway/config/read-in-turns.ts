// zod cannot be paused, and takes too long over an inventory for an alarm to wait. So a driver's schema is taken apart:
// its long lists are read item by item, then the rest, and its last `transform` has a turn of the event loop to itself.
import * as z from 'zod';
import { inTurnOfItsOwn, mapInSlices } from '../runtime/async.js';
import type { Reader } from './reader.js';
import { itemsOf } from './references.js';
import type { Path } from './yaml-file.js';

const LONG_LIST = 200;

/** Checks on the whole would be lost by taking it apart. */
const isPlain = ({ def }: z.ZodType): boolean => !def.checks?.length;

/** As `reader.read`. */
export async function readInTurns<T>(
  reader: Reader,
  schema: z.ZodType<T>,
  path: Path,
  omit: readonly string[],
): Promise<T | undefined> {
  const readWhole = (): T | undefined => reader.read(schema, path, omit);
  if (schema instanceof z.ZodPipe && schema.out instanceof z.ZodTransform && isPlain(schema)) {
    const given = await readInTurns(reader, schema.in as z.ZodType, path, omit);
    return given === undefined
      ? undefined
      : inTurnOfItsOwn(() => reader.check(schema.out as z.ZodType<T>, given, path, readWhole));
  }
  if (!(schema instanceof z.ZodObject && isPlain(schema))) return inTurnOfItsOwn(readWhole);

  const lists: Record<string, unknown[]> = {};
  for (const [key, part] of Object.entries(schema.shape)) {
    const list = part instanceof z.ZodDefault ? part.unwrap() : part;
    const items = list instanceof z.ZodArray && isPlain(list) ? itemsOf(reader, [...path, key]) : [];
    if (items.length > LONG_LIST)
      lists[key] = await mapInSlices(items, (item) => reader.read((list as z.ZodArray<z.ZodType>).element, item));
  }
  const keys = Object.keys(lists);
  const others = schema.extend(Object.fromEntries(keys.map((key) => [key, z.never().optional()])));
  const rest = await inTurnOfItsOwn(() => reader.read(others, path, [...omit, ...keys]));
  const lacksItems = reader.file.hasErrors && Object.values(lists).some((items) => items.includes(undefined));
  return rest && !lacksItems ? ({ ...rest, ...lists } as T) : undefined;
}
