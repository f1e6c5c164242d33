import type { Input } from '../../drivers/sdk/index.js';

export interface QueryDefinition {
  id: string;
  query: string;
  params?: Record<string, Input>;
  /** Default: every source. */
  sources?: string[];
  joins?: { id: string; keys: { label: string; property: string }[] }[];
  /** Default 1000. */
  outboxCapacity?: number;
  /** How long versions are kept, in ms, if the query reads them. */
  history?: number;
}
