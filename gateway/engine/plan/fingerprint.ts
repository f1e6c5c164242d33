import { type Call, type Expression, mapChildren, print } from '../../cypher/index.js';
import { timeFunctionOf } from '../functions.js';
import { digest } from '../keys.js';
import type { Chain } from './chain.js';

/**
 * The name under which a call's marks are stored. It stands for the function and what it watches, and for how many
 * calls like it come earlier. Layout, durations and the values of parameters are no part of it.
 */
export function tableName(call: Call, chain: Chain): string {
  const text = print(withoutSettings(call));
  return `${call.name}.${digest(`${chain.ordinal(text)} ${text}`)}`;
}

function withoutSettings(e: Expression): Expression {
  if (e.kind !== 'call') return mapChildren(e, withoutSettings);
  if (e.name === 'duration') return { ...e, args: [] };
  const settings = timeFunctionOf(e.name)?.settings ?? [];
  return { ...e, args: e.args.filter((_, i) => !settings.includes(i)).map(withoutSettings) };
}
