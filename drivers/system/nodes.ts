import type { GatewayReport, Production } from '../sdk/index.js';
import type { NodeState } from '../sdk/own-nodes.js';

export interface DiskSpace {
  freeBytes: number;
  totalBytes: number;
}

/** Free space changes with every commit. Unrounded, reporting it would cause the next commit, for ever. */
const FREE_STEP_MB = 10;

export const PRODUCTIONS: Production[] = [
  {
    label: 'Gateway',
    properties: ['id', 'startedAt', 'outageStartedAt', 'outageSeconds', 'wasCutOff', 'clockBehindSeconds'].concat([
      'storeHealthy',
      'storeError',
      'storeDamaged',
      'diskFreeMB',
      'diskFreePercent',
    ]),
  },
  { label: 'Component', properties: ['id', 'name', 'role', 'type', 'status', 'reason', 'backlog'] },
  { label: 'Query', properties: ['id', 'errors', 'error'] },
];

/** What is known from the first instant of a start, and changes only when the clock is stepped. */
export function startNode({ id, startedAt, lastRun, clockBehindMs, store }: GatewayReport): NodeState {
  const outageMs = lastRun && Math.max(startedAt - lastRun.endedAt, 0);
  const properties = {
    startedAt: new Date(startedAt),
    outageStartedAt: outageMs === undefined ? null : new Date(startedAt - outageMs),
    outageSeconds: Math.round((outageMs ?? 0) / 1000),
    wasCutOff: lastRun?.clean === false,
    clockBehindSeconds: Math.round(clockBehindMs / 1000),
    storeDamaged: store.damage.length > 0,
  };
  return { label: 'Gateway', id, properties };
}

export function healthNodes(
  { id, store, components, queries }: GatewayReport,
  disk: DiskSpace | undefined,
): NodeState[] {
  const space = disk && {
    diskFreeMB: Math.floor(disk.freeBytes / 1e6 / FREE_STEP_MB) * FREE_STEP_MB,
    diskFreePercent: Math.floor((100 * disk.freeBytes) / disk.totalBytes),
  };
  return [
    {
      label: 'Gateway',
      id,
      properties: { storeHealthy: store.state !== 'failing', storeError: store.reason ?? null, ...space },
    },
    ...components.map(({ id: name, role, type, status, reason = null, backlog = 0 }) => ({
      label: 'Component',
      // A source and a reaction may have the same name.
      id: `${role}/${name}`,
      properties: { name, role, type, status, reason, backlog },
    })),
    ...queries.map(({ id, errors, error = null }) => ({ label: 'Query', id, properties: { errors, error } })),
  ];
}
