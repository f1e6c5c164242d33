import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { ORDERS } from '../../../drivers/modbus/decode.js';
import { reaction, source } from '../../../drivers/modbus/driver.js';
import { freePort } from '../../support/ports.js';
import { background, needPackage } from '../../support/programs.js';
import { cable, make, runSource, TRANSPORTS } from '../../support/wired.js';

const SLAVE = fileURLToPath(new URL('pymodbus-slave.py', import.meta.url));
const OFFSETS = { int16: 0, uint16: 1, int32: 2, uint32: 4, float32: 6, float64: 8 };
const NUMBERS = {
  int16: -185,
  uint16: 65_000,
  int32: -123_456_789,
  uint32: 4_000_000_001,
  float32: -18.3,
  float64: 1234.56789,
};

/** Starts pymodbus, and gives the keys that say where it is. */
async function pymodbus(transport) {
  for (const name of ['python3-pymodbus', 'python3-serial', 'python3-serial-asyncio']) needPackage(name);
  const [near, far, port] = [cable().plug(), cable().plug(), await freePort()];
  near.onData = (bytes) => far.write(bytes);
  far.onData = (bytes) => near.write(bytes);
  const slave = background('/usr/bin/python3', [SLAVE, transport, transport === 'serial' ? far.path : String(port)]);
  await expect.poll(() => slave.output).toContain('serving');
  return { [transport]: transport === 'serial' ? { path: near.path } : `127.0.0.1:${port}` };
}

describe("the Modbus driver against Debian's pymodbus", () => {
  it.each(TRANSPORTS)(
    'reads every table, type and order, splits a refused block and sets a coil over %s',
    async (transport) => {
      const bus = await pymodbus(transport);
      const numbers = ORDERS.map((order, index) => {
        const fields = Object.entries(OFFSETS).map(([type, offset]) => [
          type,
          { holding: index * 20 + offset, type, order },
        ]);
        return { id: order, label: 'Numbers', unit: 1, fields: Object.fromEntries(fields) };
      });
      const fields = {
        temp: { input: 1, scale: 0.1 },
        defrost: { holding: 10, bit: 5 },
        phase: { holding: 10, bits: '8-11' },
        hole: { holding: 11 },
        after: { holding: 12 },
        first: { discrete: 0 },
        tenth: { discrete: 9 },
        relay: { coil: 4 },
      };
      const devices = [...numbers, { id: 'a', label: 'Freezer', unit: 2, maxGap: 8, fields }];
      const relay = make(reaction, 'relay', { ...bus, unit: 2, coil: 4 }, { queries: ['nodes'] });
      const { nodes } = await runSource(source, { ...bus, every: '100ms', devices }, { reactions: [relay] });
      await expect.poll(nodes).toEqual({
        ...Object.fromEntries(ORDERS.map((id) => [id, { id, faults: [], ...NUMBERS }])),
        a: {
          id: 'a',
          temp: -18.5,
          defrost: true,
          phase: 10,
          after: 12,
          first: false,
          tenth: true,
          relay: true,
          faults: ['hole'],
        },
      });
    },
  );
});
