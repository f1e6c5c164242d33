// The yaml library makes a document of its tokens in one go, which for an inventory of thousands would hold up an alarm.
// So most of each long list is cut off, composed in pieces as documents of their own, and then joined to the rest.
import { Composer, CST, type Document, isSeq, YAMLParseError, type YAMLSeq } from 'yaml';
import { MAX_PROBLEMS } from './problem.js';
import { nodesOf } from './yaml-nodes.js';

const ITEMS_PER_PIECE = 200;

type List = CST.BlockSequence | CST.FlowCollection;

/** Yields wherever it may be paused. Mistakes are left in the document's `errors`. The tokens are spent. */
export function* compose(tokens: CST.Token[], end: number): Generator<void, Document> {
  const errors: YAMLParseError[] = [];
  const heads = new Map<number, unknown[]>();
  // A directive or a tag would not reach the pieces.
  const lists = tokens.some(({ type }) => type === 'directive') ? [] : tokens.flatMap(longLists);
  for (const list of lists) {
    const head: unknown[] = [];
    for (const value of cutOff(list)) {
      const [piece] = composeAtOnce([{ type: 'document', offset: list.offset, start: [], value }], end, errors);
      head.push(...((piece as Document).contents as YAMLSeq).items);
      yield;
    }
    heads.set(list.offset, head);
  }

  const [document, second] = composeAtOnce(tokens, end, errors) as [Document, Document?];
  for (const node of heads.size > 0 ? nodesOf(document).filter(isSeq) : [])
    node.items = heads.get(node.range?.[0] ?? -1)?.concat(node.items) ?? node.items;
  document.errors.unshift(...errors);
  if (second) document.errors.push(new YAMLParseError([second.range?.[0] ?? 0, end], 'MULTIPLE_DOCS', ''));
  return document;
}

function composeAtOnce(tokens: CST.Token[], end: number, errors: YAMLParseError[]): (Document | undefined)[] {
  // The library would compare each key with every one before it.
  const composer = new Composer({ stringKeys: true, merge: true, uniqueKeys: false });
  // Its own handler keeps every error with a stack trace, and a file can have millions.
  Object.assign(composer, {
    onError(at: number | number[] | { offset: number }, code: YAMLParseError['code'], message: string): void {
      const offset = typeof at === 'number' ? at : 'offset' in at ? at.offset : (at[0] ?? 0);
      if (errors.length < MAX_PROBLEMS) errors.push(new YAMLParseError([offset, offset + 1], code, message));
    },
  });
  const [first, second] = composer.compose(tokens, true, end);
  return [first, second];
}

const isTag = ({ type }: CST.SourceToken): boolean => type === 'tag';

function longLists(token: CST.Token | null | undefined): List[] {
  if (token?.type === 'document') return token.start.some(isTag) ? [] : longLists(token.value);
  if (!CST.isCollection(token)) return [];
  const isList = token.type === 'block-seq' || (token.type === 'flow-collection' && token.start.source === '[');
  if (isList && token.items.length > ITEMS_PER_PIECE) return [token];
  return token.items.flatMap(({ start, sep = [], value }) => ([...start, ...sep].some(isTag) ? [] : longLists(value)));
}

/** Leaves the list with its last items, and returns the others as lists. */
function cutOff(list: List): List[] {
  const pieces: List[] = [];
  const items: CST.CollectionItem[] = list.items;
  let start = 0;
  for (let index = ITEMS_PER_PIECE; index < items.length; index++) {
    const item = items[index] as CST.CollectionItem;
    if (index - start < ITEMS_PER_PIECE || !items[index - 1]?.value || !mayBegin(item, list)) continue;
    item.start = item.start.filter(({ type }) => type !== 'comma');
    const end = list.type === 'flow-collection' && { end: [{ ...list.start, type: 'flow-seq-end', source: ']' }] };
    pieces.push({ ...list, items: items.slice(start, index), ...end } as List);
    start = index;
  }
  items.splice(0, start);
  return pieces;
}

/** Whether nothing but the usual separator stands between an item and the one before. */
function mayBegin({ start, value }: CST.CollectionItem, list: List): boolean {
  const marks = start.map(({ type }) => type).filter((type) => type !== 'space' && type !== 'newline');
  return value !== undefined && marks.join() === (list.type === 'block-seq' ? 'seq-item-ind' : 'comma');
}
