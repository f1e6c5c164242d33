// A deadline that lies a fixed time after an element's last report is a heartbeat. While it is ahead, a report can only
// put it off. So the report need not reach the row, and the timer looks at the element when its entry comes up.
import type { Expression } from '../../cypher/index.js';
import { CHANGED_AT, REPORTED_AT } from '../time/graph-functions.js';

/** A month after the 31st of January, at one o'clock, is earlier than a month after the 30th, at two. */
const CALENDAR_UNIT = /^(?:years|quarters|months)$/i;

function hasFixedLength(e: Expression): boolean {
  const amounts = e.kind === 'call' && e.name === 'duration' ? e.args[0] : undefined;
  return amounts?.kind === 'map' && !amounts.entries.some(({ key }) => CALENDAR_UNIT.test(key.name));
}

/** If `deadline` is a heartbeat: the parts of it that are not its element. */
export function heartbeatTerms(deadline: Expression): Expression[] | undefined {
  if (deadline.kind !== 'binary' || deadline.operator !== '+') return undefined;
  const { left, right } = deadline;
  const isInMs = left.kind === 'property' && left.key.name === 'epochMillis';
  const report = isInMs ? left.subject : left;
  if (report.kind !== 'call' || (report.name !== CHANGED_AT && report.name !== REPORTED_AT)) return undefined;
  const [element, ...name] = report.args;
  return element?.kind === 'variable' && (isInMs || hasFixedLength(right)) ? [...name, right] : undefined;
}
