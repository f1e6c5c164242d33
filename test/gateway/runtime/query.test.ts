import { expect, test } from 'vitest';
import { Query } from '../../../gateway/index.js';
import { Probes, startGateway } from '../../support/gateway.js';

const node = (label, id, properties) => ({ op: 'update', id, labels: [label], properties: { id, ...properties } });

test('a built query has its sources, parameters, join and outbox capacity', async () => {
  const query = Query.cypher('warm')
    .query('MATCH (f:Freezer)-[:IN]->(r:Room) WHERE f.temp > $limit RETURN f.id AS id')
    .fromSource('probes')
    .fromSource('rooms')
    .withParams({ limit: 32 })
    .withJoin('IN', [
      { label: 'Freezer', property: 'room' },
      { label: 'Room', property: 'id' },
    ])
    .withOutboxCapacity(7)
    .build();
  const [probes, rooms, other] = ['probes', 'rooms', 'other'].map((id) => new Probes({ id }));
  const { gateway } = await startGateway({ sources: [probes, rooms, other], queries: [query] });
  await rooms.dispatch(node('Room', 'back'));
  await other.dispatch(node('Freezer', 'unseen', { temp: 40, room: 'back' }));
  await probes.dispatch([40, 30].map((temp) => node('Freezer', `at-${temp}`, { temp, room: 'back' })));
  expect(gateway.rows('warm')).toEqual([{ id: 'at-40' }]);
  expect(query.outboxCapacity).toBe(7);
});
