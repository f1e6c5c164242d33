import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect } from 'vitest';

// Below the kernel's ephemeral ports, so that no outgoing connection takes one between a stop and a restart.
const [FIRST, BLOCK, BLOCKS] = [10_000, 100, 220];
const first = FIRST + (process.pid % BLOCKS) * BLOCK;
let taken = 0;

/** A loopback port that nothing listens on, from a block of this process's own. */
export async function freePort() {
  const port = first + (taken++ % BLOCK);
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch {
    return freePort();
  }
  await new Promise((done) => server.close(done));
  return port;
}

export async function untilListening(port) {
  const accepts = () =>
    new Promise((resolve) => {
      const socket = connect(port, '127.0.0.1', () => resolve(!!socket.end()));
      socket.on('error', () => resolve(false));
    });
  await expect.poll(accepts).toBe(true);
}
