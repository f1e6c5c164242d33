/** A transaction that is malformed or past a limit. Sending it again cannot help. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** Thrown by a reaction whose peer has said when to come back. */
export class RetryAfterError extends Error {
  override readonly name = 'RetryAfterError';
  readonly retryAfterMs: number;

  constructor(message: string, retryAfterMs: number) {
    super(message);
    this.retryAfterMs = retryAfterMs;
  }
}

/** The words of whatever was thrown. Some libraries throw objects that are not Errors. */
export function messageOf(thrown: unknown): string {
  return typeof thrown === 'object' && thrown !== null && 'message' in thrown ? String(thrown.message) : String(thrown);
}
