import type { Production, SourceDriver } from '../sdk/index.js';
import { type Declared, inventorySchema } from './settings.js';
import { Inventory } from './source.js';

function produces(declared: Declared[]): Production[] {
  const byLabel = new Map<string, Set<string>>();
  for (const { label, properties, from } of declared) {
    const names = byLabel.get(label) ?? new Set(from === undefined ? ['faults'] : []);
    for (const name of Object.keys(properties)) names.add(name);
    byLabel.set(label, names);
  }
  return [...byLabel].map(([label, names]) => {
    const isNumber = (name: string): boolean =>
      declared.some((it) => it.label === label && typeof it.properties[name] === 'number');
    return { label, properties: [...names], numbers: [...names].filter(isNumber) };
  });
}

export const source: SourceDriver<Declared[]> = {
  schema: () => inventorySchema,
  create: (params, declared) => new Inventory(params, declared),
  produces,
};
