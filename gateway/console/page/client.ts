import { useEffect, useState } from 'preact/hooks';

const TIMEOUT_MS = 30_000;

/** The gateway answered, and said no. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message.charAt(0).toUpperCase() + message.slice(1));
    this.status = status;
  }
}

export interface Request {
  method?: 'POST' | 'DELETE';
  body?: object;
  timeoutMs?: number;
}

/** `path` is under api/, and relative, so that a proxy may serve the console from a folder. */
export async function ask<Answer>(
  path: string,
  { method, body, timeoutMs = TIMEOUT_MS }: Request = {},
): Promise<Answer> {
  const response = await fetch(`api/${path}`, {
    method,
    body: JSON.stringify(body),
    headers: { 'Content-Type': 'application/json', 'X-Requested-With': 'console' },
    signal: AbortSignal.timeout(timeoutMs),
  });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(response.status, answer.error);
  return answer;
}

export function explain(error: unknown): string {
  return error instanceof Refusal ? `${error.message}.` : 'The gateway did not answer.';
}

/** Asks for `path`, and again `everyMs` after each answer. What was got for another path is never returned. */
export function useAnswer<Answer>(path: string, everyMs?: number): { answer?: Answer; problem?: string } {
  const [got, setGot] = useState<{ path: string; answer?: Answer; problem?: string }>();
  useEffect(() => {
    let timer: number | undefined;
    let isWanted = true;
    const load = async (): Promise<void> => {
      const outcome = await ask<Answer>(path).then(
        (answer) => ({ answer }),
        (error: unknown) => ({ problem: explain(error) }),
      );
      if (!isWanted) return;
      setGot({ path, ...outcome });
      if (everyMs) timer = window.setTimeout(load, everyMs);
    };
    void load();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [path, everyMs]);
  return got?.path === path ? got : {};
}
