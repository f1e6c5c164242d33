import { expect, test } from 'vitest';
import { MINUTE } from '../../support/gateway.js';
import { coldRoom, HOT } from '../../support/records.js';
import { site } from '../../support/site.js';

test('a button acts when it is pressed, and not while it is held, even across a restart', async () => {
  const buttons = [{ label: 'Freezer', id: 'b', property: 'button', action: 'acknowledge' }];
  let room = await coldRoom({ queries: [HOT], records: { buttons } });
  const push = async (id, ...states) => {
    for (const button of states) room.read(id, 4, { button });
    await room.settle();
  };
  await room.report('a', 9);
  await push('b', false, true);
  expect(room.incidents()).toMatchObject([{ acknowledgedBy: 'b.button' }]);
  await push('a', false, true);
  await room.report('a', 9);
  room = await room.restart(MINUTE);
  await push('b', true, true);
  expect(room.siren()).toEqual(['a']);
  await push('b', false, true);
  expect(room.siren()).toEqual([]);
});

test('an action that is repeated is in the journal once, and a later note is added', async () => {
  const room = await coldRoom({ queries: [HOT] });
  await room.report('a', 9);
  for (let time = 0; time < 2; time++) {
    await room.act('mute', { requestId: 'r1' });
    await room.act('acknowledge', { incident: '1' });
  }
  for (let time = 0; time < 2; time++) {
    await room.act('mute', { lift: true });
    await room.act('acknowledge', { incident: '1', note: 'new compressor' });
  }
  expect(await room.told()).toEqual(['opened', 'muted', 'acknowledged', 'muted', 'acknowledged']);
});

test('an action that cannot be right says why, and does nothing', async () => {
  const room = await coldRoom();
  for (const [name, request, why] of [
    ['acknowledge', {}, 'give one of incident, subject and all'],
    ['acknowledge', { incident: 7 }, 'there is no open incident 7'],
    ['mute', { by: ' ' }, 'say who is doing this'],
    ['mute', { for: '5h' }, 'for: must be at most 4h'],
    ['silence', { subject: 'c' }, 'nothing has the id "c"'],
    ['silence', { subjetc: 'a' }, 'did you mean "subject"'],
    ['silence', { subject: '' }, 'subject'],
  ]) {
    await expect(room.act(name, request)).rejects.toThrow(why);
  }
  expect(await room.told()).toEqual([]);
});

test('over MQTT only a named user may act, and what was confirmed survives a kill', async () => {
  const users = ['probe', 'desk'].map((name) => ({ name, password: `${name}-secret` }));
  const box = await site({ broker: { users, allowAnonymous: true }, queries: [HOT], records: { mqttUsers: ['desk'] } });
  await box.start();
  const [probe, desk] = await Promise.all(users.map(({ name, password }) => box.sensor({ username: name, password })));
  await probe.send('f/a', { temp: 9 });
  await expect.poll(async () => (await box.api('incidents')).incidents).toHaveLength(1);
  const topic = 'stillwatch/test/actions/acknowledge';
  for (const stranger of [probe, await box.sensor()]) await stranger.send(topic, { all: true, by: 'desk' });
  await desk.send(topic, 'not JSON');
  expect((await box.api('incidents')).incidents).toMatchObject([{ acknowledged: false }]);
  expect((await box.api('status')).components.find(({ id }) => id === 'incidents').input.rejected).toBe(3);

  await desk.send(topic, { all: true, by: 'Ana' });
  await box.kill('SIGKILL');
  await box.start();
  const { entries } = await box.api('journal?from=yesterday&to=today');
  expect(entries.slice(2)).toMatchObject([
    { by: 'desk (Ana)', via: 'mqtt' },
    { type: 'outage', clean: false },
  ]);
});

test('the commands list, mute, silence, acknowledge and report', async () => {
  const box = await site({ queries: [HOT] });
  await box.start();
  await (await box.sensor()).send('f/a', { temp: 9 });
  await expect.poll(async () => (await box.api('incidents')).incidents).toHaveLength(1);
  const said = async (line) => (await box.run(...line.split(' '))).stdout;
  await Promise.all(['mute --by Ana --for 5m', 'silence a --by Ben', 'ack 1 --by Cy -m fixed'].map(said));
  const period = '--from yesterday --to today';
  const [list, text, csv] = await Promise.all(
    ['incidents', `report a ${period}`, `report --table journal ${period}`].map(said),
  );
  expect(list).toMatch(/^1 +warning .* not yet +Cy +a: hot\nThe siren is muted .* by Ana.\na is silenced .* by Ben.$/m);
  expect(text).toMatch(/^all +9.00 +9.00 +9.00 /m);
  for (const output of [text, csv]) expect(output).toContain('acknowledged by Cy (cli): fixed');
});
