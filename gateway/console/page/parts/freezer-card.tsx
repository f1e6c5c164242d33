import type { VNode } from 'preact';
import type { Freezer } from '../../../../drivers/sdk/freezer.js';
import { useSite } from '../live.js';
import { freezerVerdict, type Verdict } from '../verdicts.js';
import { figure, limits, span, unitSign, when } from '../words.js';
import { Pill } from './icon.js';

const LOST: Verdict = { tone: 'unknown', text: 'Not live' };

export function FreezerCard({ freezer }: { freezer: Freezer }): VNode {
  const { overview, isLost } = useSite();
  const { id, name, temp, unit, reportedAt, door, defrost, battery, faults } = freezer;
  const verdict = isLost ? LOST : freezerVerdict(freezer, overview);
  const isCurrent = !isLost && freezer.reading === 'current';
  const age = (at: number): string => (isLost ? `at ${when(at, overview)}` : `${span(overview.status.now - at)} ago`);
  const tags = [
    door && 'Door open',
    defrost && 'Defrosting',
    battery !== undefined && `Battery ${Math.round(battery)}%`,
    faults.length > 0 && `Bad readings: ${faults.join(', ')}`,
  ].filter((tag) => typeof tag === 'string');
  return (
    <li class={`card freezer ${verdict.tone}`}>
      <h3>
        <a href={`#freezer?${new URLSearchParams({ id })}`}>{name}</a>
      </h3>
      <Pill {...verdict} />
      <p class={isCurrent ? 'value' : 'value old'}>
        {temp === undefined ? '–' : `${isCurrent ? '' : 'was '}${figure(temp)}`}
        <small>{unitSign(unit)}</small>
      </p>
      <p class="tags">
        {tags.map((tag) => (
          <span key={tag}>{tag}</span>
        ))}
      </p>
      <Gauge {...freezer} temp={isCurrent ? temp : undefined} />
      <p class="muted">{limits(freezer)}</p>
      <p class="muted age">{reportedAt !== undefined && `${isCurrent ? '' : 'Last read '}${age(reportedAt)}`}</p>
    </li>
  );
}

/** The limits span the middle half of the track. */
function Gauge({ temp, low, high }: Freezer): VNode | null {
  if (low === undefined || high === undefined || high <= low) return null;
  const percent = (value: number): number => Math.min(Math.max(25 + (50 * (value - low)) / (high - low), 2), 98);
  return (
    <div class="gauge" aria-hidden="true">
      {temp !== undefined && <i style={{ left: `${percent(temp)}%` }} />}
    </div>
  );
}
