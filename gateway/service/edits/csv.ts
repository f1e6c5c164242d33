// The asset list as a spreadsheet's CSV, out and in. A cell that says what is in force changes nothing, so a list that
// goes out and comes back untouched is an empty edit.
import { stringify } from 'csv-stringify/sync';
import { InputError } from '../../../drivers/sdk/index.js';
import { type Item, itemsOf, keyOf, versionOf } from '../../config/edits/items.js';
import type { AssetEdit, CsvPreview, EditableSite, Field, Value } from '../../console/edit-types.js';
import { inSlices, inTurnOfItsOwn, mapInSlices } from '../../runtime/async.js';
import { counted } from '../../terminal.js';
import { AssetFinder } from './asset-finder.js';
import { readCell } from './csv-cells.js';
import { type Row, readTable } from './csv-table.js';
import { fieldsOf } from './fields.js';
import { someOf } from './review.js';
import type { Revision } from './revision.js';

const OWN_COLUMNS = ['id', 'inventory', 'label', 'preset', 'version'].map(
  (key): Field => ({ key, title: key, type: 'text' }),
);
/** Any other cell that is empty takes the asset's own value away. */
const KEPT_IF_EMPTY = ['unit', 'preset'];

const SUMMARY = /^((grand |sub)?totals?|sum|average|count):?$/i;

const distinct = (fields: Field[]): Field[] => [...new Map(fields.map((field) => [field.key, field])).values()];

export async function csvOf({ kinds, assets }: EditableSite): Promise<string> {
  const keys = distinct(kinds.flatMap(({ fields }) => fields)).map(({ key }) => key);
  const columns = ['id', ...keys.slice(0, 2), 'preset', ...keys.slice(2), 'inventory', 'label', 'version'];
  const options = { columns, escape_formulas: true, record_delimiter: 'windows', quoted_match: /[;\t\r\n]/ } as const;
  const rows = await mapInSlices(assets, ({ properties, ...asset }) =>
    stringify([{ ...properties, ...asset }], options),
  );
  // Without the mark, Excel reads UTF-8 as the local code page.
  return stringify([], { ...options, bom: true, header: true }) + rows.join('');
}

/** `retire` also retires the assets that the file does not list. Throws an InputError that names the row. */
export async function editFromCsv(
  bytes: Uint8Array,
  revision: Revision,
  retire: boolean,
): Promise<Pick<CsvPreview, 'edit' | 'notes'>> {
  const running = await itemsOf(revision.config);
  const finder = new AssetFinder(revision, running);
  const fields = distinct(revision.config.site.assets.kinds.flatMap(fieldsOf));
  const { rows, ignored } = await inTurnOfItsOwn(() => readTable(bytes, [...OWN_COLUMNS, ...fields]));
  const unlisted = new Map([...running].filter(([, { section }]) => section === 'asset'));
  const byLooseId = new Map(Array.from(unlisted.values(), ({ name }) => [looseId(name), name]));
  const [assets, outdated, rowByKey] = [[] as AssetEdit[], [] as string[], new Map<string, number>()];

  await inSlices(rows, (row) => {
    try {
      const text = (key: string): string | undefined => row.cells.get(key)?.text || undefined;
      const hint = { id: text('id') ?? '', inventory: text('inventory'), label: text('label') };
      if (!hint.id) throw new InputError('it has no id');
      const [known, alike] = [finder.find(hint), byLooseId.get(looseId(hint.id))];
      if (!known && alike !== undefined && alike !== hint.id)
        throw new InputError(
          `the id "${hint.id}" looks like "${alike}" as a spreadsheet changes it: format the column as text`,
        );
      if (!known && (row.isLone || SUMMARY.test(hint.id)))
        throw new InputError(`"${hint.id}" looks like a total or a note, and not like a new asset: delete the row`);
      const name = known ?? finder.place(hint);
      const [key, item] = [keyOf(name), running.get(keyOf(name))];
      if (rowByKey.has(key)) throw new InputError(`the id "${hint.id}" is in row ${rowByKey.get(key)} too`);
      rowByKey.set(key, row.number);
      unlisted.delete(key);
      const inventory = running.get(keyOf({ section: 'inventory', name: name.inventory as string }));
      const { preset, ...properties } = differences(row, item, inventory?.own.unit);
      if (item && preset === undefined && Object.keys(properties).length === 0) return;
      if (item && (text('version') ?? versionOf(item)) !== versionOf(item))
        outdated.push(`${hint.id} (row ${row.number})`);
      assets.push({
        ...target(name, item),
        op: item ? 'set' : 'add',
        preset: preset as string | undefined,
        properties,
      });
    } catch (error) {
      throw error instanceof InputError ? new InputError(`row ${row.number}: ${error.message}`) : error;
    }
  });
  if (outdated.length > 0) {
    const advice = 'export the list again, or empty their "version" cells to overwrite that';
    throw new InputError(`since this list was exported, somebody has changed ${someOf(outdated)}: ${advice}`);
  }
  if (retire)
    assets.push(...Array.from(unlisted.values(), (item): AssetEdit => ({ ...target(item, item), op: 'remove' })));
  const left = `The file does not list ${counted(unlisted.size, 'asset')}, which ${retire ? 'will be retired' : 'will be left alone'}.`;
  const notes = [ignored.length > 0 && `These columns are ignored: ${ignored.join(', ')}.`, unlisted.size > 0 && left];
  return { edit: { assets }, notes: notes.filter((note) => note !== false) };
}

/** A spreadsheet drops leading zeros, and may change a letter's case. */
const looseId = (id: string): string =>
  id
    .toLowerCase()
    .normalize()
    .replace(/^0+(?=\d+$)/, '');

function target(
  { name, inventory, label }: Pick<Item, 'name' | 'inventory' | 'label'>,
  item?: Item,
): Omit<AssetEdit, 'op'> {
  return { id: name, inventory, label, seen: item && versionOf(item) };
}

function differences({ cells }: Row, item: Item | undefined, inventoryUnit: Value | undefined): Record<string, Value> {
  const { own = {}, inForce = {} } = item ?? {};
  const unitCell = cells.get('unit');
  const unit = (unitCell && readCell(unitCell)) ?? inForce.unit ?? inventoryUnit ?? 'C';
  const changed = [...cells].flatMap(([key, cell]): [string, Value][] => {
    if (key !== 'preset' && OWN_COLUMNS.some((column) => column.key === key)) return [];
    const value = readCell(cell, unit);
    if (value === null) return (own[key] ?? null) === null || KEPT_IF_EMPTY.includes(key) ? [] : [[key, null]];
    if (key === 'sensor' && looseId(String(value)) === looseId(String(inForce.sensor))) return [];
    return String(value) === String(inForce[key]).trim().normalize() ? [] : [[key, value]];
  });
  return Object.fromEntries(changed);
}
