// The items, as the API lists them.
import { PRESETS, type PresetName } from '../../assets/freezer.js';
import { type Item, itemsOf, keyOf, type Section, versionOf } from '../../config/edits/items.js';
import { editedKeys, isInForce } from '../../config/edits/overlay.js';
import type {
  EditableAccount,
  EditableAsset,
  EditablePerson,
  EditableRota,
  EditableSite,
} from '../../console/edit-types.js';
import { mapInSlices } from '../../runtime/async.js';
import { fieldsOf } from './fields.js';
import type { Revision } from './revision.js';

export async function listSite({ config, overlay, dropped }: Revision): Promise<EditableSite> {
  const items = [...(await itemsOf(config)).values()];
  const of = (section: Section): Item[] => items.filter((item) => item.section === section);
  const named = <T>(item: Item, values: object = item.own): T =>
    ({ name: item.name, version: versionOf(item), ...values }) as T;
  const assetOf = (item: Item): EditableAsset => {
    const { preset, ...properties } = item.inForce;
    const amendment = overlay.get(keyOf(item));
    return {
      ...{ id: item.name, inventory: item.inventory as string, label: item.label as string, version: versionOf(item) },
      ...{ preset: preset as string | undefined, properties, own: Object.keys(item.own) },
      edited: amendment ? editedKeys(amendment) : [],
    };
  };
  return {
    kinds: config.site.assets.kinds.map((kind) => ({
      ...{ label: kind.label, noun: kind.noun, fields: fieldsOf(kind) },
      presets: (kind.presets as PresetName[]).map((name) => ({
        name,
        low: PRESETS[name].low,
        high: PRESETS[name].high,
      })),
    })),
    inventories: of('inventory').map(({ name, own }) => ({ id: name, ...own })),
    assets: await mapInSlices(of('asset'), assetOf),
    retired: [...overlay.values()]
      .filter(isInForce)
      .flatMap(({ name: id, inventory, label, staff, retired }) =>
        inventory && label && !staff ? [{ id, inventory, label, name: retired?.name?.toString() }] : [],
      ),
    channels: config.paging?.channels.map(({ params }) => params.id) ?? [],
    people: of('person').map((item) => named<EditablePerson>(item)),
    rotas: of('rota').map((item) => named<EditableRota>(item)),
    accounts: of('account').map((item) => named<EditableAccount>(item, { role: item.own.role })),
    dropped,
  };
}
