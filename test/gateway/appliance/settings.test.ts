import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { overlayLines } from '../../../gateway/appliance/overlays.js';
import { readSettings } from '../../../gateway/appliance/settings.js';
import { wifiFiles } from '../../../gateway/appliance/wifi.js';
import { damagedText, runs } from '../../support/fuzz.js';
import { scratch } from '../../support/scratch.js';

function read(text, name = 'settings.txt') {
  const card = scratch();
  writeFileSync(join(card, name), text);
  return readSettings(card);
}

test('the file on a new card sets the host name alone', () => {
  const shipped = readFileSync(new URL('../../../systemd/image/boot/settings.txt', import.meta.url));
  expect(read(shipped)).toEqual({ settings: { hostname: 'stillwatch' }, problems: [] });
});

test('a file from Notepad is read', () => {
  const text = '\ufeffHostname = shop-12\r\nwifi_name=Café "A"\r\nwifi_password=a#b$c"d\\e\r\nssh_key=\r\n';
  expect(read(text, 'settings.txt.txt')).toEqual({
    settings: { hostname: 'shop-12', wifi_name: 'Café "A"', wifi_password: 'a#b$c"d\\e' },
    problems: [],
  });
});

test('each mistake has its line, and the other settings still apply', () => {
  const lines = ['hostname=shop', 'timezone=../../etc/passwd', 'wifi_name=x', 'wifi_password=short', 'sshkey=x'];
  expect(read(lines.join('\n'))).toEqual({
    settings: { hostname: 'shop' },
    problems: [
      expect.stringMatching(/^settings.txt:2:1: timezone must be/),
      expect.stringMatching(/^settings.txt:4:1: wifi_password must be 8 to 63/),
      expect.stringMatching(/^settings.txt:5:1: unknown setting "sshkey".*ssh_key/),
    ],
  });
});

test.each(['nonsense', 'name#=1'])('of 20,000 lines such as %s a thousand are named, and the rest applies', (line) => {
  const lines = Array.from({ length: 20_000 }, (_, n) => line.replace('#', n));
  expect(read([...lines, 'hostname=shop'].join('\n'))).toMatchObject({
    settings: { hostname: 'shop' },
    problems: { length: 1000 },
  });
});

test('the hardware settings become overlays, as they are typed', () => {
  const overlays = (text) => overlayLines(read(text).settings).split('\n').slice(1, -1).join(' ');
  expect(overlayLines({})).toBe(
    readFileSync(new URL('../../../systemd/image/boot/overlays.txt', import.meta.url), 'utf8'),
  );
  expect(overlays('uart=Mini')).toBe('');
  expect(overlays('clock=DS3231\nextra_uarts=5, 3 5')).toBe(
    'dtoverlay=full-uart dtoverlay=clock-ds3231 [pi4] dtoverlay=uart3 dtoverlay=uart5 [all]',
  );
  expect(read('clock=rv3028\nextra_uarts=1').problems).toEqual([
    expect.stringMatching(/:1:1: clock must be one of ds1307, ds3231/),
    expect.stringMatching(/:2:1: extra_uarts must be numbers from 2 to 5/),
  ]);
});

test('WPA3 goes to iwd, and never without a password', () => {
  const files = wifiFiles('a/b', { wifi_security: 'WPA3', wifi_password: ' pass\\word' });
  expect(Object.keys(files)).toEqual(['/etc/iwd/main.conf', '/etc/iwd/networks/=612f62.psk']);
  expect(Object.values(files)[1]).toContain('Passphrase=\\spass\\\\word\n');
  const { settings, problems } = read('wifi_name=shop\nwifi_security=wpa3');
  expect([settings.wifi_name, problems]).toEqual([undefined, [expect.stringMatching(/:2:1: WPA3 needs/)]]);
});

test("the Wi-Fi key is that of IEEE 802.11i's test vector", () => {
  const supplicantConfig = (...args) => wifiFiles(...args)['/etc/wpa_supplicant/wpa_supplicant-wlan0.conf'];
  expect(supplicantConfig('IEEE', { wifi_password: 'password', wifi_country: 'gb' })).toMatch(
    /country=GB\n.*ssid=49454545\n.*psk=f42c6fc52df0ebef9ebb4b90b38a5f902e83fe1b135a70e23aed762e9710a12e\n/s,
  );
  expect(supplicantConfig('open', {})).toContain('key_mgmt=NONE');
});

test('whatever is typed, no setting adds a line of its own to a file that is made from it', () => {
  const typed = ['hostname=shop\ntimezone=Europe/London\nuart=mini\nextra_uarts=3, 5\nclock=ds3231\n'];
  for (const security of ['wpa2', 'wpa3'])
    typed.push(`wifi_name=Shop\nwifi_password=12345678\nwifi_country=GB\nwifi_security=${security}\n`);
  const pieces = fc.constantFrom(
    '\n',
    '\r',
    '\u2028',
    '\0',
    '=',
    '"',
    '#',
    '/../',
    '\\',
    '}',
    '[x]',
    'é',
    'x'.repeat(300),
    '',
  );
  const card = scratch();
  fc.assert(
    fc.property(damagedText(typed, pieces), (text) => {
      writeFileSync(join(card, 'settings.txt'), text);
      const { settings, problems } = readSettings(card);
      for (const problem of problems) expect(problem).toMatch(/^settings\.txt:\d+:1: /);
      expect(settings.hostname ?? 'a').toMatch(/^[a-z\d-]+$/i);
      expect(overlayLines(settings)).toMatch(/^#.*\n((dtoverlay=[\w-]+|\[(pi4|all)\])\n)*$/);
      for (const [path, content] of Object.entries(settings.wifi_name ? wifiFiles(settings.wifi_name, settings) : {})) {
        expect(path).toMatch(/^\/etc\/(wpa_supplicant|iwd|iwd\/networks)\/[\w =-]+\.(conf|psk)$/);
        expect(content).toMatch(/^((\[\w+\]|network=\{|\}| *\w+=[ -~]+)\n)+$/);
      }
    }),
    runs(1, 200),
  );
});
