// The four tables of the Modbus Application Protocol V1.1b3, sections 4.3 and 6.1 to 6.4.

export const TABLES = {
  coil: { readCode: 1, isBits: true, maxCount: 2000, prefix: 0 },
  discrete: { readCode: 2, isBits: true, maxCount: 2000, prefix: 1 },
  input: { readCode: 4, isBits: false, maxCount: 125, prefix: 3 },
  holding: { readCode: 3, isBits: false, maxCount: 125, prefix: 4 },
} as const;

export type Table = keyof typeof TABLES;
export const TABLE_NAMES = Object.keys(TABLES) as Table[];
export const LAST_ADDRESS = 0xffff;

/** Adjacent registers or bits. `address` is zero-based, as on the wire. */
export interface Span {
  table: Table;
  address: number;
  count: number;
}

/** The one-based number with its table's digit in front, which many manuals give: holding 1 is 40002. */
export function manualNumber(table: Table, address: number): string {
  return `${TABLES[table].prefix}${String(address + 1).padStart(4, '0')}`;
}

/** What a number would mean if it had been copied from such a manual. Only ever a hint: 32886 is a real address too. */
export function numberingHint(table: Table, typed: number): string | undefined {
  const [, prefix, digits] = /^([134])(\d{4,5})$/.exec(String(typed)) ?? [];
  const meant = TABLE_NAMES.find((name) => String(TABLES[name].prefix) === prefix);
  const address = Number(digits) - 1;
  const isLikely = meant === table || typed > LAST_ADDRESS || (meant === 'holding' && table === 'input');
  if (!meant || !isLikely || address < 0 || address > LAST_ADDRESS) return undefined;
  return `addresses count from 0, as on the wire: if the manual says ${typed}, it probably means ${meant} ${address}`;
}

export function formatSpan({ table, address, count }: Span): string {
  return `${table} ${address}${count > 1 ? `-${address + count - 1}` : ''}`;
}

export function formatWord(word: number): string {
  return word.toString(16).toUpperCase().padStart(4, '0');
}
