import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { withPreset } from '../../gateway/assets/freezer.js';
import { headerOf, packFile, packRules } from '../../gateway/config/rule-file.js';
import { VirtualGateway } from '../../gateway/offline/rule-tests/virtual-gateway.js';
import { seededRandom } from '../../hardware-sim/devices/random.js';

const HOUR_MS = 3_600_000;
const textOf = (rule) => readFileSync(packFile(rule), 'utf8');

test.each(packRules())(
  '%s has a scenario that fires it, one that does not, and its parameters in the manual',
  (rule) => {
    const { scenarios } = parse(readFileSync(packFile(rule).replace(/cypher$/, 'test.yaml'), 'utf8'), { merge: true });
    const steps = scenarios.flatMap((scenario) => scenario.steps);
    expect(steps.some((step) => step.expect?.length > 0)).toBe(true);
    // The heartbeat always has its row.
    if (rule !== 'heartbeat') expect(steps.some((step) => step.raised === 0 || step.expect?.length === 0)).toBe(true);

    const manual = ['alarm/rules', 'alarm/incidents', 'run/fleet']
      .map((page) => readFileSync(`docs/${page}.md`, 'utf8'))
      .join('');
    const section = manual.split(/^##+ /m).find((part) => part.startsWith(`${rule}\n`));
    for (const [, name, fallback] of textOf(rule).matchAll(/@param (\w+) +(\S+)/g)) {
      if (section) expect(section.replace(/ +/g, ' ')).toContain(`| \`${name}\` | \`${fallback}\` |`);
      else expect(manual).toContain(name);
    }
  },
);

test.each([1000, 300_000])(
  'healthy, noisy readings every %i ms force no sync, and few are stored by a rule',
  (everyMs) => {
    const rules = packRules().filter((rule) => rule !== 'heartbeat');
    const queries = rules.map((id) => ({ id, query: textOf(id), params: headerOf(textOf(id))?.params.parse({}) }));
    const gateway = new VirtualGateway(queries, 0);
    const properties = withPreset({ id: 'a', faults: [], calibrationDue: '1971-01-01' }, 'vaccine-fridge');
    gateway.apply([{ op: 'insert', id: 'a', labels: ['Freezer'], properties }]);
    const random = seededRandom(1, 'noise');
    const [settledMs, endMs] = [HOUR_MS, everyMs > 1000 ? 72 * HOUR_MS : 4 * HOUR_MS];
    let [syncs, writes] = [0, 0];
    for (let at = 0; at < endMs; at += everyMs) {
      // The thermostat swings right up to the limit, in steps of a tenth, so readings often repeat.
      const temp = Math.min(8, Math.round(62 + 16 * Math.sin(at / 400_000) + 6 * (random() - 0.5)) / 10);
      const reading = { temp, temp2: temp + random() - 0.5, battery: 80 + random() * 5, door: false, defrost: false };
      gateway.advanceTo(at);
      gateway.apply([{ op: 'update', id: 'a', properties: reading }]);
      const { mustSync } = gateway.engine;
      const { facts, queued } = gateway.engine.takeFacts();
      if (at <= settledMs) continue;
      syncs += Number(mustSync);
      writes += queued.length + facts.filter(({ kind }) => kind !== 'element' && kind !== 'report').length;
    }
    expect({ syncs, raised: gateway.raised }).toEqual({ syncs: 0, raised: 0 });
    expect(rules.flatMap((rule) => gateway.engine.errors(rule))).toEqual([]);
    // However fast the readings come: warming-fast keeps a sample every 90 s, and the rest far less.
    expect(writes / ((endMs - settledMs) / HOUR_MS)).toBeLessThan(65);
  },
);
