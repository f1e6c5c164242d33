import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { messageOf } from '../../drivers/sdk/index.js';
import { isLoopback } from '../../drivers/sdk/settings.js';
import { readRoutes, type Subject } from './api.js';
import { type Call, HttpError, router } from './router.js';

const MAX_CONNECTIONS = 200;

export interface ConsoleOptions {
  host: string;
  port: number;
  password?: string;
}

/** Serves the HTTP API on a TCP port. */
export async function listenConsole(subject: Subject, { host, port, password }: ConsoleOptions): Promise<Server> {
  const server = createServer(
    { requestTimeout: 10_000 },
    router(readRoutes(subject), (call) => admit(call, password)),
  );
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new Error(`the console cannot listen on ${host}:${port}: ${messageOf(error)}`);
  });
  return server;
}

export async function closeServer(server: Server): Promise<void> {
  const closed = once(server.close(), 'close');
  server.closeAllConnections();
  await closed;
}

function admit({ url, request, response }: Omit<Call, 'parts'>, password: string | undefined): void {
  if (url.pathname === '/healthz') return;
  if (password === undefined) {
    // A web page can point a name of its own at 127.0.0.1, and would then be free to read the answers.
    const name = request.headers.host?.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1') ?? '';
    if (!isLoopback(name)) throw new HttpError(403, 'without a password, the console answers only as localhost');
    return;
  }
  const login = Buffer.from(request.headers.authorization?.replace(/^Basic /i, '') ?? '', 'base64').toString();
  if (timingSafeEqual(digest(login.slice(login.indexOf(':') + 1)), digest(password))) return;
  response.setHeader('WWW-Authenticate', 'Basic realm="Stillwatch", charset="UTF-8"');
  throw new HttpError(401, 'the console needs its password');
}

/** Of one length whatever the text, as timingSafeEqual needs. */
function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
