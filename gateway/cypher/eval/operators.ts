import type { BinaryOperator, ComparisonOperator, UnaryOperator } from '../syntax/ast.js';
import { compare, equals } from '../values/compare.js';
import { type Budget, bounded } from '../values/size.js';
import { truth, wrongType } from '../values/types.js';
import { isList, type Value } from '../values/value.js';
import { ARITHMETIC, type Operation, signed } from './arithmetic.js';
import { regexTester } from './regex.js';
import type { Evaluator } from './scope.js';

type Test = (a: Value, b: Value, budget: Budget) => boolean | null;

const not = (value: boolean | null): boolean | null => (value === null ? null : !value);

export const isEqual: Test = (a, b, budget) => equals(bounded(a, budget), b);

function ordering(holds: (sign: number) => boolean): Test {
  return (a, b, budget) => {
    const sign = compare(bounded(a, budget), b);
    return sign === null ? null : holds(sign);
  };
}

const COMPARISONS: Record<ComparisonOperator, Test> = {
  '=': isEqual,
  '<>': (a, b, budget) => not(isEqual(a, b, budget)),
  '<': ordering((sign) => sign < 0),
  '<=': ordering((sign) => sign <= 0),
  '>': ordering((sign) => sign > 0),
  '>=': ordering((sign) => sign >= 0),
};

function onStrings(holds: (a: string, b: string, budget: Budget) => boolean): Test {
  return (a, b, budget) =>
    typeof a === 'string' && typeof b === 'string' ? holds(bounded(a, budget), b, budget) : null;
}

const isIn: Test = (wanted, list, budget) => {
  if (list === null) return null;
  if (!isList(list)) throw wrongType('IN', 'a List', list);
  let result: false | null = false;
  for (const item of bounded(list, budget)) {
    const found = equals(wanted, item);
    if (found) return true;
    if (found === null) result = null;
  }
  return result;
};

const OPERATIONS: Record<Exclude<BinaryOperator, 'AND' | 'OR' | '=~'>, Operation> = {
  ...ARITHMETIC,
  ...COMPARISONS,
  'STARTS WITH': onStrings((a, b) => a.startsWith(b)),
  'ENDS WITH': onStrings((a, b) => a.endsWith(b)),
  CONTAINS: onStrings((a, b) => a.includes(b)),
  IN: isIn,
  XOR: (a, b) => not(equals(truth(a, 'XOR'), truth(b, 'XOR'))),
};

export function binary(operator: BinaryOperator, left: Evaluator, right: Evaluator): Evaluator {
  if (operator === 'AND' || operator === 'OR') {
    const decisive = operator === 'OR';
    return (frame, context) => {
      const a = truth(left(frame, context), operator);
      if (a === decisive) return decisive;
      const b = truth(right(frame, context), operator);
      return b === decisive || a !== null ? b : null;
    };
  }
  const operation = operator === '=~' ? onStrings(regexTester()) : OPERATIONS[operator];
  return (frame, context) => operation(left(frame, context), right(frame, context), context);
}

/** `a < b < c` is `a < b AND b < c`, with `b` evaluated once. */
export function chain(operators: ComparisonOperator[], operands: Evaluator[]): Evaluator {
  return (frame, context) => {
    const values = operands.map((operand) => operand(frame, context));
    const results = operators.map((operator, i) =>
      COMPARISONS[operator](values[i] ?? null, values[i + 1] ?? null, context),
    );
    return results.includes(false) ? false : results.includes(null) ? null : true;
  };
}

export function unary(operator: UnaryOperator, operand: Evaluator): Evaluator {
  switch (operator) {
    case 'NOT':
      return (frame, context) => not(truth(operand(frame, context), 'NOT'));
    case 'IS NULL':
      return (frame, context) => operand(frame, context) === null;
    case 'IS NOT NULL':
      return (frame, context) => operand(frame, context) !== null;
    default:
      return (frame, context) => signed(operator, operand(frame, context));
  }
}
