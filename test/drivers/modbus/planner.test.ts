import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { planReads, spanKey, splitBlock } from '../../../drivers/modbus/planner.js';
import { formatSpan, TABLES } from '../../../drivers/modbus/tables.js';

const holding = (address, count = 1) => ({ table: 'holding', address, count });
const run = (table, length, count = 1) => Array.from({ length }, (_, i) => ({ table, address: i * count, count }));
const plan = (spans, limits) => planReads(spans, limits).map(formatSpan);

const anySpans = fc.array(
  fc.record({ table: fc.constantFrom('holding', 'input'), address: fc.nat(300), count: fc.constantFrom(1, 2, 4) }),
  { minLength: 2, maxLength: 200, size: 'max' },
);
const anyLimits = fc.record({ maxGap: fc.nat(6), maxRegisters: fc.integer({ min: 4, max: 125 }) });

function expectTight({ table, address, count, spans }) {
  expect(spans.every((span) => span.table === table)).toBe(true);
  expect(Math.min(...spans.map((span) => span.address))).toBe(address);
  expect(Math.max(...spans.map((span) => span.address + span.count))).toBe(address + count);
}

describe('the read planner', () => {
  it('merges what is adjacent or overlaps, in each table', () => {
    const spans = [holding(3), holding(1, 2), holding(1), holding(3), { table: 'input', address: 4, count: 1 }];
    expect(plan(spans)).toEqual(['holding 1-3', 'input 4']);
  });

  it('reads across a gap only as far as maxGap allows', () => {
    expect(plan([holding(10), holding(12)])).toEqual(['holding 10', 'holding 12']);
    expect(plan([holding(10), holding(12), holding(15)], { maxGap: 1 })).toEqual(['holding 10-12', 'holding 15']);
  });

  it("keeps to the protocol's limits and the device's, without dividing a value", () => {
    expect(plan(run('holding', 126))).toEqual(['holding 0-124', 'holding 125']);
    expect(plan(run('input', 63, 2))).toEqual(['input 0-123', 'input 124-125']);
    expect(plan(run('coil', 2001), { maxRegisters: 15 })).toEqual(['coil 0-1999', 'coil 2000']);
    expect(plan(run('input', 2, 2), { maxRegisters: 1 })).toEqual(['input 0-1', 'input 2-3']);
  });

  it('splits at the widest gap, or else in the middle', () => {
    const split = (spans) => splitBlock(planReads(spans, { maxGap: 9 })[0]).map(formatSpan);
    expect(split([0, 1, 3, 4, 9].map((address) => holding(address)))).toEqual(['holding 0-4', 'holding 9']);
    expect(split(run('holding', 8))).toEqual(['holding 0-3', 'holding 4-7']);
  });

  it('covers each span once, within the limits, whatever is wanted', () => {
    fc.assert(
      fc.property(anySpans, anyLimits, (wanted, limits) => {
        const blocks = planReads(wanted, limits);
        expect(blocks.flatMap(({ spans }) => spans.map(spanKey)).sort()).toEqual(
          [...new Set(wanted.map(spanKey))].sort(),
        );
        for (const block of blocks) {
          expectTight(block);
          expect(block.count).toBeLessThanOrEqual(Math.min(limits.maxRegisters, TABLES[block.table].maxCount));
          const read = Array(block.count).fill('.');
          for (const { address, count } of block.spans)
            read.fill('x', address - block.address, address - block.address + count);
          expect(read.join('')).not.toContain('.'.repeat(limits.maxGap + 1));
        }
      }),
      { seed: 3, numRuns: 150 },
    );
  });

  it('loses no span in a split, and always makes progress', () => {
    fc.assert(
      fc.property(anySpans, anyLimits, (wanted, limits) => {
        for (const block of planReads(wanted, limits).filter(({ spans }) => spans.length > 1)) {
          const halves = splitBlock(block);
          expect(halves.flatMap(({ spans }) => spans)).toEqual(block.spans);
          for (const half of halves) expectTight(half);
        }
      }),
      { seed: 4, numRuns: 100 },
    );
  });
});
