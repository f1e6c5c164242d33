import type { Production } from '../../drivers/sdk/index.js';
import { RECORDS_ID, RECORDS_PRODUCTIONS } from '../records/settings.js';
import type { SourceEntry } from './config.js';
import type { Need } from './rule-file.js';

interface Supply extends Production {
  /** The source whose elements they are. */
  owner: string;
}

/** What some sources can put into the graph. */
export class Supplies {
  private constructor(
    private readonly known: Supply[],
    /** The sources whose drivers do not say what they produce, and so may produce anything. */
    private readonly open: string[],
  ) {}

  static of(sources: SourceEntry[], hasRecords = false): Supplies {
    const known = sources.flatMap(({ driver, params, settings }) =>
      (driver.produces?.(settings) ?? []).map((made) => ({ ...made, owner: made.into?.source ?? params.id })),
    );
    if (hasRecords) known.push(...RECORDS_PRODUCTIONS.map((made) => ({ ...made, owner: RECORDS_ID })));
    return new Supplies(
      known,
      sources.filter(({ driver }) => !driver.produces).map(({ params }) => params.id),
    );
  }

  /** Those that a query with these `sources` sees. */
  from(owners: string[] | undefined): Supplies {
    if (!owners) return this;
    return new Supplies(
      this.known.filter(({ owner }) => owners.includes(owner)),
      this.open.filter((owner) => owners.includes(owner)),
    );
  }

  get isOpen(): boolean {
    return this.open.length > 0;
  }

  get labels(): Set<string> {
    return new Set(this.known.map(({ label }) => label));
  }

  /** With no labels, those of every element. */
  propertiesOf(labels: readonly string[]): string[] {
    return this.known
      .filter(({ label }) => labels.length === 0 || labels.includes(label))
      .flatMap(({ properties }) => properties);
  }

  isNumber(label: string, property: string): boolean {
    return this.known.some((supply) => supply.label === label && supply.numbers?.includes(property));
  }

  meet({ label, anyOf }: Need): boolean {
    return this.isOpen || this.propertiesOf([label]).some((name) => anyOf.includes(name));
  }
}
