import type { VNode } from 'preact';
import { useCallback, useEffect, useState } from 'preact/hooks';
import type { Visitor } from '../access/login.js';
import { ask, Refusal } from './client.js';
import { Shell } from './shell.js';
import { SignIn } from './views/sign-in.js';

const RETRY_MS = 2000;

/** Finds out who is looking, and then shows the console or the login. */
export function App(): VNode {
  const [visitor, setVisitor] = useState<Visitor | 'stranger'>();
  const signedOut = useCallback(() => setVisitor('stranger'), []);
  useEffect(() => {
    const find = (): void =>
      void ask<Visitor>('session').then(setVisitor, (error: unknown) =>
        error instanceof Refusal && error.status === 401 ? signedOut() : setTimeout(find, RETRY_MS),
      );
    find();
  }, [signedOut]);
  if (visitor === 'stranger') return <SignIn onSignedIn={setVisitor} />;
  return visitor ? <Shell visitor={visitor} onSignedOut={signedOut} /> : <p class="waiting">Asking the gateway…</p>;
}
