import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

/** Its children exist only while it is open, so they ask the gateway for nothing until then. */
export function Fold({ summary, children }: { summary: string; children: ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children}
    </details>
  );
}

/** In the place of an answer that has not come. */
export function Pending({ problem }: { problem?: string }): VNode {
  return <p class={problem ? 'problem' : 'muted'}>{problem ?? 'Loading…'}</p>;
}
