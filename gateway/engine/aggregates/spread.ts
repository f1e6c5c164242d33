import { Duration, isNumber, Moment, type Value, wrongType } from '../../cypher/index.js';
import type { Accumulator, AggregateFunction, Contribution } from './accumulator.js';
import { Exact } from './exact.js';

type Figure = number | bigint;

/**
 * The sums that variance and slope are made of. They are exact, so the textbook formulas, which subtract large and
 * nearly equal numbers, lose nothing.
 */
class Moments implements Accumulator {
  private count = 0;
  private nonFinite = 0;
  private x = Exact.ZERO;
  private y = Exact.ZERO;
  private xx = Exact.ZERO;
  private xy = Exact.ZERO;

  /** `xx` and `xy` are `count` times the sums of the products of the distances from the means. */
  constructor(private readonly finish: (count: number, xx: Exact, xy: Exact) => Value) {}

  add(contribution: Contribution): void {
    this.change(contribution, 1);
  }

  remove(contribution: Contribution): void {
    this.change(contribution, -1);
  }

  result(): Value {
    if (this.nonFinite > 0) return Number.NaN;
    const { x, y, xx, xy } = this;
    const count = Exact.of(this.count);
    return this.finish(this.count, count.times(xx).minus(x.times(x)), count.times(xy).minus(x.times(y)));
  }

  private change({ value, extra }: Contribution, sign: 1 | -1): void {
    this.count += sign;
    const figures = [value, extra ?? 0] as Figure[];
    if (!figures.every((figure) => Number.isFinite(Number(figure)))) {
      this.nonFinite += sign;
      return;
    }
    const [x, y] = figures.map(Exact.of) as [Exact, Exact];
    const operation = sign > 0 ? 'plus' : 'minus';
    this.x = this.x[operation](x);
    this.y = this.y[operation](y);
    this.xx = this.xx[operation](x.times(x));
    this.xy = this.xy[operation](x.times(y));
  }
}

export function acceptNumber(name: string, value: Value): Figure {
  if (isNumber(value)) return value;
  throw wrongType(`${name}()`, 'a number', value);
}

function deviation(name: string, lostDegrees: number): AggregateFunction {
  return {
    name,
    accept: (value) => acceptNumber(name, value),
    create: () =>
      new Moments((count, xx) => (count < 2 ? 0 : Math.sqrt(xx.over(Exact.of(count * (count - lostDegrees)))))),
  };
}

export const stDev = deviation('stDev', 1);
export const stDevP = deviation('stDevP', 0);

export const linearGradient: AggregateFunction = {
  name: 'drasi.linearGradient',
  accept(value, index) {
    if (index === 0 && value instanceof Moment) return value.epochMs;
    if (index === 0 && value instanceof Duration) return value.approximateMs;
    return acceptNumber('drasi.linearGradient', value);
  },
  create: () => new Moments((_, xx, xy) => (xx.isZero ? null : xy.over(xx))),
};
