import { type Document, isCollection, isNode, isPair, type Node } from 'yaml';

/** Every node in the order of the text, with or without the keys of maps. The library's `visit` is too slow for an inventory. */
export function nodesOf({ contents }: Document, { keys = true } = {}): Node[] {
  const nodes: Node[] = [];
  function add(item: unknown): void {
    if (isPair(item)) {
      if (keys) add(item.key);
      add(item.value);
    } else if (isNode(item)) nodes.push(item);
    if (isCollection(item)) item.items.forEach(add);
  }
  add(contents);
  return nodes;
}
