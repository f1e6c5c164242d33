// What the image's system does around the gateway, in one boot: hardware settings, Wi-Fi between simulated radios,
// and the Debian package's own unit.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { overlayLines } from '../../gateway/appliance/overlays.js';
import { mqttClient } from '../support/mqtt.js';
import { needPackage } from '../support/programs.js';
import { flash } from './card.js';
import { createMachine, PASSWORD } from './machine.js';

const CONFIG = readFileSync(new URL('stillwatch.yaml', import.meta.url), 'utf8');
const WIFI = { name: 'Café "A"', password: 'a#b $c"d\\e' };
const JOIN = { timeout: 180_000 };

const folder = mkdtempSync(join(tmpdir(), 'stillwatch-test-'));
const settings = (...more) =>
  [`wifi_name=${WIFI.name}`, `wifi_password=${WIFI.password}`, 'wifi_country=GB']
    .concat(`ssh_key=${machine.publicKey}`, more)
    .join('\n');
let [card, machine] = [];

beforeAll(async () => {
  for (const name of ['qemu-system-arm', 'mtools', 'openssh-client', 'zstd']) needPackage(name);
  card = flash(join(folder, 'card.img'));
  machine = await createMachine(folder, card);
});
beforeEach(({ onTestFailed }) => onTestFailed(async () => console.error(await machine.lastWords())));
afterAll(async () => {
  await machine?.cutPower();
  rmSync(folder, { recursive: true });
});

test('a card whose overlays are as its settings ask boots once', async () => {
  card.save('stillwatch.yaml', CONFIG);
  card.save('secrets.txt', `PASSWORD=${PASSWORD}\n`);
  card.save('settings.txt', settings());
  await machine.boot();
  expect(machine.output).not.toContain('Restarting system');
  await expect.poll(() => machine.ssh('systemctl is-system-running || systemctl --failed')).toBe('running');
  expect((await machine.api('status')).notices).toEqual([]);
  await machine.ssh('udevadm verify /etc/udev/rules.d/*');
  expect(await machine.ssh('readlink /dev/ttyS1')).toBe('serial0');
});

test("inside the service's sandbox, an HTTP source listens and a PDF is made with its fonts", async () => {
  await machine.ssh(`busybox wget -qO- --post-data '{"n": 7}' http://127.0.0.1:8081/count/a`);
  expect(await machine.rows('pushes')).toEqual([{ id: 'a', n: 7 }]);
  expect(await (await machine.get('/api/report?format=pdf')).text()).toMatch(/^%PDF-.*DejaVuSansCondensed.*%%EOF/s);
});

/** Resolves once a station has joined, with the number of its key management suite. */
async function hostNetwork(radio, keyManagement) {
  const hex = (text) => Buffer.from(text).toString('hex');
  const network = `mode=2\nfrequency=2412\nproto=RSN\npairwise=CCMP\ngroup=CCMP\nieee80211w=2\nkey_mgmt=${keyManagement}`;
  const secrets = `ssid=${hex(WIFI.name)}\npsk="${WIFI.password}"`;
  await machine.ssh(
    `cat >/run/ap.conf && systemd-run --unit=ap wpa_supplicant -i ${radio} -c /run/ap.conf`,
    `ctrl_interface=/run/ap\nnetwork={\n${network}\n${secrets}\n}\n`,
  );
  // It fails as it comes to the end of the list.
  const stations = () => machine.ssh(`wpa_cli -p /run/ap -i ${radio} all_sta || true`);
  await expect.poll(stations, JOIN).toContain('[AUTHORIZED]');
  const [, suite] = /AKMSuiteSelector=00-0f-ac-(\d+)/.exec(await stations());
  await machine.ssh('systemctl stop ap');
  return Number(suite);
}

test('it joins a network of WPA2 and WPA3 by WPA2, and with wifi_security one of WPA3 alone', async () => {
  const [PSK, SAE] = [2, 8];
  // A radio for each network, since the kernel remembers what an address has announced.
  await machine.ssh('modprobe mac80211_hwsim radios=3');
  expect(await hostNetwork('wlan1', 'WPA-PSK SAE')).toBe(PSK);

  // As a boot would, but for keeping iwd off the other radios.
  await machine.ssh(
    `set -e; /usr/lib/stillwatch-box/write-boot sh -c 'cat >/boot/firmware/settings.txt'
    systemctl stop wpa_supplicant@wlan0; rm /etc/wpa_supplicant/*-wlan0.conf
    printf '[Service]\\nExecStart=\\nExecStart=/usr/libexec/iwd -i wlan0\\n' >/etc/systemd/system/iwd.service.d/test.conf
    systemctl daemon-reload; systemctl restart stillwatch-settings; systemctl start iwd`,
    settings('wifi_security=wpa3'),
  );
  expect(await hostNetwork('wlan2', 'SAE')).toBe(SAE);
});

test("under the package's own unit, a crash with a broken config releases the output and starts the last good one", async () => {
  await machine.ssh(`set -e; systemctl stop stillwatch
    rm -r /etc/stillwatch /etc/systemd/system/stillwatch.service.d /var/lib/stillwatch/last-good-config.json
    install -d -m 2750 -g stillwatch /etc/stillwatch; ln -s /var/lib/stillwatch /etc/stillwatch/data; systemctl daemon-reload
    install -m 640 /boot/firmware/stillwatch.yaml /boot/firmware/secrets.txt /etc/stillwatch
    systemctl start stillwatch`);
  const sensor = await mqttClient(machine.ports.mqtt, { username: 'probes', password: PASSWORD, keepalive: 0 });
  await sensor.send('f/warm', { temp: 40, wait: 0 });
  await expect.poll(machine.outputLevel).toBe('1');

  await machine.ssh(`set -e; until [ -e /var/lib/stillwatch/last-good-config.json ]; do sleep 1; done
    echo 'sources: [' >/etc/stillwatch/stillwatch.yaml; systemctl kill --signal=KILL stillwatch`);
  await expect.poll(machine.outputLevel, { interval: 100 }).toBe('0');
  await expect.poll(machine.outputLevel).toBe('1');
  await expect
    .poll(async () => (await machine.api('status')).notices.join('\n'))
    .toMatch(/^\/etc\/stillwatch\/stillwatch.yaml:.*last good config/s);
});

test('a hardware setting is written for the firmware, and costs one reboot', async () => {
  await machine.ssh(
    `/usr/lib/stillwatch-box/write-boot sh -c 'cat >/boot/firmware/settings.txt'
    systemctl restart --no-block stillwatch-settings`,
    settings('uart=mini', 'clock=ds3231'),
  );
  await expect.poll(() => machine.output).toContain('Restarting system');
  expect(card.read('overlays.txt')).toBe(overlayLines({ uart: 'mini', clock: 'ds3231' }));
  await expect.poll(async () => (await machine.get('/')).status).toBe(200);
  expect(machine.output.match(/Restarting system/g)).toHaveLength(1);
});
