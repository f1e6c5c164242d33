// The per-row halves of `drasi.last` and `drasi.slidingWindow`. Their mark is when the row last changed, which the
// graph cannot tell: a row also changes when it loses an element, and one that carries none may outlast many reports.

import { durationMs } from '../../cypher/index.js';
import { DURATION } from '../argument-types.js';
import type { Invocation, TimeFunction } from './time-function.js';

function noteChange(call: Invocation<number>): number {
  call.mark = call.rowChanged ? call.now : (call.mark ?? call.arrivedAt);
  return call.mark;
}

/** When the row last changed, in epoch ms. */
export const lastChange: TimeFunction<number> = {
  name: 'drasi.last',
  minArgs: 1,
  maxArgs: 1,
  hasTimer: false,
  settings: [],
  evaluate: noteChange,
  shift: (changedAt, step) => step.move(changedAt),
};

/** Whether the row is in the window. */
export const slidingWindow: TimeFunction<number> = {
  name: 'drasi.slidingWindow',
  minArgs: 2,
  maxArgs: 2,
  takes: [DURATION],
  hasTimer: true,
  settings: [0],

  evaluate(call) {
    const windowMs = durationMs(call.argument(0), 'drasi.slidingWindow()');
    const changedAt = noteChange(call);
    if (windowMs === null) return null;
    call.mark = call.firedBeforeStep && !call.rowChanged ? Math.min(changedAt, call.now - windowMs) : changedAt;
    call.hasFired = call.now >= call.mark + windowMs;
    if (!call.hasFired) call.due = call.mark + windowMs;
    return !call.hasFired;
  },

  shift: (changedAt, step) => step.move(changedAt),
  since: (changedAt) => changedAt,
};
