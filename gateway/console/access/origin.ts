// Keeps other web sites from using a visitor's browser against the console, with or without a login.
import { X509Certificate } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { HttpError } from '../router.js';

export interface Names {
  hostnames?: string[];
  tls?: { cert: string };
}

/**
 * A site can point a name of its own at this machine (DNS rebinding), and its scripts could then read the answers. So
 * only names that no site controls are served. A neighbour can answer for the machine's name, so that needs a login.
 */
export function hostCheck({ hostnames = [], tls }: Names, hasLogin: boolean): (request: IncomingMessage) => void {
  const listed = new Set(['localhost', ...hostnames.map((name) => name.toLowerCase())]);
  const certificate = tls && new X509Certificate(tls.cert);
  const isOwn = (name: string): boolean => {
    const own = hostname().toLowerCase();
    // Avahi adds a number where another machine has the name.
    return [name, name.replace(/\.local$/, ''), name.replace(/-\d+\.local$/, '')].includes(own);
  };
  return ({ headers }) => {
    const name = /^(?:\[([\da-f:.]+)\]|([\w.-]+?)\.?)(?::\d+)?$/.exec(headers.host?.toLowerCase() ?? '');
    const asked = name?.[1] ?? name?.[2];
    if (!asked) throw new HttpError(400, 'the Host header is missing or malformed');
    if (isIP(asked) || listed.has(asked) || (hasLogin && isOwn(asked)) || certificate?.checkHost(asked)) return;
    throw new HttpError(403, `the console does not answer as ${asked}: use its address, or add to console.hostnames`);
  };
}

export function isReading({ method }: IncomingMessage): boolean {
  return method === 'GET' || method === 'HEAD';
}

/**
 * Another site may link to the console, and no more. Browsers send Sec-Fetch-Site to localhost and over TLS, and
 * elsewhere still send Origin with every action. A request with neither does not come from a web page.
 */
export function refuseCrossSite(request: IncomingMessage): void {
  const { host, origin, 'sec-fetch-site': site, 'sec-fetch-dest': destination } = request.headers;
  if (isReading(request) && destination === 'document') return;
  const isOwn = site
    ? site === 'same-origin' || site === 'none'
    : origin === undefined || origin.replace(/^https?:\/\//, '') === host;
  if (!isOwn) throw new HttpError(403, 'the console takes no requests from other web sites');
}
