import * as z from 'zod';
import { label, name, nodeId, properties } from '../mapping/settings.js';
import { didYouMean, type Input, type SettingsPath } from '../sdk/index.js';
import { elementIdOf } from '../sdk/own-nodes.js';
import { section } from '../sdk/settings.js';

/** A node or relationship as the config declares it. */
export interface Declared {
  id: string;
  label: string;
  properties: Record<string, Input>;
  from?: string;
  to?: string;
}

const entries = section({
  nodes: z.array(section({ label, id: nodeId, properties: properties.default({}) })).default([]),
  relationships: z.array(section({ type: name, from: name, to: name, properties: properties.default({}) })).default([]),
});

function withoutNulls(constants: Record<string, Input>): Record<string, Input> {
  return Object.fromEntries(Object.entries(constants).filter(([, value]) => value !== null));
}

/** Nodes, then relationships. */
function declare({ nodes, relationships }: z.output<typeof entries>, context: z.RefinementCtx): Declared[] {
  const complain = (path: SettingsPath, message: string): void => context.addIssue({ code: 'custom', path, message });
  const declared = new Map<string, Declared>();
  /** A node is named by its id, or by Label:id. */
  const named = new Map<string, string[]>();
  for (const [index, node] of nodes.entries()) {
    const id = elementIdOf(node.label, node.id);
    if (declared.has(id)) complain(['nodes', index, 'id'], `there is already a ${node.label} with the id "${node.id}"`);
    else for (const alias of [id, node.id]) named.set(alias, [...(named.get(alias) ?? []), id]);
    declared.set(id, { id, label: node.label, properties: { ...withoutNulls(node.properties), id: node.id } });
  }
  for (const [index, relationship] of relationships.entries()) {
    const [from, to] = (['from', 'to'] as const).map((end) => {
      const alias = relationship[end];
      const [id, other] = named.get(alias) ?? [];
      const path = ['relationships', index, end];
      if (!id) complain(path, `this inventory has no node "${alias}"${didYouMean(alias, named.keys())}`);
      else if (other) complain(path, `"${alias}" may be ${id} or ${other}; write one of those`);
      return id ?? alias;
    });
    const id = `(${from})-[${relationship.type}]->(${to})`;
    if (declared.has(id)) complain(['relationships', index], 'this relationship is there already');
    declared.set(id, { id, label: relationship.type, properties: withoutNulls(relationship.properties), from, to });
  }
  return [...declared.values()];
}

export const inventorySchema = entries.transform(declare);
