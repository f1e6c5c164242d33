import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Feed } from '../../../drivers/kit/mapping/index.js';
import { InputLog } from '../../../drivers/sdk/index.js';
import { source } from '../../../drivers/serial/driver.js';
import { LineReader } from '../../../drivers/serial/line-reader.js';
import { mistakesOf, SITE, settingsOf, warningsOf } from '../../support/settings.js';

const mapping = (keys) => ({ label: 'Freezer', fields: { temp: {} }, ...keys });
const entry = (...lines) => ({ path: '/dev/serial0', lines: lines.map(mapping) });
const CSV = { format: 'csv', columns: ['id', 'temp'] };
const PAIRS = { format: 'pairs' };
const JSON_LINE = { format: 'json' };
const PATTERN = { format: 'pattern', id: 'F1', pattern: 'Temp: +(?<temp>\\S+) °?C' };

/** The nodes that these lines leave, and why the last that was dropped was. */
function read(config, ...lines) {
  const nodes = {};
  const context = {
    input: new InputLog(() => 0),
    recipientOf: (id) => id,
    propertiesOf: (id) => nodes[id] && ((name) => nodes[id][name] ?? undefined),
  };
  const dispatch = async (changes) => {
    for (const { id, properties } of changes) nodes[id] = { ...nodes[id], ...properties };
  };
  const reader = new LineReader(settingsOf(source, config), SITE, new Feed({ dispatch }, context), context);
  for (const line of lines) reader.take({ bytes: Buffer.from(line) });
  return { nodes: Object.values(nodes), dropped: context.input.report().latestRejection };
}

describe('lines', () => {
  it.each([
    [CSV, 'F1,-18.25\r'],
    [CSV, ' "F1" , -18.25,'],
    [CSV, '\ufeffF1,-18.25'],
    [{ ...CSV, separator: ' ' }, 'F1    -18.25'],
    [{ ...CSV, separator: '\\t', columns: ['_', 'id', '_', 'temp'] }, '7\tF1\t\t-18.25'],
    [PAIRS, 'id=F1 temp=-18.25 door=0\r'],
    [PAIRS, 'id=F1, temp=  -18.25;'],
    [{ ...PAIRS, separator: '|' }, 'id = F1 | temp = -18.25'],
    [JSON_LINE, '{"id":"F1","temp":"-18.25"}'],
    [PATTERN, 'Temp:  -18.25 °C\r'],
  ])('%j reads %j', (line, text) => {
    expect(read(entry(line), text)).toEqual({ nodes: [{ id: 'F1', temp: -18.25, faults: [] }], dropped: undefined });
  });

  it.each([
    [CSV, 'F1,-18,25', /fits no format/],
    [CSV, 'F1,-1F1,-18.25', /fits no format/],
    [CSV, 'id,temp', /fits no format/],
    [CSV, 'rst:0x1 (POWERON_RESET),boot:0x13', /fits no format/],
    [CSV, Buffer.from('\xff\x00F1,-18.25', 'latin1'), /not utf8 text/],
    [PAIRS, 'id=F1 temp=-18,25', /fits no format/],
    [PAIRS, 'id=F1 temp=-1 temp=-18.25', /fits no format/],
    [PAIRS, 'temp=-18.25', /id is missing/],
    [JSON_LINE, '{"id":"F1","temp":-18', /not valid JSON/],
    [PATTERN, 'Temp: -1Temp: -18.25 C', /fits no format/],
  ])('%j drops %s', (line, text, cause) => {
    expect(read(entry(line), text)).toMatchObject({ nodes: [], dropped: { cause: expect.stringMatching(cause) } });
  });

  it.each(['', 'nan', '999', 'ERR'])('takes the value %j as a fault, never as 0', (text) => {
    const config = entry({ ...CSV, fields: { temp: { invalid: [999] } } });
    expect(read(config, 'F1,9.5', `F1,${text}`).nodes).toEqual([{ id: 'F1', temp: 9.5, faults: ['temp'] }]);
  });

  it('makes a node for a probe that is faulty from its first line', () => {
    const lines = ['{"id":"a","temp":nan}', 'b,nan', 'c,-127'];
    const { nodes } = read(entry(JSON_LINE, { ...CSV, fields: { temp: { invalid: [-127] } } }), ...lines);
    expect(nodes).toEqual(['a', 'b', 'c'].map((id) => ({ id, faults: ['temp'] })));
  });

  it('gives a line to the first mapping that fits, and to no other', () => {
    const config = entry({ ...CSV, where: { id: 'a' }, properties: { by: 1 } }, { ...CSV, properties: { by: 2 } });
    expect(read(config, 'a,1', 'b,2').nodes).toMatchObject([{ by: 1 }, { by: 2 }]);
  });

  it('shows bytes that are not text, and reads them with the right encoding', () => {
    const line = Buffer.from('Temp: 4 °C', 'latin1');
    expect(read(entry(PATTERN), line).dropped.example).toBe('Temp: 4 \\xB0C');
    expect(read({ ...entry(PATTERN), encoding: 'latin1' }, line).nodes).toMatchObject([{ temp: 4 }]);
  });

  it('gets through a pattern on which a backtracking engine would never finish', () => {
    const config = entry({ ...PATTERN, pattern: '(?<temp>(1+)+)$' });
    expect(read(config, `${'1'.repeat(4000)}x`).dropped.cause).toMatch(/fits no format/);
  });

  it('makes only finite numbers of any line', () => {
    const pieces = fc.constantFrom(...',= "{}:-.e19\0', 'id', 'temp', '__proto__', 'Temp: ', ' C', 'nan');
    const config = entry(JSON_LINE, CSV, PAIRS, PATTERN);
    const lines = fc.array(fc.string({ unit: pieces, maxLength: 8 }), { minLength: 50, maxLength: 100 });
    fc.assert(
      fc.property(lines, (texts) => read(config, ...texts).nodes.every(({ temp = 0 }) => Number.isFinite(temp))),
      { seed: 2, numRuns: 100 },
    );
  });
});

describe('serial settings', () => {
  it.each([
    [{ format: 'csv' }, /^lines.0: a csv line needs columns/],
    [{ ...CSV, columns: ['id', 'tmp'] }, /^lines.0.fields.temp: there is no column named "temp"; did you mean "tmp"/],
    [{ ...CSV, columns: ['id', 'temp', 'temp'] }, /^lines.0.columns.2: two columns/],
    [{ ...CSV, columns: ['temp'] }, /^lines.0: the node has no id/],
    [{ ...PAIRS, columns: ['temp'] }, /^lines.0.columns: columns is for csv/],
    [{ ...PATTERN, pattern: '(?=a)(?<temp>.)' }, /^lines.0.pattern: .*RE2/],
    [{ ...PATTERN, pattern: '(.*)' }, /^lines.0.fields.temp: there is no group/],
  ])('refuses %j', (line, mistake) => {
    expect(mistakesOf(source, entry(line))).toEqual([expect.stringMatching(mistake)]);
  });

  it('warns of a name that changes when the adapter is plugged in again', () => {
    expect(warningsOf(source, { ...entry(CSV), path: '/dev/ttyUSB0' })).toEqual([
      expect.stringMatching(/^path: .*by-id/),
    ]);
    expect(warningsOf(source, entry(CSV))).toEqual([]);
  });

  it('tells check what it makes', () => {
    expect(source.produces(settingsOf(source, entry(CSV)))).toEqual([
      {
        label: 'Freezer',
        properties: ['id', 'faults', 'temp'],
        measures: expect.objectContaining({ properties: ['temp'] }),
      },
    ]);
  });
});
