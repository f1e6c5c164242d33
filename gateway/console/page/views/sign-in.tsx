import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Visitor } from '../../access/login.js';
import { ask, explain } from '../client.js';

export function SignIn({ onSignedIn }: { onSignedIn(visitor: Visitor): void }): VNode {
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    document.title = 'Sign in · Stillwatch';
  }, []);
  return (
    <main class="sign-in">
      <form
        class="card"
        onSubmit={(event) => {
          event.preventDefault();
          setProblem(undefined);
          const body = Object.fromEntries(new FormData(event.currentTarget));
          ask<Visitor>('session', { method: 'POST', body }).then(onSignedIn, (error) => setProblem(explain(error)));
        }}
      >
        <h1 class="brand">
          <img src="icon.svg" alt="" width="32" height="32" />
          Stillwatch
        </h1>
        <label>
          Your name
          <input name="name" required maxLength={100} autocomplete="username" />
        </label>
        <label>
          Password
          <input name="password" type="password" required autocomplete="current-password" />
        </label>
        <p class="problem" role="alert">
          {problem}
        </p>
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
