// The console's login: a session cookie for the page, and HTTP Basic for scripts.
import type { IncomingMessage, ServerResponse } from 'node:http';
import * as z from 'zod';
import type { Log } from '../../../drivers/sdk/index.js';
import type { Clock } from '../../runtime/clock.js';
import { HttpError, type Routes, readJson } from '../router.js';
import { type AccountSettings, Accounts } from './accounts.js';
import { Sessions } from './sessions.js';
import { Throttle } from './throttle.js';

const REQUESTS = { burst: 200, everyMs: 20, what: 'requests' };
/** The longest that browsers allow. The gateway ends a session sooner. */
const COOKIE_SECONDS = 400 * 86_400;

const signIn = z.object({ name: z.string().trim().min(1).max(100), password: z.string() });

export interface Visitor {
  /** False where there is no login. */
  signedIn: boolean;
  user?: string;
  readOnly: boolean;
}

export interface LoginContext {
  dataDir: string;
  port: number;
  isTls: boolean;
  clock: Clock;
  log: Log;
}

export class Login {
  readonly #context: LoginContext;
  readonly #accounts: Accounts;
  readonly #sessions: Sessions;
  readonly #requests: Throttle;
  /** A browser shares cookies between a host's ports. */
  readonly #cookie: string;

  private constructor(settings: AccountSettings, context: LoginContext) {
    const { dataDir, port, clock, log } = context;
    const accounts = new Accounts(settings, clock);
    this.#context = context;
    this.#accounts = accounts;
    this.#sessions = new Sessions({ dataDir, log, now: () => clock.wallMs(), secretOf: (it) => accounts.secretOf(it) });
    this.#requests = new Throttle(REQUESTS, clock);
    this.#cookie = `stillwatch-${port}`;
  }

  static async open(settings: AccountSettings, context: LoginContext): Promise<Login> {
    const login = new Login(settings, context);
    await login.#sessions.load();
    return login;
  }

  /** Throws a 429 for an address that asks too often. */
  count(request: IncomingMessage): void {
    this.#requests.take(addressOf(request));
  }

  /** Returns the name, which is empty where a script gives none with the shared password. Throws a 401 or a 429. */
  async identify(request: IncomingMessage): Promise<string> {
    const basic = /^Basic (.*)/i.exec(request.headers.authorization ?? '')?.[1];
    if (basic !== undefined) {
      const [name = '', ...password] = Buffer.from(basic, 'base64').toString().split(':');
      return this.#verify(request, name, password.join(':'));
    }
    return this.#sessions.nameOf(this.#token(request)) ?? refuse(request, 'the console needs a login');
  }

  visitor(name: string | undefined): Visitor {
    return { signedIn: true, user: name, readOnly: this.#accounts.user(name ?? '')?.readOnly ?? false };
  }

  routes(): Routes {
    return {
      'GET /api/session': ({ user }) => this.visitor(user),
      'POST /api/session': async ({ request, response }) => {
        const { data } = signIn.safeParse(await readJson(request));
        if (!data) throw new HttpError(400, 'signing in needs a name, of up to 100 characters, and a password');
        const name = await this.#verify(request, data.name, data.password);
        this.#setCookie(response, this.#sessions.open(name), COOKIE_SECONDS);
        return this.visitor(name);
      },
      'DELETE /api/session': ({ request, response }) => {
        this.#sessions.close(this.#token(request));
        this.#setCookie(response, '', 0);
      },
    };
  }

  /** Returns the name as the config spells it. */
  async #verify(request: IncomingMessage, name: string, password: string): Promise<string> {
    const address = addressOf(request);
    if (await this.#accounts.verify(address, name, password)) return this.#accounts.user(name)?.name ?? name;
    // Not the name, which is often the password typed in the wrong box.
    this.#context.log.warn(`a login from ${address} was refused`);
    return refuse(request, 'the name or the password is wrong');
  }

  #token({ headers }: IncomingMessage): string {
    return new RegExp(`(?:^|; )${this.#cookie}=([\\w-]+)`).exec(headers.cookie ?? '')?.[1] ?? '';
  }

  #setCookie(response: ServerResponse, token: string, seconds: number): void {
    const flags = `Max-Age=${seconds}; Path=/; HttpOnly; SameSite=Strict${this.#context.isTls ? '; Secure' : ''}`;
    response.setHeader('Set-Cookie', `${this.#cookie}=${token}; ${flags}`);
  }
}

function addressOf({ socket }: IncomingMessage): string {
  return socket.remoteAddress ?? '';
}

/** The page has a form of its own, and a challenge would put the browser's dialog over it. */
function refuse({ headers }: IncomingMessage, message: string): never {
  const challenge = { 'WWW-Authenticate': 'Basic realm="Stillwatch", charset="UTF-8"' };
  throw new HttpError(401, message, headers['x-requested-with'] ? {} : challenge);
}
