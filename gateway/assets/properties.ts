// The properties that describe an asset's node, whatever its kind.
import * as z from 'zod';
import type { AssetKind } from '../../drivers/sdk/asset.js';
import type { Input } from '../../drivers/sdk/index.js';

export type Properties = Record<string, Input>;

export const DEFAULT_SILENT_AFTER_MS = 30 * 60_000;

/** Lowest first. */
const LIMITS = ['criticalLow', 'low', 'high', 'criticalHigh'];

const figure = z.number().nullish();
const minutes = z.number().positive().nullish();

/** A limit that is text would be neither above nor below any reading, and its alarm would never fire. */
export const assetProperties = z.looseObject({
  name: z.string().nullish(),
  unit: z.string().nullish(),
  ...Object.fromEntries(LIMITS.map((name) => [name, figure])),
  delayMinutes: minutes,
  silentMinutes: minutes,
  calibrationDue: z.iso.date('must be a date such as 2027-03-31').nullish(),
});

export function misorderedLimits(properties: Properties): string | undefined {
  const given = LIMITS.filter((name) => typeof properties[name] === 'number');
  for (let index = 1; index < given.length; index++) {
    const [lower, upper] = [given[index - 1] as string, given[index] as string];
    const [low, high] = [properties[lower] as number, properties[upper] as number];
    if (low > high) return `${lower} (${low}) is above ${upper} (${high})`;
  }
  return undefined;
}

export const numberOf = (value: Input | undefined): number | undefined =>
  typeof value === 'bigint' || Number.isFinite(value) ? Number(value) : undefined;

/** A node's plain `low`, `unit` and the like are those of its first reading. Others have their own, such as `humidityLow`. */
export function settingName({ readings }: Pick<AssetKind, 'readings'>, property: string, key: string): string {
  return property === readings[0].property ? key : `${property}${key.charAt(0).toUpperCase()}${key.slice(1)}`;
}

/** How old a reading of this node may be and still count as current. */
export function silentAfterMs(properties: Properties, byDefaultMs: number): number {
  const own = numberOf(properties.silentMinutes);
  return own === undefined ? byDefaultMs : own * 60_000;
}
