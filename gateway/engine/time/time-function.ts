import type { Extension, Value } from '../../cypher/index.js';
import type { Json } from '../facts.js';
import type { ClockStep } from './clock-step.js';

/**
 * One evaluation of a call for one row. A function reads its arguments, then sets `mark`, `due` and `hasFired`.
 * If it throws, none of them is kept.
 */
export interface Invocation<Mark> {
  readonly now: number;
  /** Whether a source's change is the reason for this evaluation. */
  readonly isInTransaction: boolean;
  /** Whether a source's change has changed the row. False for a timer, a restart or an edit. */
  readonly rowChanged: boolean;
  /** When a row that has no mark is taken to have changed. */
  readonly arrivedAt: number;
  /** Whether the clock has just been stepped, and the call's wait had ended before that. */
  readonly firedBeforeStep: boolean;
  /** An argument's value, with the clock at `at` if that is given. Null if it was left out. */
  argument(index: number, at?: number): Value;
  /** What is stored for the row. It is replaced, never changed in place. */
  mark: Mark | undefined;
  /** When to be evaluated again, which must be after `now`. It starts as Infinity. */
  due: number;
  /** Whether its wait has ended. It starts as false. */
  hasFired: boolean;
}

/** A function that keeps a mark or a timer for each row. Evaluating it twice at one instant must change nothing. */
export interface TimeFunction<Mark extends Json = Json> extends Omit<Extension, 'role'> {
  readonly hasTimer: boolean;
  /** Whether nothing but other arguments or its timer can change its value, mark or timer. */
  readonly isSteady?: true;
  /** Whether its second argument is the instant of its timer, and plays no other part until that is reached. */
  readonly hasDeadline?: true;
  /** Whether its timer runs only because a condition holds, and not for an instant or a window. */
  readonly waitsOnCondition?: true;
  /** Whether its value is the one in its mark, which a rebuild finds again whatever the arguments then read. */
  readonly holdsValue?: true;
  /** Whether its mark is the instant at which its condition became true, and nothing else. */
  readonly marksOnset?: true;
  /** The arguments that are durations, instants or defaults. Editing them keeps the marks. */
  readonly settings: readonly number[];
  evaluate(call: Invocation<Mark>): Value;
  /** Only for a mark that holds stamps. */
  shift?(mark: Mark, step: ClockStep): Mark;
  /** When the condition became true. */
  since?(mark: Mark): number | undefined;
}
