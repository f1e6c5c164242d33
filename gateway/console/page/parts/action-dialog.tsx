import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Incident } from '../../../records/types.js';
import { ask, explain } from '../client.js';
import { useSite } from '../live.js';
import { counted } from '../words.js';

export interface Action {
  route: 'acknowledge' | 'mute' | 'silence';
  title: string;
  effect: string;
  verb: string;
  /** The label of the note, where it takes one. */
  note?: string;
  /** The first is the default. */
  durations?: string[];
  /** One request for each. */
  targets: object[];
}

/** Those that were on the screen, by number: "all" would also take one that came while the note was being typed. */
export function acknowledge(incidents: Incident[]): Action {
  return {
    route: 'acknowledge',
    title: incidents.length === 1 ? 'Acknowledge the alarm' : `Acknowledge ${counted(incidents.length, 'alarm')}`,
    effect: 'The siren and reminders stop, unless it gets worse. Your name and note go into the record.',
    verb: 'Acknowledge',
    note: 'What was done?',
    targets: incidents.map(({ id }) => ({ incident: id })),
  };
}

export const MUTE: Action = {
  route: 'mute',
  title: 'Mute the siren',
  effect: 'It sounds again when the time is up, or at once for a new alarm. Phones are still told.',
  verb: 'Mute',
  durations: ['30m', '1h', '2h', '4h'],
  targets: [{}],
};

export function silence(name: string, subject?: string): Action {
  return {
    route: 'silence',
    title: `Silence ${name}`,
    effect:
      'For cleaning or repair: no siren and no notifications, unless an alarm is critical. All is still recorded.',
    verb: 'Silence',
    note: 'Why?',
    durations: ['1h', '2h', '4h', '8h', '24h'],
    targets: [{ subject }],
  };
}

export function lift(route: 'mute' | 'silence', subject?: string): Action {
  const effect = 'Any alarm that it holds back sounds at once.';
  return { route, title: `End the ${route}`, effect, verb: 'End it', targets: [{ subject, lift: true }] };
}

export function ActionButton({ action, label, kind }: { action: Action; label: string; kind?: string }): VNode | null {
  const { act } = useSite();
  if (!act) return null;
  return (
    <button type="button" class={kind} onClick={() => act(action)}>
      {label}
    </button>
  );
}

export function ActionDialog({ action, onClosed }: { action: Action; onClosed(): void }): VNode {
  const { user } = useSite().visitor;
  const dialog = useRef<HTMLDialogElement>(null);
  // So that pressing again after a lost answer does it once.
  const [requestId] = useState(() => crypto.getRandomValues(new Uint32Array(2)).join('-'));
  const [outcome, setOutcome] = useState<{ isBusy?: boolean; problem?: string }>({});
  useLayoutEffect(() => dialog.current?.showModal(), []);

  async function send(form: HTMLFormElement): Promise<void> {
    const typed = Object.fromEntries([...new FormData(form)].filter(([, value]) => value !== ''));
    setOutcome({ isBusy: true });
    try {
      for (const [index, target] of action.targets.entries()) {
        const body = { ...typed, ...target, requestId: `${requestId}-${index}` };
        await ask(action.route, { method: 'POST', body });
      }
      dialog.current?.close();
    } catch (error) {
      setOutcome({ problem: explain(error) });
    }
  }

  return (
    <dialog ref={dialog} onClose={onClosed} aria-labelledby="action-title">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void send(event.currentTarget);
        }}
      >
        <h2 id="action-title">{action.title}</h2>
        <p class="muted">{action.effect}</p>
        {!user && (
          <label>
            Your name
            <input name="by" required maxLength={100} autocomplete="name" />
          </label>
        )}
        {action.durations && (
          <label>
            For how long?
            <select name="for">
              {action.durations.map((duration) => (
                <option key={duration} value={duration}>
                  {counted(Number.parseInt(duration, 10), duration.endsWith('h') ? 'hour' : 'minute')}
                </option>
              ))}
            </select>
          </label>
        )}
        {action.note && (
          <label>
            {action.note}
            <input name="note" maxLength={500} autocomplete="off" />
          </label>
        )}
        <p class="problem" role="alert">
          {outcome.problem}
        </p>
        <div class="buttons">
          <button type="submit" class="primary" disabled={outcome.isBusy}>
            {action.verb}
          </button>
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
        </div>
      </form>
    </dialog>
  );
}
