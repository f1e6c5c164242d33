import { type Context, type Evaluator, type Expression, propertyOf, type Scope } from '../../cypher/index.js';
import { GraphNode } from '../graph/element.js';

/** `f.temp`, which is most of what a rule does. Nodes share their names, so it remembers where it last found this one. */
export function propertyReader(e: Expression, { slots }: Pick<Scope, 'slots'>): Evaluator<Context> | undefined {
  const slot = e.kind === 'property' && e.subject.kind === 'variable' ? slots.get(e.subject.name) : undefined;
  if (e.kind !== 'property' || slot === undefined) return undefined;
  const { name } = e.key;
  let names: readonly string[] | undefined;
  let position = -1;
  return (frame) => {
    const subject = frame[slot] ?? null;
    if (!(subject instanceof GraphNode)) return propertyOf(subject, name);
    const { properties } = subject;
    if (properties.names !== names) {
      names = properties.names;
      position = properties.positionOf(name) ?? -1;
    }
    return position < 0 ? null : (properties.values[position] ?? null);
  };
}
