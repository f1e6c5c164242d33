import { decode, encode, keyOf, same, type Value } from '../../cypher/index.js';
import type { Json } from '../facts.js';
import type { Invocation, TimeFunction } from './time-function.js';

type Mark = readonly [present: Json] | readonly [present: Json, previous: Json];

/** `advances` says whether the value that was present becomes the previous one. */
function previousFunction(
  name: string,
  advances: (call: Invocation<Mark>, was: Json, value: Value) => boolean,
): TimeFunction<Mark> {
  return {
    name,
    minArgs: 1,
    maxArgs: 2,
    hasTimer: false,
    settings: [1],

    evaluate(call) {
      const value = call.argument(0);
      const { mark } = call;
      const previous = mark && (advances(call, mark[0], value) ? mark[0] : mark[1]);
      call.mark = previous === undefined ? [encode(value)] : [encode(value), previous];
      return previous === undefined ? call.argument(1) : decode(previous);
    },
  };
}

/** A value can change while its row does not, if it reads a pattern or a relationship's nodes. */
export const previousValue = previousFunction(
  'drasi.previousValue',
  (call, was, value) => call.rowChanged || (call.isInTransaction && !same(decode(was), value)),
);

export const previousDistinctValue = previousFunction(
  'drasi.previousDistinctValue',
  (_, was, value) => keyOf(decode(was)) !== keyOf(value),
);
