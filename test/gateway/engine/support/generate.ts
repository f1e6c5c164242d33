// Random queries and changes over a graph so small that they keep running into one another. Times are a few
// milliseconds, so that the reference can afford to look at each.
import type { Change } from '../../../../drivers/sdk/index.js';

export class Dice {
  constructor(private state: number) {}

  below(bound: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) % bound;
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<T>(...options: T[]): T {
    return options[this.below(options.length)];
  }

  /** Runs one of the functions. */
  either<T>(...options: (() => T)[]): T {
    return this.pick(...options)();
  }
}

/** With `hasBadValues`, a number is now and then a text, which makes rows fail. */
export function randomTransaction(dice: Dice, hasBadValues: boolean): Change[] {
  const nodeId = () => `n${dice.below(4)}`;
  const number = () => (hasBadValues && dice.chance(12) ? 'bad' : dice.pick<unknown>(0, 1, 1n, 2n, 2.5, 3, null));
  const op = () => dice.pick<Change['op']>('update', 'update', 'insert');
  const report = () => ({ op: 'update', id: nodeId(), properties: { [dice.pick('x', 'x', 'x', 'y')]: number() } });
  const labelled = () => {
    const labels = dice.pick(['A'], ['A'], ['B'], ['B'], ['A', 'B']);
    return { op: op(), id: nodeId(), labels, properties: { x: number(), k: dice.pick<unknown>(1, 1n, 2, 2, null) } };
  };
  const related = () => {
    const ends = { from: nodeId(), to: nodeId() };
    return {
      op: op(),
      id: `r${dice.below(5)}`,
      labels: [dice.pick('R', 'R', 'S')],
      ...ends,
      properties: { w: dice.pick(1, 2) },
    };
  };
  const deleted = () => ({ op: 'delete', id: dice.pick(nodeId(), `r${dice.below(5)}`) });
  const change = () => dice.either<unknown>(report, report, labelled, labelled, labelled, related, related, deleted);
  return Array.from({ length: dice.pick(1, 1, 1, 2, 4) }, change) as Change[];
}

export function randomQuery(dice: Dice, isTimed: boolean): string {
  if (dice.chance(25)) return new Writer(dice, isTimed).rule();
  const branches = Array.from({ length: dice.chance(12) ? 2 : 1 }, () => new Writer(dice, isTimed).query());
  return branches.join(dice.pick(' UNION ', ' UNION ALL '));
}

class Writer {
  private serial = 0;
  /** More relationships than this would multiply the rows, and find nothing new. */
  private hopsLeft = 2;
  private nodes: string[] = [];
  private numbers: string[] = [];
  /** Expressions of any type, over the paths, lists and relationships in scope. */
  private others: string[] = [];

  constructor(
    private readonly dice: Dice,
    private readonly isTimed: boolean,
  ) {}

  query(): string {
    const clauses = [this.match()];
    for (let more = this.dice.below(3); more > 0; more--) {
      clauses.push(
        this.dice.either(
          () => this.match(),
          () => `OPTIONAL ${this.match()}`,
          () => this.unwind(),
          () => this.with(),
          () => this.with(),
        ),
      );
    }
    const second = this.dice.chance(35) ? this.aggregate() : this.anything();
    const distinct = this.dice.chance(15) ? 'DISTINCT ' : '';
    return `${clauses.join(' ')} RETURN ${distinct}${this.anything()} AS a, ${second} AS b${this.slice('a')}`;
  }

  /** As the pack's are: one node, which is handed on through projections and filters. */
  rule(): string {
    const { dice } = this;
    this.nodes = ['n'];
    const test = () => `n.${dice.pick('x > 1', 'x - 1 < n.k', 'y IN [1, 2]', 'k = 2')}`;
    const heartbeat = () =>
      `drasi.${dice.pick('trueLater', 'trueUntil')}(${dice.pick('true', test())}, ${this.after('n', 2 + dice.below(20), dice.chance(50))})`;
    const timed = () => (dice.chance(35) ? heartbeat() : `drasi.trueFor(${test()}, ${dice.below(6)})`);
    const wait = () => (this.isTimed ? timed() : test());
    const step = () => {
      const value = dice.either(
        () => this.number(),
        () => `CASE WHEN ${wait()} THEN 1 ELSE 0 END`,
      );
      const kept = this.numbers.filter(() => dice.chance(60));
      this.numbers = [...kept, this.fresh('v')];
      const where = dice.either(
        () => '',
        () => ` WHERE ${wait()}`,
        () => ` WHERE ${this.condition(1)}`,
      );
      return `WITH ${['n', ...kept].join(', ')}, ${value} AS ${this.numbers.at(-1)}${where}`;
    };
    const steps = Array.from({ length: 1 + dice.below(4) }, () => (dice.chance(20) ? this.unwind() : step()));
    return `MATCH (n${dice.pick('', ':A')}) ${steps.join(' ')} RETURN ${this.anything()} AS a, ${this.number()} AS b`;
  }

  private fresh(prefix: string): string {
    return `${prefix}${this.serial++}`;
  }

  private match(): string {
    const { dice } = this;
    const known = [...this.nodes];
    const node = () => {
      if (known.length > 0 && dice.chance(45)) return `(${dice.pick(...known)}${dice.pick('', '', '', ':A')})`;
      this.nodes.push(this.fresh('n'));
      return `(${this.nodes.at(-1)}${dice.pick('', '', ':A', ':B')}${dice.chance(8) ? ' {k: 2}' : ''})`;
    };
    const relationship = () => {
      const [name, length] = [this.fresh('r'), dice.pick('', '', '', '', '*0..2', '*1..2', '*2..3')];
      const type = dice.pick(':R', ':R', ':R|S', ':J', '');
      this.others.push(length ? `[e IN ${name} | e.w]` : dice.pick(`${name}.w`, `type(${name})`, `endNode(${name}).x`));
      const [left, right] = dice.pick(['-', '->'], ['-', '->'], ['<-', '-'], ['-', '-']);
      return `${left}[${name}${type}${length}${dice.chance(8) ? ' {w: 1}' : ''}]${right}`;
    };
    let text = node();
    for (let hops = dice.pick(0, 0, 1, 1, 1, 2); hops > 0 && this.hopsLeft-- > 0; hops--)
      text += relationship() + node();
    if (dice.chance(15)) {
      const path = this.fresh('p');
      this.others.push(`[e IN nodes(${path}) | e.x]`, `[e IN nodes(${path}) | size([(e)-[:R]->() | 1])]`);
      text = `${path} = ${text}`;
    }
    const conditions = dice.chance(50) ? [this.condition(2)] : [];
    if (dice.chance(20)) {
      const [other, name] = [dice.pick(...this.nodes), this.fresh('n')];
      text += `, (${name}:B)`;
      conditions.push(`${name}.k = ${other}.k`);
      this.nodes.push(name);
    }
    return `MATCH ${text}${conditions.length > 0 ? ` WHERE ${conditions.join(' AND ')}` : ''}`;
  }

  private unwind(): string {
    const list = `[${this.number()}, ${this.number()}, 1]`;
    this.numbers.push(this.fresh('u'));
    return `UNWIND ${list} AS ${this.numbers.at(-1)}`;
  }

  private with(): string {
    const { dice } = this;
    const nodes = this.nodes.filter(() => dice.chance(55));
    const columns = [this.number(), dice.chance(50) ? this.numericAggregate() : this.number()].slice(dice.below(2));
    this.nodes = nodes;
    this.numbers = columns.map(() => this.fresh('v'));
    this.others = [];
    const items = [...nodes, ...columns.map((column, i) => `${column} AS ${this.numbers[i]}`)];
    const where = dice.chance(50) ? ` WHERE ${this.condition(2)}` : '';
    return `WITH ${dice.chance(15) ? 'DISTINCT ' : ''}${items.join(', ')}${this.slice(this.numbers[0])}${where}`;
  }

  private slice(column: string): string {
    const { dice } = this;
    const order = dice.chance(30) ? ` ORDER BY ${column}${dice.pick('', ' DESC')}` : '';
    return order + (dice.chance(12) ? ' SKIP 1' : '') + (dice.chance(20) ? ` LIMIT ${dice.pick(1, 2, 3)}` : '');
  }

  private plainNumber(): string {
    const ofNode = (node: string) => [
      `${node}.x`,
      `${node}.x`,
      `${node}.k`,
      `${node}[CASE ${node}.k WHEN 1 THEN 'x' ELSE 'y' END]`,
    ];
    return this.dice.pick(...this.numbers, ...this.nodes.flatMap(ofNode));
  }

  /** `coalesce` hides a node's labels, so that history is kept whatever they are, as the reference keeps it. */
  private number(): string {
    const { dice } = this;
    if (!this.isTimed || dice.chance(70)) return this.plainNumber() + dice.pick('', '', ' - 1', ' * 2');
    return dice.either(
      () => `drasi.previousValue(${this.plainNumber()}${dice.pick('', ', 7')})`,
      () => `drasi.previousDistinctValue(${this.plainNumber()})`,
      () => `CASE WHEN ${this.timed(1)} THEN 1 ELSE 0 END`,
      () => this.aboutNode((node) => `drasi.getVersionByTimestamp(coalesce(${node}), ${this.after(node, -2)}).x`),
      () =>
        this.aboutNode(
          (node) =>
            `size(drasi.getVersionsByTimeRange(coalesce(${node}), ${this.after(node, -4)}, ${this.after(node, 0)}, ${dice.chance(50)}))`,
        ),
    );
  }

  private anything(): string {
    const { dice } = this;
    if (this.others.length > 0 && dice.chance(35)) return dice.pick(...this.others);
    if (this.nodes.length === 0 || dice.chance(60)) return this.number();
    const node = dice.pick(...this.nodes);
    return this.isTimed ? node : dice.pick(node, `[(${node})-[:R]-(m) WHERE m.x > 0 | m.k]`);
  }

  private numericAggregate(): string {
    const { dice } = this;
    const name = dice.pick(
      'count',
      'count',
      'sum',
      'min',
      'max',
      'percentileDisc',
      ...(this.isTimed ? ['drasi.last'] : []),
    );
    const args =
      name === 'percentileDisc'
        ? `${this.number()}, 0.5`
        : `${name !== 'drasi.last' && dice.chance(20) ? 'DISTINCT ' : ''}${this.number()}`;
    const call = dice.chance(15) ? 'count(*)' : `${name}(${args})`;
    if (!this.isTimed || dice.chance(65)) return call;
    return dice.pick(`drasi.slidingWindow(${1 + dice.below(5)}, ${call})`, `drasi.previousValue(${call})`);
  }

  private aggregate(): string {
    return this.dice.either(
      () => this.numericAggregate(),
      () => `collect(${this.dice.pick('', 'DISTINCT ')}${this.anything()})`,
      () => `${this.dice.pick('avg', 'stDevP')}(${this.number()})`,
      () => `drasi.linearGradient(${this.number()}, ${this.number()})`,
    );
  }

  private condition(depth: number): string {
    const { dice } = this;
    if (depth > 0 && this.isTimed && dice.chance(55)) return this.timed(depth);
    if (depth > 0 && dice.chance(30)) {
      return `(${this.condition(depth - 1)} ${dice.pick('AND', 'OR', 'AND NOT')} ${this.condition(depth - 1)})`;
    }
    if (this.nodes.length > 0 && dice.chance(25)) return this.subquery(dice.pick(...this.nodes));
    return `${this.plainNumber()}${dice.pick('', '', ' - 1')} ${dice.pick('> 0', '>= 1', '< 3', '<> 2', 'IS NOT NULL')}`;
  }

  private subquery(node: string): string {
    return this.dice.pick(
      `(${node})-[:R]->()`,
      `(NOT (${node})-[:R|J*1..2]-(:B))`,
      `EXISTS { MATCH (${node})--(m) WHERE m.x >= ${node}.x }`,
      `EXISTS { MATCH (${node})-->(m) WITH count(m) AS c WHERE c < 2 RETURN c }`,
      `EXISTS { MATCH (m:A) WITH m ORDER BY m.x LIMIT 1 WHERE m.k = ${node}.k RETURN m }`,
      `EXISTS { MATCH (m:B) WHERE EXISTS { (m)<--(${node}) } RETURN m UNION MATCH (m {x: ${node}.k}) RETURN m }`,
    );
  }

  private timed(depth: number): string {
    const { dice } = this;
    const condition = () => this.condition(depth - 1);
    const deadline = (name: string) => () =>
      this.aboutNode((node) => `drasi.${name}(${condition()}, ${this.after(node, 1 + dice.below(4))})`);
    return dice.either(
      () => `drasi.trueFor(${condition()}, ${dice.below(6)})`,
      () => this.aboutNode((node) => `drasi.trueFor(${condition()}, ${node}.k)`),
      () => `watch.latch(${condition()}, ${condition()})`,
      () => `watch.trueForTotal(${condition()}, ${1 + dice.below(4)}, ${3 + dice.below(6)})`,
      deadline('trueLater'),
      deadline('trueUntil'),
      () =>
        this.aboutNode((node) => {
          const due = this.after(node, 3);
          return dice.pick(
            `drasi.trueNowOrLater(${due} <= datetime(), ${due})`,
            `drasi.future(${node}, ${due}) = ${node}`,
          );
        }),
    );
  }

  private after(node: string, ms: number, isInMs = false): string {
    const stamp = this.dice.pick(`drasi.changeDateTime(${node})`, `watch.reportedAt(${node}, 'k')`);
    return isInMs ? `${stamp}.epochMillis + ${ms}` : `${stamp} + duration({milliseconds: ${ms}})`;
  }

  private aboutNode(write: (node: string) => string): string {
    return this.nodes.length > 0 ? write(this.dice.pick(...this.nodes)) : 'null';
  }
}
