// The settings, and servers that misbehave. A real one is in test/system/channels.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { channel as driver } from '../../../drivers/email/driver.js';
import { PAGE, startChannel } from '../../support/channel.js';
import { damagedText, runs } from '../../support/fuzz.js';
import { mistakesOf, settingsOf, warningsOf } from '../../support/settings.js';

const ENTRY = { url: 'smtp://mail.example', from: 'fridges@example.com' };
const LOGIN = { username: 'fridges', password: 'the-password' };

async function rawServer(serve = (socket) => socket.resume()) {
  const sockets = [];
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    serve(socket);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { sockets, entry: { ...ENTRY, url: `smtp://127.0.0.1:${server.address().port}` } };
}

test.each([
  [{}, true, 587],
  [{ starttls: false }, false, 587],
  [{ url: 'smtp://localhost:25' }, false, 25],
  [{ url: 'smtps://mail.example' }, false, 465],
])('with %j, STARTTLS is %s and the port %i', (keys, starttls, port) => {
  expect(settingsOf(driver, { ...ENTRY, ...keys })).toMatchObject({ starttls, url: { port } });
});

test.each([
  [{ url: 'mail.example' }, 'url: must be an address such as smtp://HOST, smtps://HOST'],
  [{ url: 'smtp://mail.example?ignoreTLS=true' }, 'url: must be an address such as'],
  [{ from: 'Fridges <fridges@example.com>' }, 'from: must be one e-mail address'],
  [{ username: 'fridges' }, 'password: a username needs a password'],
  [{ password: 'a' }, 'password: a password needs a username'],
  [{ url: 'smtps://mail.example', starttls: true }, 'starttls: smtps:// is TLS from the start'],
  [{ tls: {}, starttls: false }, 'tls: tls is of no use'],
])('%j is refused', (keys, mistake) => {
  expect(mistakesOf(driver, { ...ENTRY, ...keys })).toEqual([expect.stringContaining(mistake)]);
});

test("a person's address is one address, in one form", () => {
  const address = driver.address(settingsOf(driver, ENTRY));
  expect(address.parse(' Nurse@Example.COM')).toBe('Nurse@example.com');
  for (const typed of ['nurse', 'a@example.com, b@example.com', 'a@example.com\nBcc: b@example.com']) {
    expect(address.safeParse(typed).success).toBe(false);
  }
});

test('check warns of a password in clear text, and of a port that is for the other scheme', () => {
  expect(warningsOf(driver, { ...ENTRY, ...LOGIN })).toEqual([]);
  expect(warningsOf(driver, { ...ENTRY, ...LOGIN, starttls: false })).toEqual([
    'url: credentials go to smtp://mail.example without encryption',
  ]);
  expect(warningsOf(driver, { ...ENTRY, url: 'smtp://mail.example:465' })).toEqual([
    'url: port 465 is usually for smtps://',
  ]);
});

test('a server that never speaks is given up on', async () => {
  const { entry } = await rawServer();
  const { channel } = await startChannel(driver, { ...entry, timeout: '100ms' });
  await expect(channel.deliver('nurse@example.com', PAGE)).rejects.toThrow(/Greeting never received|Timeout|no answer/);
});

test('2,000 pages at once hold three connections beside the probe, and a stop ends them all', async () => {
  const { entry, sockets } = await rawServer();
  const { channel, gateway } = await startChannel(driver, entry);
  const outcomes = Promise.allSettled(Array.from({ length: 2000 }, () => channel.deliver('nurse@example.com', PAGE)));
  await expect.poll(() => sockets.length).toBe(4);
  await gateway.stop();
  expect((await outcomes).filter(({ status }) => status === 'rejected')).toHaveLength(2000);
  await expect.poll(() => sockets.map(({ destroyed }) => destroyed)).toEqual([true, true, true, true]);
});

test('a server that echoes the login does not put it in Health', async () => {
  const { entry } = await rawServer((socket) => {
    socket.write('220 here\r\n');
    socket.on('data', (line) =>
      socket.write(String(line).startsWith('EHLO') ? '250-here\r\n250 AUTH PLAIN\r\n' : `535 no: ${line}`),
    );
  });
  const { health } = await startChannel(driver, { ...entry, ...LOGIN });
  await expect.poll(() => health().reason).toContain('535 no: AUTH PLAIN ***;');
});

test('whatever a server answers, a page ends, and counts as delivered only if its mail was taken', async () => {
  const ANSWERS = ['220 ready', '250-hello\r\n250 8BITMIME', '250 ok', '250 ok', '354 go on', '250 queued'];
  let talk = { answers: ANSWERS, hasMail: false };
  const { entry } = await rawServer((socket) => {
    const [current, left] = [talk, [...talk.answers]];
    const answer = () => socket.write(`${left.shift() ?? '221 bye'}\r\n`);
    let isData = false;
    answer();
    createInterface(socket)
      .on('error', () => {})
      .on('line', (line) => {
        if (isData && line !== '.') return;
        current.hasMail ||= isData;
        isData = line === 'DATA';
        answer();
      });
  });
  const { channel } = await startChannel(driver, { ...entry, timeout: '300ms' });
  const pieces = fc.constantFrom('', '4', '5', '-', ' ', '\0', '\n', 'é', 'x'.repeat(5000));
  const damaged = fc
    .nat(ANSWERS.length - 1)
    .chain((at) => damagedText([ANSWERS[at]], pieces).map((it) => ANSWERS.with(at, it)));
  await fc.assert(
    fc.asyncProperty(damaged, async (answers) => {
      talk = { answers, hasMail: false };
      const failure = await channel.deliver('nurse@example.com', PAGE).then(
        () => undefined,
        (error) => error,
      );
      if (failure) expect(failure.message).toMatch(/^[^\n\0]{1,1000}$/);
      else expect([talk.hasMail, answers.at(-1).trim()[0]]).toEqual([true, '2']);
    }),
    { ...runs(1, 15), examples: [[ANSWERS]] },
  );
});
