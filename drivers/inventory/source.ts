// Other sources put readings on an inventory's nodes, so it never writes a node whole. At each start it dispatches
// only the difference between what it declares now and what it declared last time, which its position holds. A restart
// with the same config thus changes nothing, and makes nothing look freshly reported.
import { isDeepStrictEqual } from 'node:util';
import { convertRounded } from '../kit/mapping/units.js';
import { elementIdOf, insertOf } from '../kit/own-nodes.js';
import {
  type AssetKind,
  type Change,
  type DeclaredElement,
  type Input,
  type PropertyReader,
  SourceBase,
} from '../sdk/index.js';

type Properties = Record<string, Input>;

/** Undefined if the stored element is up to date. */
function changeOf(
  declared: DeclaredElement,
  stored: PropertyReader | undefined,
  last: Properties | undefined,
): Change | undefined {
  const { id, from, to } = declared;
  if (!stored) return insertOf(declared);
  const properties: Properties = {};
  for (const name in last) if (!Object.hasOwn(declared.properties, name)) properties[name] = null;
  for (const name in declared.properties) {
    const [value, current] = [declared.properties[name] as Input, stored(name)];
    // Against what was declared, not what is stored: a sensor may have replaced a starting value since.
    const before = last ? last[name] : current;
    if (current === undefined || (before !== value && !isDeepStrictEqual(before, value))) properties[name] = value;
  }
  return Object.keys(properties).length > 0 ? { op: 'update', id, properties, from, to } : undefined;
}

export class Inventory extends SourceBase {
  readonly typeName = 'inventory';
  override isInventory = true;
  readonly #declared: DeclaredElement[];
  readonly #kinds: readonly AssetKind[];
  /** The nodes that have a `sensor`: by that sensor's element id, and with the reading that only it may send. */
  readonly #bySensor = new Map<string, string>();
  readonly #swapped = new Map<string, string | undefined>();

  constructor(
    params: { id: string; autoStart?: boolean },
    declared: DeclaredElement[],
    kinds: readonly AssetKind[] = [],
  ) {
    super(params);
    this.#declared = declared;
    this.#kinds = kinds;
    for (const { id, label, sensor } of declared) {
      if (sensor === undefined) continue;
      this.#bySensor.set(elementIdOf(label, sensor), id);
      this.#swapped.set(id, kinds.find((kind) => kind.label === label)?.readings[0].property);
    }
  }

  /** A sensor that was swapped out may wake again somewhere else. A door contact that has the node's own id goes on. */
  override recipientOf(id: string, values: ReadonlyMap<string, unknown>): string | undefined {
    const reading = this.#swapped.get(id);
    return this.#bySensor.get(id) ?? (reading !== undefined && values.has(reading) ? undefined : id);
  }

  override properties(): Record<string, unknown> {
    const nodes = this.#declared.filter(({ from }) => from === undefined).length;
    return { nodes, relationships: this.#declared.length - nodes };
  }

  protected async onStart({ resumeFrom }: { resumeFrom?: Uint8Array }): Promise<void> {
    const last = new Map<string, Properties>(resumeFrom && JSON.parse(new TextDecoder().decode(resumeFrom)));
    const now = new Map(this.#declared.map(({ id, properties }) => [id, properties]));
    this.context.restore([...now.keys()].filter((id) => this.context.canRestore(id)));
    const changes: Change[] = this.context
      .elementIds()
      .filter((id) => !now.has(id))
      .map((id) => ({ op: 'delete', id }));
    for (const declared of this.#declared) {
      const change = changeOf(declared, this.context.propertiesOf(declared.id), last.get(declared.id));
      if (change) changes.push(this.#withConvertedReadings(change, declared));
    }
    if (changes.length === 0 && resumeFrom) return;
    // What was declared of a removed node is needed again if it comes back.
    const removed = [...last].filter(
      ([id]) => !now.has(id) && (this.context.element(id) || this.context.canRestore(id)),
    );
    await this.dispatch(changes, { declared: true, position: Buffer.from(JSON.stringify([...now, ...removed])) });
  }

  /** A node that gets another unit has its temperatures in that from the same instant. They keep their times. */
  #withConvertedReadings(change: Change, { id, label, properties: declared }: DeclaredElement): Change {
    const stored = this.context.element(id)?.properties;
    if (!stored || stored.unit === declared.unit) return change;
    const kind = this.#kinds.find((it) => it.label === label);
    const [properties, measuredAt] = [{ ...change.properties }, {} as Record<string, number>];
    const names = kind ? [kind.readings[0].property, ...kind.probes] : [];
    for (const name of names.filter((it) => stored[`${it}Unit`] === undefined).flatMap((it) => [it, `${it}Raw`])) {
      const [value, atMs] = [stored[name], this.context.reportedAt(id, name)];
      if (typeof value !== 'number' || atMs === undefined || name in properties) continue;
      const converted = convertRounded(value, stored.unit, declared.unit);
      if (converted !== value) [properties[name], measuredAt[name]] = [converted, atMs];
    }
    return Object.keys(measuredAt).length > 0 ? { ...change, properties, measuredAt } : change;
  }
}
