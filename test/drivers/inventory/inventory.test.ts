import { expect, it } from 'vitest';
import { networkSite, WIFI } from '../../support/network-site.js';

const queries = [
  { id: 'nodes', query: 'MATCH (f:Freezer) RETURN f.id AS id, f.limit AS limit, f.temp AS temp, f.faults AS faults' },
  {
    id: 'times',
    query:
      "MATCH (f:Freezer) RETURN f.id AS id, drasi.changeDateTime(f) AS changed, watch.reportedAt(f, 'temp') AS heard",
  },
  { id: 'rooms', query: 'MATCH (f:Freezer)-[r:IN]->(room:Room) RETURN f.id AS id, room.id AS room, r.shelf AS shelf' },
];
const freezer = (id, properties = {}) => ({ label: 'Freezer', id, properties });
const ROOMS = [
  { label: 'Room', id: 'back' },
  { label: 'Room', id: 'a' },
];
const config = (nodes, relationships = []) => ({
  queries,
  sources: [
    { id: 'site', kind: 'inventory', nodes, relationships },
    { ...WIFI, into: 'site' },
  ],
});

it('takes readings on its nodes, and a restart changes nothing', async () => {
  const site = await networkSite(
    config([freezer('a', { limit: -15, temp: 0 }), freezer('b', { tags: ['x', { y: 1 }] }), freezer('c')]),
  );
  await site.send('f/a', { temp: -18 });
  await site.send('f/b', { temp: 'nan' });
  await site.send('f/stranger', { temp: 1 });
  expect(site.component('wifi').input.unknown).toEqual(['Freezer:stranger']);
  const [times, reports] = [site.rows('times'), site.gateway.report().queries];
  await site.restart();
  expect(site.rows('nodes')).toEqual([
    { id: 'a', limit: -15, temp: -18, faults: [] },
    { id: 'b', limit: null, temp: null, faults: ['temp'] },
    { id: 'c', limit: null, temp: null, faults: [] },
  ]);
  expect([site.rows('times'), site.gateway.report().queries]).toEqual([times, reports]);
});

it('follows edits, and removes what is no longer declared', async () => {
  const within = (from, to, properties = {}) => ({ type: 'IN', from, to, properties });
  const site = await networkSite(
    config(
      [freezer('a', { limit: -15 }), freezer('b', { limit: 5 }), freezer('gone'), ...ROOMS],
      [within('Freezer:a', 'back', { shelf: 1 }), within('b', 'back'), within('gone', 'back')],
    ),
  );
  await site.send('f/a', { temp: -18 });
  const [{ heard }] = site.rows('times');
  await site.restart(
    config(
      [freezer('a'), freezer('b', { limit: 8 }), ...ROOMS],
      [within('Freezer:a', 'back', { shelf: 2 }), within('b', 'Room:a')],
    ),
  );
  expect(site.rows('nodes')).toMatchObject([
    { id: 'a', limit: null, temp: -18 },
    { id: 'b', limit: 8 },
  ]);
  expect(site.rows('rooms')).toEqual([
    { id: 'a', room: 'back', shelf: 2 },
    { id: 'b', room: 'a', shelf: null },
  ]);
  expect(site.rows('times')[0].heard).toBe(heard);
});

it('holds thousands of nodes, and an edit touches only its own', async () => {
  const nodes = Array.from({ length: 2000 }, (_, index) =>
    freezer(`n${index}`, { limit: index, name: `Freezer number ${index}` }),
  );
  const site = await networkSite(config(nodes));
  const before = site.rows('times');
  await site.reload(config(nodes.with(7, freezer('n7'))));
  expect(site.rows('times').filter(({ changed }, index) => changed !== before[index].changed)).toMatchObject([
    { id: 'n7' },
  ]);
});
