// Who is signed in. Sessions are kept in a file, so that a screen on the wall comes back by itself after a power cut.
// The file holds only digests, which let nobody in. Losing it costs no more than signing in again, so nothing waits for it.
import { createHmac, randomBytes } from 'node:crypto';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Log, messageOf } from '../../../drivers/sdk/index.js';

const DAY_MS = 86_400_000;
/** From its last use. */
const LIFETIME_MS = 30 * DAY_MS;
const MAX_SESSIONS = 200;

interface Session {
  name: string;
  /** Ties it to the password that opened it, so that changing the password ends it. */
  seal: string;
  usedAt: number;
}

export interface SessionContext {
  dataDir: string;
  log: Log;
  now(): number;
  /** The password or hash that a name signs in with at present. */
  secretOf(name: string): string | undefined;
}

function digest(token: string, text = ''): string {
  return createHmac('sha256', token).update(text).digest('base64url');
}

export class Sessions {
  readonly #context: SessionContext;
  readonly #file: string;
  /** By the token's digest, the longest unused first. */
  #sessions = new Map<string, Session>();
  #saving: Promise<void> = Promise.resolve();

  constructor(context: SessionContext) {
    this.#context = context;
    this.#file = join(context.dataDir, 'console-sessions.json');
  }

  async load(): Promise<void> {
    try {
      this.#sessions = new Map(JSON.parse(await readFile(this.#file, 'utf8')));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return;
      this.#context.log.warn(`everyone must sign in again, since ${this.#file} cannot be read: ${messageOf(error)}`);
    }
  }

  /** Returns its token. */
  open(name: string): string {
    const token = randomBytes(32).toString('base64url');
    this.#keep(token, name);
    return token;
  }

  nameOf(token: string): string | undefined {
    const session = this.#sessions.get(digest(token));
    if (!session) return undefined;
    const idleMs = this.#context.now() - session.usedAt;
    if (idleMs > LIFETIME_MS || session.seal !== this.#seal(token, session.name)) return undefined;
    if (idleMs > DAY_MS) this.#keep(token, session.name);
    return session.name;
  }

  close(token: string): void {
    if (this.#sessions.delete(digest(token))) this.#save();
  }

  #seal(token: string, name: string): string {
    return digest(token, this.#context.secretOf(name));
  }

  #keep(token: string, name: string): void {
    const key = digest(token);
    this.#sessions.delete(key);
    this.#sessions.set(key, { name, seal: this.#seal(token, name), usedAt: this.#context.now() });
    if (this.#sessions.size > MAX_SESSIONS) this.#sessions.delete(this.#sessions.keys().next().value as string);
    this.#save();
  }

  #save(): void {
    this.#saving = this.#saving
      .then(() => writeFile(`${this.#file}.new`, JSON.stringify([...this.#sessions]), { mode: 0o600, flush: true }))
      .then(() => rename(`${this.#file}.new`, this.#file))
      .catch((error: unknown) => this.#context.log.warn(`sessions will not outlast a restart: ${messageOf(error)}`));
  }
}
