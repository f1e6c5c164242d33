// What a board can carry: how many assets, with room left for their alarms. See docs/reference/config.md.
import type { DeclaredElement, StandingRow } from '../../drivers/sdk/index.js';
import { silentAfterMs } from '../assets/properties.js';
import type { SourceEntry } from '../config/config.js';
import {
  countOperators,
  HEAP_BYTES,
  type Inspection,
  inspectQuery,
  LIMITS,
  maxElementsPerSource,
} from '../engine/index.js';
import { RULE_SHARE, readsIncidents } from '../incidents/settings.js';
import { catalog, type GatewayConfig } from './catalog.js';

/** What each was measured to take by itself, and in each operator of the queries that read it. */
const BYTES = { asset: { own: 4400, perOperator: 145 }, incident: { own: 3000, perOperator: 365 } };
/** The rest of the heap is for the program itself, and for the work of one commit. */
const ROOM_BYTES = HEAP_BYTES * 0.75 - 25 * 2 ** 20;
/** So that one rule can alarm for every asset at once, and still leave room for the others. */
const INCIDENTS_PER_ASSET = 1 / RULE_SHARE;
/** At most, more than people could ever go through. */
const INCIDENTS = { least: 1000, most: 225_000 };

export interface Capacity {
  /** How many assets may all alarm at once. */
  assets: number;
  /** How many elements one source may have. */
  elements: number;
  incidents: number;
}

/** Finding it plans every query, and an edit asks three times. */
const capacities = new WeakMap<GatewayConfig, Capacity>();

export function capacityOf(config: GatewayConfig): Capacity {
  const capacity = capacities.get(config) ?? reckon(config);
  capacities.set(config, capacity);
  return capacity;
}

function reckon(config: GatewayConfig): Capacity {
  const operators = { asset: 0, incident: 0, gateway: 0 };
  const ownLabels = ownLabelsOf(config);
  for (const query of config.queries) operators[subjectOf(inspectQuery(query), ownLabels)] += countOperators(query);
  const bytesOf = (kind: keyof typeof BYTES): number => BYTES[kind].own + BYTES[kind].perOperator * operators[kind];
  const alarmBytes = config.alarms.length > 0 ? INCIDENTS_PER_ASSET * bytesOf('incident') : 0;
  const engineLimit = maxElementsPerSource(operators.asset + operators.incident + operators.gateway);
  const fitting = Math.min(Math.floor(ROOM_BYTES / (bytesOf('asset') + alarmBytes)), LIMITS.elementsPerSource);
  const elements = Math.max(fitting, engineLimit);
  const assets = alarmBytes > 0 ? fitting : elements;
  // Without an inventory, sensors make the assets, and there is no telling how many.
  const assetsBytes = Math.min(sizeOf(config) || assets, elements) * bytesOf('asset');
  const incidents = Math.floor((ROOM_BYTES - assetsBytes) / bytesOf('incident'));
  return { assets, elements, incidents: Math.min(Math.max(incidents, INCIDENTS.least), INCIDENTS.most) };
}

/** The labels of the few nodes that describe the gateway itself. */
function ownLabelsOf({ sources }: GatewayConfig): string[] {
  const own = sources.filter(({ kind }) => catalog.implied.includes(kind));
  return own.flatMap(({ driver, settings }) => driver.produces?.(settings) ?? []).map(({ label }) => label);
}

/** What a query has rows for. */
function subjectOf(inspection: Inspection, ownLabels: string[]): 'asset' | 'incident' | 'gateway' {
  if (readsIncidents(inspection)) return 'incident';
  const labels = inspection.uses.filter(({ kind }) => kind === 'label');
  return labels.length > 0 && labels.every(({ name }) => ownLabels.includes(name)) ? 'gateway' : 'asset';
}

const declaredBy = ({ driver, settings }: SourceEntry): DeclaredElement[] => driver.inventory?.elements(settings) ?? [];
const sizeOf = ({ sources }: GatewayConfig): number => sources.reduce((sum, it) => sum + declaredBy(it).length, 0);

/** Throws for inventories that the board cannot carry, unless they are no larger than those that are `running`. */
export function refuseIfTooLarge(config: GatewayConfig, running?: GatewayConfig): void {
  const [size, { assets }] = [sizeOf(config), capacityOf(config)];
  if (size <= assets) return;
  if (running && size <= sizeOf(running) && assets >= capacityOf(running).assets) return;
  throw new Error(
    `the inventory has ${size} nodes and relationships, and under these rules this board can watch ${assets}: ` +
      `split the site, leave out some rules, or give Node more than its ${Math.round(HEAP_BYTES / 2 ** 20)} MB of heap`,
  );
}

/** At a start there is no other config to go on with, so each inventory is cut to what fits, with an alarm about the rest. */
export function fitToBoard(
  config: GatewayConfig,
  { elements }: Capacity,
): { config: GatewayConfig; alarms: StandingRow[] } {
  const isTooLarge = (source: SourceEntry): boolean => declaredBy(source).length > elements;
  const alarms = config.sources.filter(isTooLarge).map((source) => {
    const [declared, { id }] = [declaredBy(source), source.params];
    const first = declared[elements] as DeclaredElement;
    const message =
      `${declared.length - elements} of the ${declared.length} entries of the inventory ${id} are not watched, ` +
      `from ${first.id} on, since this board can carry only ${elements}`;
    return { rowId: id, data: { alarm: 'inventory-too-large', id: `source/${id}`, severity: 'critical', message } };
  });
  const sources = config.sources.map((source) =>
    isTooLarge(source)
      ? {
          ...source,
          settings: source.driver.inventory?.truncate(source.settings, elements),
          fingerprint: `${source.fingerprint} ${elements}`,
        }
      : source,
  );
  return { config: { ...config, sources }, alarms };
}

/** What a reload removes is kept for as long as the slowest sensor's readings count as current. */
export function keepRemovedMsOf({ sources, site }: GatewayConfig): number {
  const longestMs = Math.max(...site.assets.kinds.map((kind) => kind.silentAfterMs));
  return sources.flatMap(declaredBy).reduce((ms, it) => Math.max(ms, silentAfterMs(it.properties, 0)), longestMs);
}
