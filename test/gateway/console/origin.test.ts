import { hostname } from 'node:os';
import { expect, test } from 'vitest';
import { basic, consoleSite } from '../../support/console.js';

const statuses = (site, hosts, headers) =>
  Promise.all(hosts.map(async (host) => (await site.call('/api/status', { headers: { host, ...headers } })).status));

test('with no login, it answers to addresses and localhost, and to no name that another could point at it', async () => {
  const site = await consoleSite();
  expect(await statuses(site, ['localhost:1', 'LOCALHOST.', '[::1]:8080', '127.0.0.1'])).toEqual([200, 200, 200, 200]);
  const foreign = ['rebound.example', '127.0.0.1.rebound.example', 'localhost.example:80', `${hostname()}.local`];
  expect(await statuses(site, foreign)).toEqual([403, 403, 403, 403]);
  expect(await statuses(site, ['localhost@rebound.example'])).toEqual([400]);
  expect((await site.call('/healthz', { headers: { host: 'rebound.example' } })).status).toBe(200);
});

test("with a login, it also answers to the machine's name and to those that are listed", async () => {
  const site = await consoleSite({ console: { password: 'shared', hostnames: ['Fridges.example'] } });
  const hosts = [`${hostname()}.local:8080`, `${hostname()}-2.local`, hostname(), 'fridges.example', 'rebound.example'];
  expect(await statuses(site, hosts, basic('', 'shared'))).toEqual([200, 200, 200, 200, 403]);
});

test('another site may link to it, but neither read nor act', async () => {
  const site = await consoleSite({ console: { password: 'shared' } });
  const post = async (headers) =>
    (await site.call('/api/session', { body: { name: 'a', password: 'shared' }, headers })).status;
  expect(await post({ origin: `http://127.0.0.1:${site.port}` })).toBe(200);
  expect(await post({ origin: 'https://proxy.example', 'sec-fetch-site': 'same-origin' })).toBe(200);
  for (const origin of ['http://other.example', 'http://127.0.0.1:1', 'null']) expect(await post({ origin })).toBe(403);
  expect(await post({ 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'document' })).toBe(403);

  const get = (destination) =>
    site.call('/', { headers: { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': destination } });
  expect((await get('iframe')).status).toBe(403);
  expect((await get('document')).headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
});

test('the page is sent again only when it has changed', async () => {
  const site = await consoleSite();
  const { headers } = await site.call('/main.js');
  expect(await site.call('/main.js', { headers: { 'if-none-match': headers.etag } })).toMatchObject({ status: 304 });
  expect(await site.call('/main.css', { headers: { 'if-none-match': headers.etag } })).toMatchObject({ status: 200 });
});
