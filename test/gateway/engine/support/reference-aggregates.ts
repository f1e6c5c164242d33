import { EvaluationError, isNumber, keyOf, order, type Value } from '../../../../gateway/cypher/index.js';

interface Given {
  value: Value;
  extra: Value;
}

const NUMERIC = ['sum', 'avg', 'stDevP', 'percentileDisc', 'drasi.linearGradient'];

// The generated values are small multiples of a half, so these sums and products are exact.
const total = (values: Value[]) => values.reduce((sum: number, value) => sum + Number(value), 0);
const comoment = (xs: Value[], ys: Value[]) =>
  xs.length * total(xs.map((x, i) => Number(x) * Number(ys[i]))) - total(xs) * total(ys);

const RESULTS: Record<string, (values: Value[], given: Given[]) => Value> = {
  count: (values) => BigInt(values.length),
  collect: (values) => values,
  sum: (values) => (values.every((value) => typeof value === 'bigint') ? BigInt(total(values)) : total(values)),
  avg: (values) => (values.length > 0 ? total(values) / values.length : null),
  min: (values) => values.toSorted(order)[0] ?? null,
  max: (values) => values.toSorted(order).at(-1) ?? null,
  stDevP: (values) => (values.length < 2 ? 0 : Math.sqrt(comoment(values, values) / values.length ** 2)),
  percentileDisc: (values, given) =>
    values.toSorted(order)[Math.ceil(Number(given[0]?.extra) * values.length) - 1] ?? null,
  'drasi.last': (_, given) => given.toSorted((a, b) => order(a.extra, b.extra)).at(-1)?.value ?? null,
  'drasi.linearGradient': (xs, given) => {
    const ys = given.map(({ extra }) => extra);
    return comoment(xs, xs) === 0 ? null : comoment(xs, ys) / comoment(xs, xs) + 0;
  },
};

export const aggregate = {
  /** What a row with these arguments gives, if anything. */
  given({ name }, args: Value[], changedAt: number): Given | undefined {
    if (name === 'drasi.last') return { value: args[0], extra: changedAt };
    if (args.includes(null)) return undefined;
    if (NUMERIC.includes(name) && !args.every(isNumber)) throw new EvaluationError('not a number');
    return { value: args[0] ?? true, extra: args[1] ?? null };
  },

  of({ name, distinct }, all: Given[]): Value {
    const isFirst = ({ value }, i) => all.findIndex((other) => keyOf(other.value) === keyOf(value)) === i;
    const given = distinct ? all.filter(isFirst) : all;
    return RESULTS[name](
      given.map(({ value }) => value),
      given,
    );
  },
};
