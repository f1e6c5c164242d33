// What the questions and the effects of an edit share: its assets before and after, and remarks that name them.
import type { AssetKind, Assets } from '../../../drivers/sdk/asset.js';
import { kindOf } from '../../assets/assets.js';
import type { Item, Items } from '../../config/edits/items.js';
import { versionOf } from '../../config/edits/items.js';
import { inSlices } from '../../runtime/async.js';

const MAX_NAMED = 5;

export interface AssetChange {
  kind: AssetKind;
  /** Left out for one that is added. */
  before?: Item;
  /** Left out for one that is retired. */
  after?: Item;
  /** Whichever there is, the later first. */
  item: Item;
  title: string;
}

export async function assetChanges(before: Items, after: Items, assets: Assets): Promise<AssetChange[]> {
  const changes: AssetChange[] = [];
  await inSlices(new Map([...before, ...after]), ([key, item]) => {
    const [old, now] = [before.get(key), after.get(key)];
    if (item.section !== 'asset' || (old && now && versionOf(old) === versionOf(now))) return;
    const title = String(item.inForce.name ?? item.name);
    changes.push({ kind: kindOf(assets, item.label as string), before: old, after: now, item, title });
  });
  return changes;
}

export function someOf(names: string[]): string {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
  return names.slice(0, MAX_NAMED).join(', ') + more;
}

/** The titles of the assets that each remark holds for, so that an edit of 150 alike says it once. */
export function byRemark(
  changes: AssetChange[],
  remarksOf: (change: AssetChange) => Iterable<string>,
): Map<string, string[]> {
  const titles = new Map<string, string[]>();
  for (const change of changes) {
    for (const remark of remarksOf(change)) {
      if (!titles.get(remark)?.push(change.title)) titles.set(remark, [change.title]);
    }
  }
  return titles;
}
