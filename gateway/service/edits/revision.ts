// A revision is a file with the staff's edits over it: what runs, and what the store keeps of it.
import { type Log, messageOf } from '../../../drivers/sdk/index.js';
import { changesBetween, packSnapshot, snapshotOf, unpackSnapshot } from '../../config/edits/changes.js';
import { itemsOf } from '../../config/edits/items.js';
import { Merger } from '../../config/edits/merge.js';
import type { EditableConfig } from '../../config/edits/origin.js';
import type { Amendment, Overlay } from '../../config/edits/overlay.js';
import type { EditableSite, EditChange } from '../../console/edit-types.js';
import type { Json } from '../../engine/index.js';
import { iso } from '../../incidents/time.js';
import { inTurnOfItsOwn } from '../../runtime/async.js';
import type { KeptFacts } from '../../runtime/kept-facts.js';
import { catalog, type GatewayConfig } from '../catalog.js';

/** Every other fact of the kind is an amendment. */
const [SNAPSHOT, DROPPED] = ['snapshot', 'dropped'];
const MAX_DROPPED_KEPT = 200;
const MAX_NOTICES = 10;

export type EditableGatewayConfig = EditableConfig<NonNullable<GatewayConfig['broker']>>;

export interface StoredEdits {
  overlay: Overlay;
  /** The items that last ran, packed, so that a file which was changed during a stop is journalled too. */
  snapshot: string | undefined;
  dropped: EditableSite['dropped'];
}

export interface Revision extends StoredEdits {
  file: EditableGatewayConfig;
  config: EditableGatewayConfig;
  /** What a changed file has changed, for the journal. */
  fileChanges: EditChange[];
  /** What an operator must know of that. */
  notices: string[];
  /** Why the file runs alone, if it does. The overlay is then kept for the next reload. */
  failure?: string;
}

export const isEditable = (config: GatewayConfig): config is EditableGatewayConfig => config.origin !== undefined;

export function readEdits(facts: ReadonlyMap<string, Json>): StoredEdits {
  const amendments = [...facts].filter(([key]) => key !== SNAPSHOT && key !== DROPPED);
  return {
    overlay: new Map(amendments as unknown as [string, Amendment][]),
    snapshot: facts.get(SNAPSHOT) as string | undefined,
    dropped: (facts.get(DROPPED) ?? []) as StoredEdits['dropped'],
  };
}

/** It goes into the next commit. */
export function writeEdits(facts: KeptFacts, { overlay, snapshot, dropped }: StoredEdits): void {
  const wanted = new Map<string, unknown>([
    ...overlay,
    [SNAPSHOT, snapshot],
    [DROPPED, dropped.length > 0 ? dropped : undefined],
  ]);
  for (const key of new Set([...facts.items.keys(), ...wanted.keys()])) facts.set(key, wanted.get(key) as Json);
}

/** What is to run of a file that has just been read. */
export async function reviseFile(file: EditableGatewayConfig, last: StoredEdits, nowMs: number): Promise<Revision> {
  const merger = await Merger.of(file, catalog);
  const { config, overlay, dropped } = await merger.fit(last.overlay, nowMs);
  const items = config === file ? merger.items : await itemsOf(config);
  const snapshot = await inTurnOfItsOwn(() => snapshotOf(items));
  const packed = await inTurnOfItsOwn(() => packSnapshot(snapshot));
  const isNews = last.snapshot !== undefined && last.snapshot !== packed;
  const more =
    dropped.length > MAX_NOTICES ? [`${dropped.length - MAX_NOTICES} more of the staff's edits were dropped`] : [];
  return {
    ...{ file, config, overlay, snapshot: packed },
    dropped: [...dropped.map((message) => ({ at: iso(nowMs), message })), ...last.dropped].slice(0, MAX_DROPPED_KEPT),
    fileChanges: isNews
      ? await inTurnOfItsOwn(() => changesBetween(unpackSnapshot(last.snapshot as string), snapshot))
      : [],
    notices: [...dropped.slice(0, MAX_NOTICES), ...more],
  };
}

/** At a start there is no other config to go on with. */
export function reviseAtStart(file: EditableGatewayConfig, last: StoredEdits, nowMs: number): Promise<Revision> {
  return reviseFile(file, last, nowMs).catch((error: unknown) => {
    const failure = `the staff's edits are not in force until a reload succeeds: ${messageOf(error)}`;
    return { ...last, file, config: file, fileChanges: [], notices: [failure], failure };
  });
}

/** The warnings of one config that another lacks. */
export function newWarnings(config: GatewayConfig, other: GatewayConfig): string[] {
  const known = new Set(other.warnings.map(({ message }) => message));
  return config.warnings.map(({ message }) => message).filter((message) => !known.has(message));
}

export function logRevision({ notices, config, file }: Revision, log: Log): void {
  for (const line of notices) log.warn(line);
  for (const line of newWarnings(config, file)) log.warn(`with the staff's edits, ${line}`);
}
