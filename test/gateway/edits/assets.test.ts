import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { LevelDisk } from '../../../gateway/store/disk.js';
import { editedSite, fridges, set } from '../../support/editing.js';

const MINUTE = 60_000;
const alarms = async (site) =>
  (await site.get('incidents')).incidents.filter(({ active }) => active).map((it) => it.subject);

test('an edit is journalled with the value that was in force, and as no change of the file', async () => {
  const site = await editedSite();
  await site.edit({ assets: [set('a', { high: 7, low: 2 }), set('b', { zone: 'Ward 2', high: 8 })] });
  await expect
    .poll(() => site.journal('edit'))
    .toMatchObject([{ by: 'Pharmacist', reason: 'new stock', via: 'console' }]);
  expect((await site.journal('edit'))[0].text).toContain('a high from 8 to 7');
  expect(await site.asset('a')).toMatchObject({ properties: { high: 7, criticalHigh: 14 } });
  expect(await site.asset('b')).toMatchObject({ own: ['zone'], edited: ['zone'] });
  await site.restart();
  expect(await site.shown('a')).toMatchObject({ high: 7 });
  expect((await site.journal('config')).map(({ changes }) => changes)).toEqual([['records began']]);
});

test("after an outage, no wait runs out under the file's limit, and an added asset's wait goes on", async () => {
  const site = await editedSite();
  await site.edit({ assets: [set('a', { high: 12 }), { op: 'add', id: 'c' }] });
  for (const id of ['a', 'c']) await site.report(id, { temp: 10 });
  await site.stop();
  site.clock.advance(20 * MINUTE);
  await site.start();
  expect(await alarms(site)).toEqual(['c']);
});

test('a preview says which alarms end and which readings go out of range, and changes nothing', async () => {
  const site = await editedSite(fridges({ a: { name: 'Walk-in' }, b: {}, c: {}, d: {}, e: {} }));
  for (const [id, temp] of Object.entries({ a: 9, b: 9, c: 9.8, d: 6, e: 9 })) await site.report(id, { temp });
  site.clock.advance(16 * MINUTE);
  const assets = [
    set('a', { high: 10 }),
    { op: 'remove', id: 'b' },
    set('c', { high: 10 }),
    set('d', { high: 5 }),
    set('e', { low: 1 }),
  ];
  const { effects } = (await site.send('POST', 'edits/preview', { assets })).body;
  expect(effects).toEqual([
    'Ends 2 standing alarms: Walk-in (too-warm), b (too-warm).',
    'Puts 1 reading out of range, to alarm after the delay: d (6).',
    'b: no longer watched, though the records stay.',
  ]);
  expect(await alarms(site)).toHaveLength(4);

  await site.edit({ assets });
  site.clock.advance(16 * MINUTE);
  expect((await alarms(site)).sort()).toEqual(['c', 'd', 'e']);
  const ended = (await site.get('incidents')).incidents.filter(({ active }) => !active);
  expect(ended.map((it) => `${it.subject} ${it.endReason}`).sort()).toEqual(['a limit-changed', 'b removed']);
});

test('a bad edit names its cause, and none of it is made', async () => {
  const site = await editedSite();
  const cases = [
    [set('a', { low: 9 }), 400, 'a: properties: low (9) is above high (8)'],
    [set('a', { high: '7' }), 400, 'a: high: must be a number'],
    [set('a', { temp: 4 }), 400, '"temp" is not a setting'],
    [set('a', { delayMinutes: 0 }), 400, 'a: delayMinutes: must be more than 0'],
    [set('a', { calibrationDue: '31/03/2027' }), 400, 'must be a date such as'],
    [set('a', {}, { preset: 'frezer' }), 400, 'did you mean "freezer"'],
    [set('a', { sensor: 'b' }), 400, '"b" is the sensor of "b" already'],
    [set('b', { low: 1 }), 400, 'b: is in this edit twice'],
    [set('z', { low: 1 }), 404, 'there is no asset "z"'],
    [{ op: 'add', id: 'a' }, 409, 'a is there already'],
    [{ op: 'add', id: 'z', inventory: 'shop' }, 400, '"inventory" must be one of site'],
  ];
  for (const [edit, status, error] of cases) {
    const answer = await site.send('POST', 'edits', { assets: [set('b', { high: 7 }), edit] });
    expect([answer.status, answer.body.error]).toEqual([status, expect.stringContaining(error)]);
  }
  for (const lacking of [{ reason: ' ' }, { by: undefined }])
    expect((await site.patch('b', { high: 7 }, lacking)).status).toBe(400);
  expect(await site.shown('b')).toMatchObject({ high: 8 });
});

test('a likely slip is questioned, and a yes holds for those very values alone', async () => {
  const site = await editedSite(fridges({ a: { tempOffset: 0.3 } }));
  const asked = async (properties, more) =>
    (await site.patch('a', properties, more)).body.questions.map((it) => it.message);
  expect(await asked({ high: 46 })).toEqual([
    'a: high 46 looks like °F, but its limits are in °C (vaccine-fridge has 8 °C). Is it right?',
  ]);
  expect(await asked({ unit: 'F', high: 8, low: 2 })).toContainEqual(expect.stringContaining('high 8 looks like °C'));
  expect(await asked({ high: 18 }, { preset: 'freezer' })).toEqual([expect.stringContaining('far outside freezer')]);
  expect(await asked({ delayMinutes: 900 })).toEqual([expect.stringContaining('Is it in minutes?')]);
  expect(await asked({ sensor: 'new' })).toEqual([expect.stringContaining("keeps the old sensor's tempOffset")]);

  const confirm = (await site.patch('a', { high: 46 })).body.questions.map(({ id }) => id);
  expect((await site.patch('a', { high: 47 }, { confirm })).status).toBe(409);
  expect((await site.patch('a', { high: 46 }, { confirm })).status).toBe(200);
});

test('of two people who saw the same, the second is told; edits of different assets all hold', async () => {
  const site = await editedSite();
  const seen = (await site.asset('a')).version;
  const answers = await Promise.all([6, 7].map((high) => site.patch('a', { high }, { seen })));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  const [won, lost] = answers.sort((one, other) => one.status - other.status);
  expect(lost.body.conflicts).toEqual([{ subject: 'a', message: 'a has been changed since you saw it' }]);

  const added = ['c', 'd', 'e'].map((id) => site.send('POST', 'assets', { id }));
  await Promise.all([...added, site.reload(fridges({ a: {}, b: {}, f: {} })), site.patch('b', { name: 'B' })]);
  expect((await site.get('site')).assets.map(({ id }) => id).sort()).toEqual([...'abcdef']);
  expect([(await site.shown('a')).high, (await site.shown('b')).name]).toEqual([won.body.changes[0].to, 'B']);
});

test('a swapped sensor goes on in the same history, and the old one is not believed', async () => {
  const site = await editedSite();
  await site.report('a', { temp: 4 });
  site.clock.advance(10 * MINUTE);
  for (const id of ['28-ff01', 'spare']) await site.report(id, { temp: 5 });
  const unknown = async () => (await site.get('unknown-sensors')).sensors;
  expect((await unknown())[1]).toMatchObject({ id: '28-ff01', source: 'wifi', inventory: 'site', values: { temp: 5 } });

  await site.edit({ assets: [set('a', { sensor: '28-ff01' }), { op: 'add', id: 'spare' }] });
  expect(await unknown()).toEqual([]);
  await site.restart();
  await site.report('28-ff01', { temp: 6 });
  await site.report('a', { temp: 25 });
  await site.report('a', { door: true });
  expect(await site.shown('a')).toMatchObject({ temp: 6, door: true });
  expect(await unknown()).toMatchObject([{ id: 'a' }]);
  site.clock.advance(10 * MINUTE);
  const { series } = await site.get('report?from=today&to=today&id=a');
  expect(series.find(({ property }) => property === 'temp').total).toMatchObject({ min: 4, max: 6 });
});

test('a retired asset takes its relationships along, and comes back as it was', async () => {
  const relationships = [{ type: 'BESIDE', from: 'a', to: 'Freezer:b' }];
  const site = await editedSite(fridges({ a: {}, b: { name: 'Old' } }, { inventory: { relationships } }));
  await site.patch('b', { high: 6 });
  expect((await site.send('DELETE', 'assets/b')).status).toBe(200);
  await site.restart();
  expect(await site.get('site')).toMatchObject({ assets: [{ id: 'a' }], retired: [{ id: 'b', name: 'Old' }] });
  await site.send('POST', 'assets', { id: 'b' });
  expect(await site.shown('b')).toMatchObject({ name: 'Old', high: 6 });
});

test('the file wins a key that it changes, by a reload or during a stop, and both values are told', async () => {
  const site = await editedSite(fridges({ a: { high: 8 } }));
  await site.patch('a', { high: 7, name: 'Walk-in' });
  await site.reload(fridges({ a: { high: 6 } }));
  const message = "a: the file has changed high to 6, which replaces the staff's 7";
  expect((await site.get('status')).notices).toContain(message);
  await site.restart(fridges({ a: { high: 5 } }));
  expect(await site.shown('a')).toMatchObject({ high: 5, name: 'Walk-in' });
  expect((await site.get('site')).dropped).toMatchObject([{ message }]);
  await expect
    .poll(async () => (await site.journal('config')).slice(1).map(({ edits }) => edits))
    .toEqual([[{ subject: 'a', key: 'high', from: 7, to: 6 }], [{ subject: 'a', key: 'high', from: 6, to: 5 }]]);
});

test('an edit is laid over the file that runs, whatever is on disk by then', async () => {
  const site = await editedSite();
  writeFileSync(join(site.directory, 'stillwatch.yaml'), 'sources: [');
  expect((await site.patch('a', { high: 7 })).status).toBe(200);
});

test('an edit that is not on disk is not confirmed, and none is begun while the store fails', async () => {
  const site = await editedSite();
  const write = vi.spyOn(LevelDisk.prototype, 'write').mockRejectedValue(new Error('No space left on device'));
  expect(await site.patch('a', { high: 7 })).toMatchObject({
    status: 503,
    body: { error: expect.stringContaining('a power cut would undo it') },
  });
  expect(await site.patch('b', { high: 7 })).toMatchObject({
    status: 503,
    body: { error: expect.stringContaining('not done') },
  });
  write.mockRestore();
  expect((await site.shown('b')).high).toBe(8);
});

test('readings that come all through changes of the inventory are each taken, even by a new node', async () => {
  const named = (id) => fridges({}, { inventory: { nodes: [{ label: 'Freezer', id, sensor: 's1' }] } });
  const site = await editedSite(named('a'));
  let [sent, isEditing] = [0, true];
  const sending = Array.from({ length: 4 }, async () => {
    while (isEditing) await site.report('s1', { temp: ++sent / 1e6 });
  });
  await site.edit({ assets: [set('a', { high: 7 })] });
  for (const id of ['b', 'c', 'd', 'e']) await site.reload(named(id));
  isEditing = false;
  await Promise.all(sending);
  const { input } = (await site.get('status')).components.find(({ id }) => id === 'wifi');
  expect(input.accepted).toBe(sent);
});
