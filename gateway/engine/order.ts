import { type Element, order, type Value } from '../cypher/index.js';

type Part = Order | Value;

/**
 * A row's place among the rows of its stage: by `major`, then by `minor`. A stage that makes rows pairs its input's
 * order with what it adds, so orders share their parts, and comparing siblings skips all that they have in common.
 * Wherever two orders tie on `major`, their `minor`s have the same shape.
 */
export class Order {
  constructor(
    readonly major: Part,
    readonly minor: Part,
    /** Whether greater `major`s come first. */
    readonly descending = false,
  ) {}

  static ofElement(element: Element): Order {
    return new Order(element.id, element.key);
  }
}

export function compareOrders(a: Part, b: Part): number {
  if (a === b) return 0;
  if (!(a instanceof Order)) return b instanceof Order ? -1 : order(a, b);
  if (!(b instanceof Order)) return 1;
  const major = compareOrders(a.major, b.major);
  return major === 0 ? compareOrders(a.minor, b.minor) : a.descending ? -major : major;
}

export const byOrder = (a: { order: Order }, b: { order: Order }): number => compareOrders(a.order, b.order);
