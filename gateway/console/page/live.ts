// Keeps the overview current, and knows when it is not. Every age and countdown on the page is worked out from the
// overview's own `now`. The browser's clock says only how long ago the last answer came.
import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { Visitor } from '../access/login.js';
import type { Overview } from '../overview.js';
import { ask, Refusal } from './client.js';
import type { Action } from './parts/action-dialog.js';

const TICK_MS = 1000;
/** A tab in the background only keeps its title up to date, and browsers may wake it just once a minute. */
const PACE = { visible: { everyMs: 0, lostAfterMs: 5000 }, hidden: { everyMs: 15_000, lostAfterMs: 150_000 } };

export interface Live {
  overview?: Overview;
  isLost: boolean;
}

export function useLive(onSignedOut: () => void): Live {
  const [overview, setOverview] = useState<Overview>();
  const [isLost, setLost] = useState(false);
  useEffect(() => {
    // Date, since performance.now() stands still while a phone sleeps.
    let answeredAt = Date.now();
    let isAsking = false;
    const tick = async (): Promise<void> => {
      const { everyMs, lostAfterMs } = PACE[document.visibilityState];
      const quietMs = Math.abs(Date.now() - answeredAt);
      if (quietMs > lostAfterMs) setLost(true);
      if (isAsking || quietMs < everyMs) return;
      isAsking = true;
      try {
        setOverview(await ask<Overview>('overview', { timeoutMs: PACE.visible.lostAfterMs }));
        answeredAt = Date.now();
        setLost(false);
      } catch (error) {
        if (error instanceof Refusal && error.status === 401) onSignedOut();
      }
      isAsking = false;
    };
    const timer = setInterval(tick, TICK_MS);
    document.addEventListener('visibilitychange', tick);
    void tick();
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', tick);
    };
  }, [onSignedOut]);
  return { overview, isLost };
}

/** What every view may need. */
export interface Site extends Required<Live> {
  visitor: Visitor;
  /** Opens the dialog for an action. Undefined for someone who may only read, and while the gateway is lost. */
  act: ((action: Action) => void) | undefined;
}

export const SiteContext = createContext<Site | undefined>(undefined);

export function useSite(): Site {
  return useContext(SiteContext) as Site;
}
