// settings.txt on the boot partition. A setting that is wrong is reported and left out, and the others still apply.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fewSuggestions } from '../../drivers/kit/suggest.js';
import { messageOf } from '../../drivers/sdk/errors.js';
import { readNameValues } from '../config/name-values.js';
import { formatProblem, MAX_PROBLEMS } from '../config/problem.js';
import { findOnCard } from './card.js';

export const ZONES = '/usr/share/zoneinfo';
export const CLOCKS = ['ds1307', 'ds3231', 'pcf8523', 'pcf85063a', 'pcf8563'];

interface Rule {
  fits(value: string): boolean;
  need: string;
}

function oneOf(...choices: string[]): Rule {
  return { fits: (value) => choices.includes(value.toLowerCase()), need: `one of ${choices.join(', ')}` };
}

const RULES = {
  hostname: {
    fits: (value) => /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/i.test(value),
    need: 'up to 63 letters, digits and hyphens, without .local',
  },
  timezone: {
    fits: (value) =>
      /^[A-Z][\w+/-]*$/.test(value) && existsSync(join(ZONES, value)) && statSync(join(ZONES, value)).isFile(),
    need: 'a zone such as Europe/London or America/New_York',
  },
  wifi_name: { fits: (value) => Buffer.byteLength(value) <= 32, need: '32 bytes at most' },
  wifi_password: {
    fits: (value) => /^([ -~]{8,63}|[\da-f]{64})$/i.test(value),
    need: '8 to 63 characters, without accents or curly quotes',
  },
  wifi_country: { fits: (value) => /^[a-z]{2}$/i.test(value), need: 'two letters, such as US or GB' },
  wifi_security: oneOf('wpa2', 'wpa3'),
  uart: oneOf('full', 'mini'),
  extra_uarts: { fits: (value) => /^[2-5]([ ,]+[2-5])*$/.test(value), need: 'numbers from 2 to 5, such as 3, 5' },
  clock: oneOf(...CLOCKS),
  ssh_key: {
    fits: (value) => /^(ssh|ecdsa|sk)-\S+ AAAA[\w+/]+=*( |$)/.test(value),
    need: 'the one line of a .pub file, such as ssh-ed25519 AAAA...',
  },
} satisfies Record<string, Rule>;

export type Settings = Partial<Record<keyof typeof RULES, string>>;

export function readSettings(card: string): { settings: Settings; problems: string[] } {
  const settings: Settings = {};
  let file: string | undefined;
  try {
    file = findOnCard(card, 'settings.txt');
  } catch (error) {
    return { settings, problems: [messageOf(error)] };
  }
  if (!file) return { settings, problems: [] };

  const { values, problems } = readNameValues(join(card, file));
  const suggest = fewSuggestions();
  for (const [typed, { value, line }] of values) {
    const complain = (message: string): void =>
      void problems.push({ file, line, column: 1, severity: 'error', message });
    const name = typed.toLowerCase() as keyof Settings;
    if (!Object.hasOwn(RULES, name)) complain(`unknown setting "${typed}"${suggest(name, Object.keys(RULES))}`);
    else if (value === '') continue;
    else if (RULES[name].fits(value)) settings[name] = value;
    else complain(`${name} must be ${RULES[name].need}`);
  }
  // Or the box would join an open network of the same name.
  const wantsPassword = [...values].some(([name, { value }]) => name.toLowerCase() === 'wifi_password' && value !== '');
  if (wantsPassword && !settings.wifi_password) settings.wifi_name = undefined;
  const security = [...values].find(([name]) => name.toLowerCase() === 'wifi_security')?.[1];
  if (security?.value.toLowerCase() === 'wpa3' && !/^.{8,63}$/.test(settings.wifi_password ?? '')) {
    const message = 'WPA3 needs a wifi_password of 8 to 63 characters';
    problems.push({ file, line: security.line, column: 1, severity: 'error', message });
    settings.wifi_name = undefined;
  }
  return { settings, problems: problems.slice(0, MAX_PROBLEMS).map((problem) => formatProblem({ ...problem, file })) };
}
