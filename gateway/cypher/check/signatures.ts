import type { Returns } from '../functions/define.js';
import { SCALAR_FUNCTIONS } from '../functions/library.js';
import type { Role } from '../syntax/ast.js';
import { ALL_TYPES, NUMBERS, type TypeName } from '../values/types.js';

export interface Signature {
  name: string;
  minArgs: number;
  maxArgs: number;
  role?: Role;
  /** The types that each argument may have. Left out: any. */
  takes?: readonly (readonly TypeName[] | undefined)[];
  returns?: Returns;
}

/** A function that the engine evaluates. */
export interface Extension extends Signature {
  role: Role;
}

function aggregate(name: string, takes: (readonly TypeName[])[], returns?: Returns): Signature {
  return { name, minArgs: takes.length, maxArgs: takes.length, role: 'aggregate', takes, returns };
}

const SUMMABLE: readonly TypeName[] = [...NUMBERS, 'Duration'];

const STANDARD: Signature[] = [
  ...Array.from(SCALAR_FUNCTIONS.values(), ({ name, parameters, returns }) => ({
    name,
    minArgs: parameters.filter(({ optional }) => !optional).length,
    maxArgs: parameters.length,
    takes: parameters.map(({ types }) => types),
    returns,
  })),
  { name: 'coalesce', minArgs: 1, maxArgs: Infinity },
  { ...aggregate('count', [ALL_TYPES], 'Integer'), minArgs: 0 },
  aggregate('sum', [SUMMABLE], SUMMABLE),
  aggregate('avg', [SUMMABLE], ['Float', 'Duration']),
  aggregate('min', [ALL_TYPES], 'first argument'),
  aggregate('max', [ALL_TYPES], 'first argument'),
  aggregate('collect', [ALL_TYPES], 'List'),
  aggregate('stDev', [NUMBERS], 'Float'),
  aggregate('stDevP', [NUMBERS], 'Float'),
  aggregate('percentileCont', [NUMBERS, NUMBERS], 'Float'),
  aggregate('percentileDisc', [NUMBERS, NUMBERS], NUMBERS),
];

/** By name in lower case. */
export function signaturesWith(extensions: readonly Extension[]): ReadonlyMap<string, Signature> {
  return new Map([...STANDARD, ...extensions].map((signature) => [signature.name.toLowerCase(), signature]));
}
