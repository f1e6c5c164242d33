// What a reading can only learn from the graph: which of several like senders it is, and what units its node wants.
import type { PropertyReader, SourceContext } from '../../sdk/index.js';
import { elementIdOf } from '../own-nodes.js';
import { Fault } from './fault.js';
import { type Entry, idFault, type Reading } from './node-mapping.js';

type Graph = Pick<SourceContext, 'propertiesOf' | 'recipientOf'>;

function nodeOf({ mapping: { label, into }, values }: Reading, id: string, graph: Graph): PropertyReader | undefined {
  const sender = elementIdOf(label, id);
  const recipient = into === undefined ? sender : graph.recipientOf(sender, values, into);
  return recipient === undefined ? undefined : graph.propertiesOf(recipient, into);
}

/**
 * The plain id belongs to the first sender that is heard, whose `splitBy` value the node then holds. So a node that
 * is in use keeps its id, and a second sender can never write to it. The claim lapses with its sender: one that
 * differs in another text too, such as its radio's id, is the node's new sensor.
 */
function splitId(reading: Reading, graph: Graph): string {
  const { mapping, id, values } = reading;
  const { splitBy = '' } = mapping;
  const own = values.get(splitBy);
  if (typeof own !== 'string') return id;
  if (nodeOf(reading, `${id}-${own}`, graph)) return `${id}-${own}`;
  const node = nodeOf(reading, id, graph);
  if (node?.(splitBy) === undefined || String(node(splitBy)) === own) return id;
  const isAlike = [...values].every(
    ([name, value]) => name === splitBy || typeof value !== 'string' || node(name) === value,
  );
  return isAlike ? `${id}-${own}` : id;
}

const needsGraph = (entry: Entry): entry is Reading =>
  entry !== undefined && !(entry instanceof Fault) && (entry.withUnits ?? entry.mapping.splitBy) !== undefined;

function place(reading: Reading, graph: Graph): Reading | Fault {
  const id = splitId(reading, graph);
  const values = reading.withUnits ? reading.mapping.inUnitsOf(nodeOf(reading, id, graph), reading) : reading.values;
  return (id === reading.id ? undefined : idFault(id)) ?? { ...reading, id, values };
}

export function placed(entries: Entry[], graph: Graph): Entry[] {
  return entries.some(needsGraph) ? entries.map((entry) => (needsGraph(entry) ? place(entry, graph) : entry)) : entries;
}
