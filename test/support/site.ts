// The built `stillwatch` command, run as a user runs it, in a scratch folder.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { connectAsync } from 'mqtt';
import { expect, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { freePort } from './ports.js';
import { background } from './programs.js';
import { scratch } from './scratch.js';

export const CLI = fileURLToPath(new URL('../../dist/gateway/cli/main.js', import.meta.url));

export const MQTT_FREEZERS = {
  id: 'wifi',
  kind: 'mqtt',
  topics: [{ topic: 'f/{id}', label: 'Freezer', fields: { temp: {} } }],
};

export const warmFor = (seconds) => ({
  id: 'warm',
  query: `MATCH (f:Freezer) WHERE drasi.trueFor(f.temp > 32, duration({seconds: ${seconds}})) RETURN f.id AS id`,
});

/** Runs a command to its end. */
export function stillwatch(cwd, args, env = {}) {
  return new Promise((resolve) => {
    const options = { cwd, env: { ...process.env, TZ: 'UTC', ...env }, maxBuffer: 1 << 26 };
    execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** A config with a broker and a console on free ports and, unless it says otherwise, freezers on `f/{id}`. */
export async function site(config = {}) {
  const directory = scratch();
  const [brokerPort, consolePort] = [await freePort(), await freePort()];
  const self = {
    directory,
    brokerPort,
    consolePort,
    /** The running gateway: see `background`. */
    program: undefined,

    configure({ gateway, broker, console, ...rest }) {
      const own = {
        gateway: { id: 'test', ...gateway },
        broker: { port: brokerPort, ...broker },
        console: { port: consolePort, ...console },
      };
      writeFileSync(join(directory, 'stillwatch.yaml'), stringify({ ...own, sources: [MQTT_FREEZERS], ...rest }));
    },
    spawn: (args, env) =>
      background(process.execPath, [CLI, ...args], { cwd: directory, env: { ...process.env, TZ: 'UTC', ...env } }),
    async start(env) {
      self.program = self.spawn(['run'], env);
      await expect.poll(() => self.program.output).toContain(' is running');
    },
    kill: (signal) => self.program.end(signal),
    /** Resolves with what the gateway logged about it. */
    async reload() {
      const before = self.program.output.length;
      self.program.child.kill('SIGHUP');
      await expect.poll(() => self.program.output.slice(before)).toMatch(/reloaded/);
      return self.program.output.slice(before);
    },
    run: (...args) => stillwatch(directory, args),
    json: async (...args) => JSON.parse((await self.run(...args, '--json')).stdout),
    get: (path, options) => fetch(`http://127.0.0.1:${consolePort}${path}`, options),
    api: async (path) => (await self.get(`/api/${path}`)).json(),
    /** In the order of their first column. */
    rows: async (id) =>
      (await self.api(`queries/${id}`)).rows.sort((a, b) => (`${Object.values(a)}` < `${Object.values(b)}` ? -1 : 1)),

    /** An MQTT client whose `send` resolves on PUBACK. */
    async sensor(options) {
      const client = await connectAsync(`mqtt://127.0.0.1:${brokerPort}`, { reconnectPeriod: 0, ...options }, false);
      client.on('error', () => {});
      client.stream.setNoDelay();
      onTestFinished(() => void client.end(true));
      const send = (topic, payload, more) =>
        client.publishAsync(topic, typeof payload === 'string' ? payload : JSON.stringify(payload), {
          qos: 1,
          ...more,
        });
      return Object.assign(client, { send });
    },
  };
  self.configure(config);
  return self;
}

/** An HTTP uplink peer. `events` are those that it accepted, each once. While `status` is not 200 it accepts none. */
export async function uplinkPeer() {
  const byId = new Map();
  const peer = {
    status: 200,
    /** Events that came again with other contents. */
    conflicts: [],
    get count() {
      return byId.size;
    },
    get events() {
      return [...byId.values()];
    },
    forget: () => byId.clear(),
    reaction: (...queries) => ({
      id: 'uplink',
      kind: 'uplink',
      queries,
      url: `http://127.0.0.1:${server.address().port}/`,
    }),
  };
  const server = createServer(async (request, response) => {
    const { events } = await json(request).catch(() => ({ events: [] }));
    for (const event of peer.status === 200 ? events : []) {
      if (JSON.stringify(byId.get(event.eventId) ?? event) !== JSON.stringify(event)) peer.conflicts.push(event);
      byId.set(event.eventId, event);
    }
    response.writeHead(peer.status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return peer;
}
