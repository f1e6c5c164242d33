import type { Node } from '../../cypher/index.js';

export function hasLabels(node: Node, labels: readonly string[]): boolean {
  for (const label of labels) if (!node.labels.includes(label)) return false;
  return true;
}
