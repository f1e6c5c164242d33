import { type Clause, type Expression, freeVariables, type Item, type Projection, print } from '../../cypher/index.js';
import { type Delta, SHARED } from '../operators/delta.js';
import { type Column, Project } from '../operators/project.js';
import type { Compiled } from '../operators/row.js';
import { Sort } from '../operators/sort.js';
import { TopK } from '../operators/top-k.js';
import { planAggregation } from './aggregation.js';
import { type Binding, type Bindings, type Chain, readSlot } from './chain.js';
import { planFilter } from './conditions.js';
import { type Planner, volatilityOf } from './expressions.js';

/** WITH or RETURN. Returns the bindings of its columns, in their order. */
export function planProjection(planner: Planner, clause: Projection, input: Bindings): Bindings {
  const { chain } = planner;
  const { items, orderBy, skip, limit, where } = clause;
  const isGrouped = clause.distinct || items.some((item) => item.aggregating);
  const columns = isGrouped ? planGroups(planner, items, input) : planColumns(planner, clause, input);
  const visible = isGrouped ? columns : new Map([...input, ...columns]);

  if (orderBy.length > 0) {
    const keys = orderBy.map(({ expression, descending }) => ({
      evaluate: planner.compile(expression, visible),
      descending,
    }));
    const text = orderBy.map(({ expression, descending }) => print(expression) + (descending ? ' DESC' : ''));
    chain.add(new Sort(chain.execution, keys, chain.width), `order by ${text.join(', ')}`);
  }
  if (skip || limit) {
    const [start, size] = [rowCount(skip) ?? 0, rowCount(limit) ?? Infinity];
    const text = [skip && `skip ${start}`, limit && `limit ${size}`].filter(Boolean).join(', ');
    chain.add(new TopK(chain.execution, start, start + size), text);
  }
  if (where) planFilter(planner, where, visible);
  return columns;
}

/** How many of its first input rows decide a clause's output. It is finite only for a LIMIT on plain variables. */
export function rowsTakenBy(clause: Clause | undefined): number {
  if (!clause || !('items' in clause) || clause.distinct || clause.orderBy.length > 0) return Infinity;
  if (!clause.items.every(({ expression }) => expression.kind === 'variable')) return Infinity;
  return (rowCount(clause.skip) ?? 0) + (rowCount(clause.limit) ?? Infinity);
}

const rowCount = (e: Expression | undefined): number | undefined =>
  e?.kind === 'literal' ? Number(e.value) : undefined;

function planColumns(planner: Planner, { items, orderBy, where }: Projection, input: Bindings): Bindings {
  const { chain } = planner;
  const { columns, bindings } = compileItems(planner, items, input, input);
  const isOwn = ({ slot }: Binding): boolean => columns.some((column) => column.slot === slot);
  const kept = [...bindings.values()].filter((binding) => !isOwn(binding));

  // WHERE and ORDER BY may read variables that are not columns. A change to those must get through to them.
  const hidden = (e: Expression): string[] => [...freeVariables(e)].filter((name) => !bindings.has(name));
  for (const name of where ? hidden(where) : []) {
    const { slot, bit } = input.get(name) as Binding;
    columns.push({ slot: chain.newSlot(), evaluate: readSlot(slot), bit });
  }
  const relays =
    chain.readsBeyondRow ||
    orderBy.some(({ expression }) => hidden(expression).length > 0) ||
    [...bindings.values()].some(({ volatility }) => volatility === 'clock');
  const keptBits = kept.reduce((bits, { bit }) => bits | (bit as Delta), 0);
  chain.add(new Project(chain.execution, columns, relays ? 'relay' : 'narrow', keptBits), describe(items));
  for (const { slot } of columns) chain.tracked.add(slot);
  return bindings;
}

function planGroups(planner: Planner, items: readonly Item[], input: Bindings): Bindings {
  const { chain } = planner;
  const keys = planAggregation(planner, items, input);
  const aggregating = items.filter((item) => item.aggregating);
  const { columns, bindings } = compileItems(planner, aggregating, keys, new Map([...input, ...keys]));
  if (columns.length > 0) chain.add(new Project(chain.execution, columns, 'extend'), '');
  return new Map(items.map(({ name }) => [name, (keys.get(name) ?? bindings.get(name)) as Binding]));
}

/** `sources` are all the variables that the items' values may stem from. */
function compileItems(
  planner: Planner,
  items: readonly Item[],
  scope: Bindings,
  sources: Bindings,
): { columns: Column[]; bindings: Bindings } {
  const { chain } = planner;
  const evaluators = items.map(({ expression }) => planner.compile(expression, scope));
  const bindings = new Map<string, Binding>();
  const columns = items.flatMap(({ name, expression }, i): Column[] => {
    const copied = expression.kind === 'variable' ? scope.get(expression.name) : undefined;
    if (copied && canStay(chain, copied)) {
      bindings.set(name, copied);
      return [];
    }
    const [slot, bit] = [chain.newSlot(), copied?.bit ?? chain.inputs.newBit()];
    const column = { slot, evaluate: evaluators[i] as Compiled, reads: chain.inputs.readBy([expression], scope), bit };
    const volatility = volatilityOf(expression, sources);
    if (volatility === 'clock') chain.block.clockColumns = [...chain.block.clockColumns, column];
    bindings.set(name, { slot, isElement: copied?.isElement, volatility, bit });
    return [column];
  });
  return { columns, bindings };
}

/** Whether a variable that is handed on needs no new slot, since its bit tells exactly when it has changed. */
const canStay = ({ tracked }: Chain, { slot, bit, volatility }: Binding): boolean =>
  tracked.has(slot) && bit !== SHARED && !volatility;

const describe = (items: readonly Item[]): string => `project ${items.map(({ name }) => name).join(', ')}`;
