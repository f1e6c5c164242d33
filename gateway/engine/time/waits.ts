import { Node, order, Relationship, toJson, type Value } from '../../cypher/index.js';
import type { Wait } from '../durable-engine.js';
import type { Marks } from './marks.js';

export function* waitsOf(queryId: string, marks: Marks): Generator<Wait> {
  for (const cell of marks.cells()) {
    cell.catchUp();
    const { table, row, mark, due } = cell;
    if (!row || !table.call || due === Infinity) continue;
    const { fn, text, lengths, subjectSlots } = table.call.site;
    const since = mark === undefined ? undefined : fn.since?.(mark);
    const { values } = row.refresh();
    const subject = subjectOf(subjectSlots.map((slot) => values[slot] ?? null));
    const wait: Wait = { queryId, call: text, subject, due, isOnCondition: fn.waitsOnCondition === true, lengths };
    if (since !== undefined) wait.since = since;
    yield wait;
  }
}

type Place = Pick<Wait, 'due' | 'subject' | 'call'>;

/** Soonest first. */
export const byDue = (a: Place, b: Place): number => a.due - b.due || order([a.subject, a.call], [b.subject, b.call]);

/** Its nodes, or failing those its relationships, or failing those its values. */
function subjectOf(values: Value[]): string {
  let texts = values.filter((value) => value instanceof Node).map(nameOf);
  if (texts.length === 0)
    texts = values.filter((value) => value instanceof Relationship).map(({ type, id }) => `${type} ${id}`);
  if (texts.length === 0)
    texts = values.map(toJson).map((json) => (typeof json === 'string' ? json : JSON.stringify(json)));
  return [...new Set(texts)].join(', ');
}

/** People know a node by its `id` property, where it has one. */
function nameOf({ labels, id, properties }: Node): string {
  const known = properties.get('id');
  return `${labels.join(':')} ${typeof known === 'string' ? known : id}`.trim();
}
