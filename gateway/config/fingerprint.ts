import { createHash } from 'node:crypto';
import { inspect } from 'node:util';

const IN_FULL = { depth: null, maxArrayLength: null, maxStringLength: null };
const CHARACTERS_PER_UPDATE = 16_384;

/** Equal for equal values. They are hashed piece by piece, since a large inventory as one text takes many megabytes. */
export function fingerprintOf(value: unknown): string {
  const hash = createHash('sha256');
  let unhashed = '';
  describe(value, [], (piece) => {
    unhashed += piece;
    if (unhashed.length < CHARACTERS_PER_UPDATE) return;
    hash.update(unhashed);
    unhashed = '';
  });
  return hash.update(unhashed).digest('hex');
}

function describe(value: unknown, ancestors: unknown[], write: (piece: string) => void): void {
  const isPlain = Array.isArray(value) || (value instanceof Object && value.constructor === Object);
  // The settings of a user's own driver may hold anything, even themselves.
  if (!isPlain || ancestors.includes(value)) {
    write(
      typeof value === 'string'
        ? JSON.stringify(value)
        : `<${typeof value === 'number' ? value : inspect(value, IN_FULL)}>`,
    );
    return;
  }
  ancestors.push(value);
  write(Array.isArray(value) ? `[${value.length}` : JSON.stringify(Object.keys(value)));
  for (const item of Object.values(value)) describe(item, ancestors, write);
  ancestors.pop();
}
