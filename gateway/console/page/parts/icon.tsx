import type { VNode } from 'preact';
import type { Tone, Verdict } from '../verdicts.js';

const CIRCLE = 'M12 2.5a9.5 9.5 0 1 0 0 19 9.5 9.5 0 0 0 0-19z';
const SHAPES: Record<Tone, string> = {
  critical: 'M8 2.5h8L21.5 8v8L16 21.5H8L2.5 16V8zM12 7v6M12 16.8v.2',
  alarm: 'M12 3 22 20.5H2zM12 10v4.5M12 17.4v.2',
  watch: 'M12 2 22 12 12 22 2 12zM12 8v4.8M12 15.8v.2',
  unknown: `${CIRCLE}M9.3 9.5a2.7 2.7 0 1 1 4 2.4c-.9.5-1.3.9-1.3 1.8M12 16.8v.2`,
  plain: `${CIRCLE}M8 12h8`,
  good: `${CIRCLE}M7.8 12.3l3 3 5.4-6`,
};

/** Always beside words that say the same. */
export function Icon({ tone }: { tone: Tone }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={SHAPES[tone]} />
    </svg>
  );
}

export function Pill({ tone, text }: Verdict): VNode {
  return (
    <span class={`pill ${tone}`}>
      <Icon tone={tone} />
      {text}
    </span>
  );
}
