// Lays an overlay over a file's YAML document. The result is read as any file is, and is also what an export prints.
import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  type Node,
  type ScalarTag,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import type { Contact, Value } from '../../console/edit-types.js';
import { literal } from '../environment.js';
import type { Place } from '../problem.js';
import type { YamlFile } from '../yaml-file.js';
import { nodesOf } from '../yaml-nodes.js';
import { BESIDE_PROPERTIES, type Item, type Items, keyOf } from './items.js';
import { type Amendment, editedKeys, isInForce } from './overlay.js';

type Path = Item['path'];

const MERGE_KEYS = ['<<', 'Symbol(<<)'];
const LISTS = { person: ['people'], rota: ['rotas'], account: ['console', 'users'] };

/** Tells which amendment a problem lies in, if any. */
export type Blame = (place: Place) => Amendment | undefined;

/** The list of the file that an item is added to. Undefined if the file has no place for it. */
function listOf({ section, inventory = '' }: Amendment, items: Items, document: Document): Path | undefined {
  if (section === 'account' && !document.has('console')) return undefined;
  if (section !== 'asset') return LISTS[section as keyof typeof LISTS];
  const path = items.get(keyOf({ section: 'inventory', name: inventory }))?.path;
  return path && [...path, 'nodes'];
}

/** `items` are those of the file. */
export function amend(file: YamlFile, items: Items, amendments: Amendment[]): Blame {
  const { document } = file;
  const removed = new Set<unknown>();
  const blamed = new Map<string, Amendment>();
  const nodes = writeOutAliases(document);
  for (const [index, amendment] of amendments.filter(isInForce).entries()) {
    const item = items.get(keyOf(amendment));
    if (!amendment.staff) {
      if (item) for (const node of withRelationships(item, document)) removed.add(node);
      continue;
    }
    // Each amended item gets a place of its own, past the end of the text.
    const offset = file.text.length + 1 + index;
    const { line, column } = file.placeAt(offset);
    blamed.set(`${line}:${column}`, amendment);
    const node = item ? (document.getIn(item.path) as YAMLMap) : addItem(amendment, items, document);
    if (!node) {
      file.add(file.placeAt(offset), 'the file has no place for it');
      continue;
    }
    for (const key of editedKeys(amendment)) write(node, amendment, key, document);
    visit(node, { Node: (_, part) => void Object.assign(part, { range: [offset, offset, offset] }) });
  }
  for (const list of nodes.filter(isSeq)) list.items = list.items.filter((it) => !removed.has(it));
  return (place) => (place.file === file.name ? blamed.get(`${place.line}:${place.column}`) : undefined);
}

/** The library would write `007` as 7, and a telephone number without its plus. */
export function textOf({ document }: YamlFile): string {
  class Spelling {
    constructor(readonly text: string) {}
  }
  const asSpelt: ScalarTag = {
    ...{ tag: 'spelling', default: true, resolve: (text) => text },
    identify: (value) => value instanceof Spelling,
    stringify: ({ value }) => (value as Spelling).text,
  };
  document.schema.tags = [asSpelt, ...document.schema.tags];
  visit(document, {
    Scalar(_, scalar) {
      if (typeof scalar.value === 'number' && scalar.source && !scalar.tag) scalar.value = new Spelling(scalar.source);
    },
  });
  return document.toString({ lineWidth: 0 });
}

/** So that an edit of one item changes no other that shares its anchor. Returns the document's nodes. */
function writeOutAliases(document: Document): Node[] {
  let nodes = nodesOf(document);
  if (nodes.some(isAlias)) {
    visit(document, { Alias: (_, alias) => alias.resolve(document)?.clone() as Node });
    nodes = nodesOf(document);
  }
  for (const node of nodes) {
    if (node.anchor) node.anchor = undefined;
    if (isMap(node)) writeOutMerges(node);
  }
  return nodes;
}

function writeOutMerges(map: YAMLMap): void {
  const merge = map.items.find(({ key }) => isScalar(key) && MERGE_KEYS.includes(String(key.value)));
  if (!merge) return;
  map.items = map.items.filter((pair) => pair !== merge);
  for (const merged of (isSeq(merge.value) ? merge.value.items : [merge.value]).filter(isMap)) {
    writeOutMerges(merged);
    map.items.push(...merged.items.filter(({ key }) => !map.has(key)));
  }
}

/** An item, and the relationships that name it. */
function withRelationships({ path, name, label, section }: Item, document: Document): unknown[] {
  const list = section === 'asset' && document.getIn([...path.slice(0, 2), 'relationships']);
  const names = (relationship: YAMLMap): boolean =>
    ['from', 'to'].some((end) => [name, `${label}:${name}`].includes(relationship.get(end, true)?.source ?? ''));
  return [document.getIn(path), ...(isSeq<YAMLMap>(list) ? list.items.filter(names) : [])];
}

function addItem(amendment: Amendment, items: Items, document: Document): YAMLMap | undefined {
  const { section, name, label } = amendment;
  const path = listOf(amendment, items, document);
  if (!path) return undefined;
  if (!isMap(document.getIn(path.slice(0, -1)))) document.setIn(path.slice(0, -1), document.createNode({}));
  if (!isSeq(document.getIn(path))) document.setIn(path, document.createNode([]));
  const node = document.createNode(section === 'asset' ? { label, id: literal(name) } : { name: literal(name) });
  (document.getIn(path) as YAMLSeq).add(node);
  return node as YAMLMap;
}

function write(node: YAMLMap, { section, staff }: Amendment, key: string, document: Document): void {
  const put = (map: YAMLMap, name: string, value: Value | undefined): void => {
    if (value === undefined) map.delete(name);
    else map.add(document.createPair(name, value, { aliasDuplicateObjects: false }), true);
  };
  const value = staff?.[key];
  if (section === 'person') {
    node.items = node.items.filter((pair) => String(pair.key) === 'name');
    for (const { channel, address } of value as unknown as Contact[]) put(node, channel, address);
  } else if (section === 'account') {
    if (key === 'role') node.delete('readOnly');
    put(node, key === 'password' ? 'passwordHash' : key, value);
  } else if (section === 'asset' && !BESIDE_PROPERTIES.includes(key)) {
    if (!isMap(node.get('properties'))) put(node, 'properties', {});
    put(node.get('properties') as YAMLMap, key, value);
  } else put(node, key, value);
}
