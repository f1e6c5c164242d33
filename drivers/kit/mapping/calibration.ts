import type { Input, PropertyReader } from '../../sdk/index.js';
import { Fault } from './fault.js';
import { apply, plus } from './linear.js';

type Properties = Record<string, Input>;

/**
 * Adds to a reading of `temp` its node's `tempOffset`, and keeps the reading as it was as `tempRaw`. The offset is the
 * node's and not the field's, since one mapping serves many probes.
 */
export class Calibration {
  readonly #offsetName: string;
  readonly #rawName: string;
  readonly #constant: Input | undefined;
  readonly #isOffsetSent: boolean;
  readonly #isRawSent: boolean;

  /** `sent` are the mapping's fields, and `constants` the properties that it gives every node. */
  constructor(name: string, sent: readonly string[], constants: Readonly<Properties>) {
    this.#offsetName = `${name}Offset`;
    this.#rawName = `${name}Raw`;
    this.#constant = constants[this.#offsetName];
    this.#isOffsetSent = sent.includes(this.#offsetName);
    this.#isRawSent = sent.includes(this.#rawName);
  }

  /** Puts the raw value into `written`. */
  apply(raw: number, stored: PropertyReader | undefined, written: Properties): number | Fault {
    // A device that reports an offset of its own has applied it.
    if (this.#isOffsetSent) return raw;
    const offset = this.#constant ?? stored?.(this.#offsetName);
    if (offset === undefined) {
      if (stored?.(this.#rawName) !== undefined && !this.#isRawSent) written[this.#rawName] = null;
      return raw;
    }
    if (typeof offset !== 'number')
      return new Fault(`${this.#offsetName} must be a number such as -0.3, without quotes or a unit`);
    written[this.#rawName] = raw;
    return apply(plus(offset), raw);
  }
}
