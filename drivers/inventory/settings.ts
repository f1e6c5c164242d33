import * as z from 'zod';
import { label, name, nodeId, properties } from '../kit/mapping/settings.js';
import { elementIdOf } from '../kit/own-nodes.js';
import { section } from '../kit/settings.js';
import { fewSuggestions } from '../kit/suggest.js';
import type { Assets, DeclaredElement, Input, SettingsPath, Site } from '../sdk/index.js';

function entriesOf({ kinds }: Assets) {
  const preset = z.enum(kinds.flatMap(({ presets }) => presets)).optional();
  const withPresets = kinds.filter(({ presets }) => presets.length > 0).map((kind) => kind.label);
  const node = section({
    label,
    id: nodeId,
    sensor: nodeId.optional(),
    preset,
    properties: properties.default({}),
  }).superRefine((given, context) => {
    const kind = kinds.find((it) => it.label === given.label);
    for (const issue of kind?.properties.safeParse(given.properties, { reportInput: true }).error?.issues ?? []) {
      // Without its message, so that the config words it as it does any other.
      const isPlain = issue.code === 'too_small' || (issue.code === 'invalid_type' && issue.expected !== 'null');
      const message = isPlain ? undefined : issue.message;
      context.addIssue({ ...issue, message, path: ['properties', ...issue.path] });
    }
    if (given.preset && !withPresets.includes(given.label))
      context.addIssue({ code: 'custom', path: ['preset'], message: `is only for a ${withPresets.join(' or ')}` });
  });
  return section({
    preset,
    unit: z.enum(['C', 'F']).optional(),
    nodes: z.array(node).default([]),
    relationships: z
      .array(section({ type: name, from: name, to: name, properties: properties.default({}) }))
      .default([]),
  });
}

function withoutNulls(constants: Record<string, Input>): Record<string, Input> {
  if (!Object.values(constants).includes(null)) return constants;
  return Object.fromEntries(Object.entries(constants).filter(([, value]) => value !== null));
}

type Entries = z.output<ReturnType<typeof entriesOf>>;
type Complain = (path: SettingsPath, message: string) => void;

/** A node without a `sensor` is the owner of the one that has its id. */
function checkSensors(nodes: Entries['nodes'], complain: Complain): void {
  const owners = new Map(
    nodes.flatMap((it) => (it.sensor === undefined ? [[elementIdOf(it.label, it.id), it.id]] : [])),
  );
  for (const [index, { label, id, sensor }] of nodes.entries()) {
    if (sensor === undefined) continue;
    const owner = owners.get(elementIdOf(label, sensor));
    if (owner !== undefined) complain(['nodes', index, 'sensor'], `"${sensor}" is the sensor of "${owner}" already`);
    owners.set(elementIdOf(label, sensor), id);
  }
}

/** Nodes, then relationships. */
function declare(given: Entries, assets: Assets, context: z.RefinementCtx): DeclaredElement[] {
  const { nodes, relationships, preset, unit } = given;
  const complain: Complain = (path, message) => context.addIssue({ code: 'custom', path, message });
  const declared = new Map<string, DeclaredElement>();
  /** A node is named by its id, or by Label:id. Two are enough to show that a name is ambiguous. */
  const named = new Map<string, string[]>();
  for (const [index, node] of nodes.entries()) {
    const id = elementIdOf(node.label, node.id);
    if (declared.has(id)) complain(['nodes', index, 'id'], `there is already a ${node.label} with the id "${node.id}"`);
    else if (relationships.length > 0)
      for (const alias of [id, node.id]) named.set(alias, [...(named.get(alias) ?? []), id].slice(0, 2));
    const kind = assets.kinds.find((it) => it.label === node.label);
    const all = kind?.complete(node.properties, node.preset ?? preset, unit) ?? node.properties;
    const misordered = kind && assets.misorderedLimits(all);
    if (misordered) complain(['nodes', index, 'properties'], misordered);
    const sensor = node.sensor === undefined ? undefined : { sensor: node.sensor };
    const properties = Object.assign({}, withoutNulls(all), sensor, { id: node.id });
    declared.set(id, { id, label: node.label, properties, ...sensor });
  }
  if (nodes.some(({ sensor }) => sensor !== undefined)) checkSensors(nodes, complain);
  const suggest = fewSuggestions();
  for (const [index, relationship] of relationships.entries()) {
    const [from, to] = (['from', 'to'] as const).map((end) => {
      const alias = relationship[end];
      const [id, other] = named.get(alias) ?? [];
      const path = ['relationships', index, end];
      if (!id) complain(path, `this inventory has no node "${alias}"${suggest(alias, named.keys())}`);
      else if (other) complain(path, `"${alias}" may be ${id} or ${other}; write one of those`);
      return id ?? alias;
    });
    const id = `(${from})-[${relationship.type}]->(${to})`;
    if (declared.has(id)) complain(['relationships', index], 'this relationship is there already');
    declared.set(id, { id, label: relationship.type, properties: withoutNulls(relationship.properties), from, to });
  }
  return [...declared.values()];
}

export function inventorySchema({ assets }: Site): z.ZodType<DeclaredElement[]> {
  return entriesOf(assets).transform((given, context) => declare(given, assets, context));
}
