import { once } from 'node:events';
import { createServer } from 'node:net';
import { generate, parser } from 'mqtt-packet';
import { onTestFinished } from 'vitest';

/**
 * A broker that answers CONNECT and SUBSCRIBE, and leaves the rest to the test. Each of `connections` has the
 * packets that it `got`, and can `write` others. `connack` is merged into each CONNACK.
 */
export async function scriptedBroker({ protocolVersion = 4, connack = {} } = {}) {
  const self = { url: '', connack, connections: [], onPacket: (_packet, _connection) => {} };
  const server = createServer({ noDelay: true }, (socket) => {
    const got = [];
    const write = (...packets) =>
      socket.write(Buffer.concat(packets.map((packet) => generate(packet, { protocolVersion }))));
    const connection = { socket, got, write, of: (cmd) => got.filter((packet) => packet.cmd === cmd) };
    const packets = parser().on('packet', (packet) => {
      const { cmd, messageId } = packet;
      got.push(packet);
      if (cmd === 'connect') write({ cmd: 'connack', returnCode: 0, reasonCode: 0, ...self.connack });
      if (cmd === 'subscribe')
        write({ cmd: 'suback', messageId, granted: [packet.subscriptions[0].topic === 'denied' ? 128 : 1] });
      if (cmd === 'unsubscribe') write({ cmd: 'unsuback', messageId, granted: [0] });
      self.onPacket(packet, connection);
    });
    socket.on('data', (chunk) => packets.parse(chunk)).on('error', () => {});
    self.connections.push(connection);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    for (const { socket } of self.connections) socket.destroy();
  });
  self.url = `mqtt://127.0.0.1:${server.address().port}`;
  return self;
}
