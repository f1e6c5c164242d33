// The functions that wait for an instant. They store nothing, as the instant comes from the row, with one exception:
// when the clock is set back past an instant that had been reached, a mark says that it still counts as reached.

import { instantMs, truth, type Value } from '../../cypher/index.js';
import { CONDITION, ELEMENT, INSTANT } from '../argument-types.js';
import type { Invocation, TimeFunction } from './time-function.js';

/** `first` is the first argument, evaluated on a clock that shows no less than a deadline that was reached. */
type Outcome = (first: Value, call: Invocation<number>, what: string) => Value;

function deadlineFunction(name: string, outcome: Outcome): TimeFunction<number> {
  const what = `${name}()`;
  return {
    name,
    minArgs: 2,
    maxArgs: 2,
    takes: [CONDITION, INSTANT],
    returns: 'Boolean',
    hasTimer: true,
    isSteady: true,
    hasDeadline: true,
    settings: [1],

    evaluate(call) {
      const deadline = instantMs(call.argument(1), what);
      const isAhead = deadline !== null && deadline > call.now;
      call.mark = isAhead && (call.firedBeforeStep || call.mark === deadline) ? deadline : undefined;
      if (deadline === null) return null;
      call.hasFired = !isAhead || call.mark !== undefined;
      if (!call.hasFired) call.due = deadline;
      return outcome(call.argument(0, call.mark), call, what);
    },
  };
}

export const trueLater = deadlineFunction('drasi.trueLater', (condition, call, what) => {
  const holds = truth(condition, what);
  return call.hasFired && holds;
});

export const trueUntil = deadlineFunction('drasi.trueUntil', (condition, call, what) => {
  const holds = truth(condition, what);
  if (holds === false) call.due = Infinity;
  return call.hasFired && holds;
});

export const trueNowOrLater = deadlineFunction('drasi.trueNowOrLater', (condition, _, what) => truth(condition, what));

export const future: TimeFunction<number> = {
  ...deadlineFunction('drasi.future', (element, call) => call.hasFired && element),
  takes: [ELEMENT, INSTANT],
  returns: undefined,
};
