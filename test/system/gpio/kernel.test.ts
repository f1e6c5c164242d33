import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import koffi from 'koffi';
import { describe, expect, it } from 'vitest';
import { CONSTANTS, STRUCTS } from '../../../drivers/gpio/abi.js';
import { kernelChips } from '../../../drivers/gpio/kernel-chips.js';
import { needPackage } from '../../support/programs.js';
import { scratch } from '../../support/scratch.js';
import { unprivileged } from '../../support/wired.js';

function compile(file, ...flags) {
  for (const name of ['gcc', 'libc6-dev', 'linux-libc-dev']) needPackage(name);
  const output = join(scratch(), 'compiled');
  execFileSync('gcc', [...flags, '-o', output, file]);
  return output;
}

/** A folder of chips, for the real binding with fake-kernel.c in place of the C library's ioctl. */
function fakeKernel() {
  const directory = scratch();
  const library = compile(fileURLToPath(new URL('fake-kernel.c', import.meta.url)), '-shared', '-fPIC');
  writeFileSync(join(directory, 'gpiochip0'), 'raspberrypi-exp-gpio');
  writeFileSync(join(directory, 'gpiochip4'), 'pinctrl-bcm2711');
  const fake = koffi.load(library);
  return {
    chips: kernelChips({ directory, library }),
    lastRequest: fake.func('const char *fake_last_request()'),
    level: fake.func('int fake_level(int)'),
    edge: fake.func('void fake_edge(int, int)'),
  };
}

describe('the GPIO binding', () => {
  it('has every size, offset, flag and ioctl number of linux/gpio.h right', () => {
    const ours = { ...CONSTANTS };
    for (const [name, { size, at }] of Object.entries(STRUCTS)) {
      ours[`sizeof(struct ${name})`] = size;
      for (const [member, offset] of Object.entries(at)) ours[`offsetof(struct ${name}, ${member})`] = offset;
    }
    const prints = Object.keys(ours).map((term) => `printf("${term}=%llu\\n", (unsigned long long)(${term}));`);
    const includes = ['linux/gpio.h', 'stddef.h', 'stdio.h'].map((header) => `#include <${header}>`);
    const file = join(scratch(), 'abi.c');
    writeFileSync(file, [...includes, 'int main(void) {', ...prints, '}'].join('\n'));
    const printed = execFileSync(compile(file), { encoding: 'utf8' }).trim().split('\n');
    expect(printed).toEqual(Object.entries(ours).map(([term, value]) => `${term}=${value}`));
  });

  it('gives an output its direction and level in one request', async () => {
    const { chips, lastRequest, level } = fakeKernel();
    const chip = await chips.open('pinctrl-bcm2711');
    const line = chip.requestOutput(17, true);
    chip.close();
    expect(lastRequest()).toBe('stillwatch 17 OUTPUT value=1');
    line.set(false);
    expect(level(17)).toBe(0);
    line.set(true);
    line.release();
    expect(level(17)).toBe(1);
  });

  it('asks for bias and debounce, and collects edges without waiting', async () => {
    const { chips, lastRequest, edge } = fakeKernel();
    const chip = await chips.open('pinctrl-bcm2711');
    for (const [bias, flag] of [
      ['pullDown', ' BIAS_PULL_DOWN'],
      ['none', ' BIAS_DISABLED'],
      [undefined, ''],
    ]) {
      chip.requestInput(4, { bias, debounceMs: 0 }).release();
      expect(lastRequest()).toBe(`stillwatch 4 INPUT EDGE_RISING EDGE_FALLING${flag} debounce=0us`);
    }
    const line = chip.requestInput(27, { bias: 'pullUp', debounceMs: 50 });
    expect(lastRequest()).toBe('stillwatch 27 INPUT EDGE_RISING EDGE_FALLING BIAS_PULL_UP debounce=50000us');
    expect([line.isHigh(), line.takeEdges()]).toEqual([false, []]);
    for (const isHigh of [1, 0, 1]) edge(27, isHigh);
    expect([line.isHigh(), line.takeEdges(), line.takeEdges()]).toEqual([true, [true, false, true], []]);
  });

  it('says which chips there are, who has a line, and which lines exist', async () => {
    const { chips } = fakeKernel();
    const chip = await chips.open('pinctrl-bcm2711');
    expect(() => chip.requestOutput(7, false)).toThrow('line 7 of pinctrl-bcm2711 is in use by spi0 CS1');
    expect(() => chip.requestOutput(40, false)).toThrow(
      "has the lines 0 to 27: give the GPIO number, not the header's pin",
    );
    const openFiles = readdirSync('/proc/self/fd').length;
    await expect(chips.open('pinctrl-rp1')).rejects.toThrow(
      'gpiochip0 is "raspberrypi-exp-gpio"; gpiochip4 is "pinctrl-bcm2711"',
    );
    expect(readdirSync('/proc/self/fd')).toHaveLength(openFiles);
  });

  it('reaches the real kernel through the real C library', async () => {
    const directory = scratch();
    await expect(kernelChips({ directory }).open('a')).rejects.toThrow('this machine has none');
    writeFileSync(join(directory, 'gpiochip0'), '');
    await expect(kernelChips({ directory }).open('a')).rejects.toThrow('gpiochip0 cannot be used (ENOTTY)');
    chmodSync(directory, 0o755);
    chmodSync(join(directory, 'gpiochip0'), 0);
    await expect(unprivileged(() => kernelChips({ directory }).open('a'))).rejects.toThrow(/no permission .*group/);
  });
});
