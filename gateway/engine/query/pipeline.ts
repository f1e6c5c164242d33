import type { Clause, Projection } from '../../cypher/index.js';
import type { Touch } from '../graph/graph.js';
import { SyntheticJoin } from '../graph/synthetic-join.js';
import { Aggregate } from '../operators/aggregate.js';
import { ROW_WORK } from '../operators/budget.js';
import type { Correlate } from '../operators/correlate.js';
import type { Execution } from '../operators/execution.js';
import { type Candidate, Matcher } from '../operators/matcher.js';
import type { Operator } from '../operators/operator.js';
import { Project } from '../operators/project.js';
import { Row } from '../operators/row.js';
import { Sort } from '../operators/sort.js';
import { TimeCall } from '../operators/time-call.js';
import { Order } from '../order.js';
import { type Binding, type Bindings, Chain, readSlot } from '../plan/chain.js';
import { planClauses } from '../plan/clauses.js';
import { Planner } from '../plan/expressions.js';
import { planSubquery } from '../plan/subquery.js';
import type { Program } from './program.js';
import type { ResultSet } from './result-set.js';

/** A query's operators and all that they hold. It can be thrown away at any time, and built again from the facts. */
export class Pipeline {
  readonly explanation: string[];
  readonly #heads: Correlate[] = [];
  readonly #matchers: Matcher<Candidate>[];
  readonly #collectors: Operator[];
  /** For a transaction, which comes only once every timer that is due has been handled. */
  readonly #untimedCollectors: Operator[];
  readonly #joins: SyntheticJoin[];

  constructor(
    program: Program,
    readonly execution: Execution,
    results: ResultSet,
  ) {
    const chain = new Chain(execution, program.params, program.survey.readsBeyondRow);
    const { branches, all } = program.statement;
    const planner = new Planner(chain, planSubquery);
    const [only] = branches;
    const columns =
      only && branches.length === 1 ? this.#planBranch(planner, only, '') : this.#planUnion(planner, branches, all);
    chain.connect(
      results.attach(
        execution,
        columns,
        branches.length === 1 ? groupingKeysOf(only?.at(-1) as Projection) : undefined,
      ),
    );

    this.#matchers = chain.operators.filter((operator) => operator instanceof Matcher);
    this.#collectors = chain.operators.filter((operator) => operator.flush);
    this.#untimedCollectors = this.#collectors.filter((operator) => !(operator instanceof TimeCall));
    this.#joins = program.joins.map((join) => new SyntheticJoin(join, (touch) => this.#noticeJoined(touch)));
    const joined = program.joins.map(
      ({ id, keys }) =>
        `join ${id}, by indexes on ${keys.map(({ label, property }) => `${label}.${property}`).join(', ')}`,
    );
    this.explanation = [...joined, ...chain.explanation];
  }

  /** Whether `flush` has anything to do for the touches that were noticed. */
  get hasWork(): boolean {
    for (const matcher of this.#matchers) if (matcher.hasWork) return true;
    return false;
  }

  /** Gives each branch the one empty row that it starts from. */
  start(): void {
    for (const head of this.#heads) head.put(new Row(this.execution, '', new Order(null, null), undefined), true);
  }

  notice(touch: Touch): void {
    for (const matcher of this.#matchers) matcher.notice(touch);
    for (const join of this.#joins) join.notice(touch);
  }

  flush(): void {
    const collectors = this.execution.cause === 'change' ? this.#untimedCollectors : this.#collectors;
    for (const operator of collectors) operator.flush?.();
  }

  #noticeJoined(touch: Touch): void {
    this.execution.charge(ROW_WORK);
    for (const matcher of this.#matchers) matcher.notice(touch);
  }

  #planBranch(planner: Planner, clauses: Clause[], description: string): Bindings {
    const branch = this.#heads.length;
    return planner.chain.within(branch === 0 ? '' : `${branch}|`, new Map(), description, (head) => {
      this.#heads.push(head);
      return planClauses(planner, clauses, new Map());
    });
  }

  /** Every branch copies its columns to the same slots, and hands its rows, ordered by branch, to the same operator. */
  #planUnion(planner: Planner, branches: Clause[][], all: boolean): Bindings {
    const { chain } = planner;
    const shared = new Map<string, Binding>();
    const planned = branches.map((clauses, i) => {
      chain.tails = [];
      return { columns: this.#planBranch(planner, clauses, `branch ${i + 1}:`), ends: chain.tails };
    });
    // The shared slots come after all others, where no row inherits over them.
    const tails = planned.map(({ columns, ends }, i) => {
      chain.tails = ends;
      const copies = Array.from(columns, ([name, own]) => {
        const column = shared.get(name) ?? { slot: chain.newSlot() };
        shared.set(name, { slot: column.slot, volatility: column.volatility ?? own.volatility });
        return { slot: column.slot, evaluate: readSlot(own.slot) };
      });
      chain.add(new Project(chain.execution, copies, 'extend'), '');
      return chain.add(new Sort(chain.execution, [{ evaluate: () => i, descending: false }], chain.width), '');
    });
    chain.tails = tails;
    if (all) chain.explanation.push('union all');
    else {
      const keys = Array.from(shared.values(), ({ slot }) => ({ slot, evaluate: readSlot(slot) }));
      const grouping = { keys, measures: [], originWidth: undefined, stampSlot: undefined, relays: false };
      chain.add(new Aggregate(chain.execution, grouping), 'union');
    }
    return shared;
  }
}

function groupingKeysOf({ items }: Projection): string[] | undefined {
  const keys = items.filter((item) => !item.aggregating);
  return keys.length < items.length ? keys.map(({ name }) => name) : undefined;
}
