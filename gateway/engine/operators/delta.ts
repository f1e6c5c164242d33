// A reading changes one property of a node, and most of a rule does not depend on that property. So a row that is put
// again comes with a delta, and an expression whose inputs are not in it keeps the value that it has in the row.

/**
 * A set of a row's inputs, one bit each: properties by name, whichever element has them, and the values in its slots.
 * A slot's bit is set only if its value differs.
 */
export type Delta = number;

/**
 * Stands for a row's order, and for the inputs that have no bit. Every expression reads it, so it comes with each row
 * that is new to its receiver, and from each operator that does not keep track.
 */
export const UNTRACKED: Delta = 1;

/** The inputs for which no bit of their own is left share this one. Any higher is no small integer on a 32-bit board. */
export const SHARED: Delta = 1 << 29;

/** What an expression reads if it may have another value whenever it is evaluated. */
export const EVERYTHING: Delta = -1;
