// What the real server cannot be made to do. The rest is in test/system/channels.
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { channel as driver } from '../../../drivers/ntfy/driver.js';
import { SILENCE_MS } from '../../../drivers/ntfy/subscription.js';
import { PAGE, startChannel } from '../../support/channel.js';
import { httpCollector } from '../../support/collector.js';
import { scratch } from '../../support/scratch.js';
import { mistakesOf, SITE, settingsOf, warningsOf } from '../../support/settings.js';

const line = (event, id, message = undefined) => `${JSON.stringify({ id, event, message })}\n`;

/** `streams` has each subscription, left open. */
async function scriptedServer() {
  const server = await httpCollector();
  const streams = [];
  server.answer = (request, response) => {
    if (!request.url.includes('/json')) return response.end('{"id": "a", "stats": {"messages_remaining": 1}}');
    response.write(line('open', 'o'));
    return streams.push(request);
  };
  return Object.assign(server, { streams, url: new URL(server.url).origin });
}

test('the public server is the default, and the only one with a quota of its own', () => {
  const quotaOf = (entry) => driver.create({ id: 'ntfy' }, settingsOf(driver, entry), SITE).dailyQuota;
  expect([{}, { quota: 2500 }, { url: 'http://localhost' }].map(quotaOf)).toEqual([250, 2500, undefined]);
});

test.each([
  [{ url: 'https://localhost/nurse' }, "url: must be the server's address alone"],
  [{ url: 'localhost' }, 'url: must be an address such as'],
  [{ replies: 'a/b' }, "replies: must be a topic's name"],
  [{ token: 'tk_a', username: 'b' }, 'token: give either'],
  [{ token: 'tk_a\n' }, 'token: must be an access token'],
  [{ password: 'a' }, 'password: a password needs a username'],
  [{ token: 'tk_a', buttonToken: 'tk_a', replies: 'r' }, 'buttonToken: everyone who is paged can read it'],
  [{ buttonToken: 'tk_a' }, 'buttonToken: there is no button'],
])('%j is refused', (entry, mistake) => {
  expect(mistakesOf(driver, entry)).toEqual([expect.stringContaining(mistake)]);
});

test("a person's topic is a name, and not that of the replies", () => {
  const address = driver.address(settingsOf(driver, { replies: 'replies' }));
  expect(['nurse', 'replies', '../x', ''].map((it) => address.safeParse(it).success)).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test('check warns of no button, a short public topic and a token in clear text', () => {
  expect(warningsOf(driver, {})).toEqual([expect.stringContaining('no Acknowledge button')]);
  expect(warningsOf(driver, { replies: 'replies' })).toEqual([expect.stringContaining('anyone can use a topic')]);
  expect(warningsOf(driver, { url: 'http://ntfy.example', token: 'tk_a', replies: 'r' })).toEqual([
    'url: credentials go to http://ntfy.example without encryption',
  ]);
});

test("a network's login page is taken neither for a delivery nor for a subscription", async () => {
  const server = await scriptedServer();
  server.answer = (_request, response) => response.end('<html>Accept our terms</html>');
  const { channel, health } = await startChannel(driver, { url: server.url, replies: 'replies' });
  await expect(channel.deliver('nurse', PAGE)).rejects.toThrow('the answer is not from an ntfy server');
  await expect.poll(() => health().reason).toBe('replies cannot be read: the answer is not from an ntfy server');
});

test('a reply that comes both live and from the cache is heard once', async () => {
  const server = await scriptedServer();
  const { replies } = await startChannel(driver, { url: server.url, replies: 'replies' });
  await expect.poll(() => server.streams).toHaveLength(1);
  for (const [id, token] of ['b:live', 'a:older', 'b:live', 'c:live'].map((it) => it.split(':')))
    server.streams[0].response.write(line('message', id, token));
  server.streams[0].response.write(line('message', 'd', 'last'));
  await expect.poll(() => replies.map(({ token }) => token)).toEqual(['live', 'older', 'live', 'last']);
});

test('a connection that falls silent is replaced, from the last reply', async () => {
  const server = await scriptedServer();
  const { replies, health } = await startChannel(driver, { url: server.url, replies: 'replies' });
  await expect.poll(() => server.streams).toHaveLength(1);
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  const [{ response }] = server.streams;
  response.write(line('message', 'first', 'token'));
  await expect.poll(() => replies).toHaveLength(1);
  const [bark] = timers.mock.calls.findLast(([, delayMs]) => delayMs === SILENCE_MS);
  bark();
  await once(response, 'close');
  await expect
    .poll(() => server.streams.map(({ url }) => url))
    .toEqual(['/replies/json?since=all', '/replies/json?since=first']);
  expect(health().lastError).toBeUndefined();
});

test('2,000 replies at once are all heard, in order, and one that was cut short is asked for again', async () => {
  const server = await scriptedServer();
  const { replies } = await startChannel(driver, { url: server.url, replies: 'replies' }, { dataDir: scratch() });
  await expect.poll(() => server.streams).toHaveLength(1);
  const tokens = Array.from({ length: 2000 }, (_, index) => `t${index}`);
  server.streams[0].response.end(`${tokens.map((token) => line('message', token, token)).join('')}{"id": "cut`);
  await expect.poll(() => server.streams[1]?.url).toBe('/replies/json?since=t1999');
  expect(replies.map(({ token }) => token)).toEqual(tokens);
});

test('a server too old to replace a delayed message is sent only one', async () => {
  const server = await scriptedServer();
  const { channel } = await startChannel(driver, { url: server.url });
  const postpone = () => channel.postpone('nurse', PAGE, 60_000, new AbortController().signal);
  await expect(postpone()).rejects.toThrow('upgrade it to ntfy 2.16');
  await expect(postpone()).rejects.toThrow('upgrade it to ntfy 2.16');
  expect(server.requests.filter(({ url }) => url === '/')).toHaveLength(1);
});
