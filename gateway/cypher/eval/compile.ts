// Turns a checked expression into nested closures, once, so that evaluating a row looks nothing up by name.
import { PROPERTY_HOLDER, propertiesOf } from '../functions/graph.js';
import { isRandom } from '../functions/library.js';
import type { Entry, Expression, ExpressionOf } from '../syntax/ast.js';
import { bounded } from '../values/size.js';
import { truth } from '../values/types.js';
import type { Value } from '../values/value.js';
import { hasLabels, itemOf, propertyOf, sliceOf } from './access.js';
import { call } from './call.js';
import { Folder } from './constants.js';
import { loop } from './loops.js';
import { binary, chain, isEqual, unary } from './operators.js';
import type { Context, Evaluator, Scope } from './scope.js';

type Compile = (expression: Expression, scope?: Scope) => Evaluator;

/** The evaluator throws an EvaluationError where the expression has no value. */
export function compile<C extends Context>(expression: Expression, scope: Scope<C>): Evaluator<C> {
  // The context is only ever passed on, so the hook's evaluators get the very C that the caller gives.
  return compileWith(new Folder(), expression, scope as unknown as Scope);
}

export function compileWith(folder: Folder, e: Expression, scope: Scope): Evaluator {
  const hooked = scope.hook?.(e, scope);
  if (hooked) return hooked;
  if (e.kind === 'literal') return folder.constant(e.value);
  if (e.kind === 'parameter') return folder.constant(scope.params.get(e.name) ?? null);
  if (e.kind === 'variable') {
    const slot = scope.slots.get(e.name);
    if (slot === undefined) throw new Error(`the scope has no slot for ${e.name}`);
    return (frame) => frame[slot] ?? null;
  }
  let constant = !isRandom(e);
  const evaluator = combine(e, scope, (child, childScope = scope) => {
    const part = compileWith(folder, child, childScope);
    constant &&= folder.isConstant(part);
    return part;
  });
  return constant ? folder.fold(evaluator) : evaluator;
}

function combine(e: Expression, scope: Scope, sub: Compile): Evaluator {
  const each = (expressions: Expression[]): Evaluator[] => expressions.map((child) => sub(child));
  switch (e.kind) {
    case 'list': {
      const items = each(e.items);
      return (frame, context) =>
        bounded(
          items.map((item) => item(frame, context)),
          context,
        );
    }
    case 'map':
      return map(e.entries, sub);
    case 'mapProjection':
      return map(e.entries, sub, { subject: sub(e.subject), all: e.all });
    case 'property': {
      const [subject, key] = [sub(e.subject), e.key.name];
      return (frame, context) => propertyOf(subject(frame, context), key);
    }
    case 'index': {
      const [subject, index] = [sub(e.subject), sub(e.index)];
      return (frame, context) => itemOf(subject(frame, context), index(frame, context));
    }
    case 'slice': {
      const [subject, from, to] = [sub(e.subject), e.from && sub(e.from), e.to && sub(e.to)];
      return (frame, context) =>
        sliceOf(subject(frame, context), from?.(frame, context), to?.(frame, context), context);
    }
    case 'hasLabels': {
      const [subject, labels] = [sub(e.subject), e.labels.map(({ name }) => name)];
      return (frame, context) => hasLabels(subject(frame, context), labels);
    }
    case 'unary':
      return unary(e.operator, sub(e.operand));
    case 'binary':
      return binary(e.operator, sub(e.left), sub(e.right));
    case 'chain':
      return chain(e.operators, each(e.operands));
    case 'case':
      return choice(e, sub);
    case 'call':
      return call(e.name, each(e.args));
    case 'comprehension':
    case 'quantifier':
    case 'reduce':
      return loop(e, scope, sub);
    default:
      throw new Error(`the scope's hook did not take an expression of kind ${e.kind}`);
  }
}

function map(entries: Entry[], sub: Compile, projection?: { subject: Evaluator; all: boolean }): Evaluator {
  const parts = entries.map(({ key, value }) => ({ key: key.name, value: sub(value) }));
  return (frame, context) => {
    const subject = projection?.subject(frame, context);
    if (subject === null) return null;
    const inherited =
      subject !== undefined && projection?.all ? propertiesOf(PROPERTY_HOLDER.read(subject, '.*')) : undefined;
    const result = new Map<string, Value>(inherited);
    for (const { key, value } of parts) result.set(key, value(frame, context));
    return bounded(result, context);
  };
}

function choice(e: ExpressionOf<'case'>, sub: Compile): Evaluator {
  const subject = e.subject && sub(e.subject);
  const branches = e.branches.map(({ when, result }) => ({ when: sub(when), result: sub(result) }));
  const otherwise = e.otherwise && sub(e.otherwise);
  return (frame, context) => {
    const tested = subject?.(frame, context);
    for (const { when, result } of branches) {
      const value = when(frame, context);
      if (tested === undefined ? truth(value, 'WHEN') : isEqual(tested, value, context)) return result(frame, context);
    }
    return otherwise ? otherwise(frame, context) : null;
  };
}
