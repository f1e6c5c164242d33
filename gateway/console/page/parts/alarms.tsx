import type { VNode } from 'preact';
import type { Incident, IncidentList } from '../../../records/types.js';
import { useSite } from '../live.js';
import { toneOf } from '../verdicts.js';
import { epochMs, measure, nameOf, span, titled, when } from '../words.js';
import { ActionButton, acknowledge, lift, MUTE } from './action-dialog.js';
import { Pill } from './icon.js';

export function Alarms({ incidents, mute }: Pick<IncidentList, 'incidents' | 'mute'>): VNode | null {
  const waiting = incidents.filter(({ acknowledged }) => !acknowledged);
  const maySound = waiting.some(({ id, active }) => active && !mute?.incidents.includes(id));
  if (incidents.length === 0) return null;
  return (
    <section aria-labelledby="alarms">
      <div class="heading">
        <h2 id="alarms">Alarms</h2>
        {maySound && <ActionButton action={MUTE} label="Mute siren" />}
      </div>
      <ul class="stack">
        {incidents.map((incident) => (
          <Alarm key={incident.id} incident={incident} />
        ))}
      </ul>
      {waiting.length > 1 && <ActionButton action={acknowledge(waiting)} label="Acknowledge all" />}
    </section>
  );
}

function Alarm({ incident }: { incident: Incident }): VNode {
  const { overview } = useSite();
  const { alarm, subject, message, severity, peak, episodes, onsetAt, endedAt, acknowledgedAt, note } = incident;
  const freezer = overview.freezers.shown.find(({ id }) => id === subject);
  const lasted = span(epochMs(endedAt ?? overview.status.now) - epochMs(onsetAt));
  const facts = [
    endedAt ? `${when(onsetAt, overview)} to ${when(endedAt, overview)}` : `Since ${when(onsetAt, overview)}`,
    lasted,
    peak !== undefined &&
      `peak\u00a0${measure(peak, /^(too-warm|too-cold|warming-fast)$/.test(alarm) ? freezer?.unit : undefined)}`,
    episodes > 1 && `raised ${episodes} times`,
  ];
  return (
    <li class={`card incident ${toneOf(incident)}`}>
      <div>
        <h3>
          <Pill tone={toneOf(incident)} text={incident.active ? titled(severity) : 'Ended'} />
          {titled(alarm)}
          {freezer && `: ${freezer.name}`}
        </h3>
        {(incident.active || !freezer) && (
          <p>
            {when(incident.messageAt, overview)} · {message}
          </p>
        )}
        <p class="muted">{facts.filter(Boolean).join(' · ')}</p>
        {acknowledgedAt && (
          <p class="muted">
            Acknowledged by {incident.acknowledgedBy} at {when(acknowledgedAt, overview)}
            {note && `: ${note}`}
          </p>
        )}
      </div>
      {!incident.acknowledged && (
        <ActionButton
          action={acknowledge([incident])}
          label="Acknowledge"
          kind={incident.active ? 'primary' : undefined}
        />
      )}
    </li>
  );
}

/** The mute and the silences: a quiet siren must never be mistaken for a quiet site. */
export function Quiet({ mute, silences }: Pick<IncidentList, 'mute' | 'silences'>): VNode {
  const { overview } = useSite();
  const lines = [
    ...(mute ? [{ ...mute, note: undefined, what: 'The siren is muted', action: lift('mute') }] : []),
    ...silences.map((silence) => ({
      ...silence,
      what: `${silence.subject ? nameOf(silence.subject, overview) : 'The whole site'} is silenced`,
      action: lift('silence', silence.subject),
    })),
  ];
  return (
    <ul class="stack">
      {lines.map(({ what, by, note, until, action }) => (
        <li key={what} class="notice">
          <p>
            <strong>{what}</strong> until {when(until, overview)} ({span(epochMs(until) - overview.status.now)} left),
            by {by}
            {note && `: ${note}`}
          </p>
          <ActionButton action={action} label={`End ${action.route}`} />
        </li>
      ))}
    </ul>
  );
}
