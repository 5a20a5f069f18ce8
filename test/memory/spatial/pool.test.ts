import { expect, test } from 'vitest';
import { poolMaps } from '../../../memory/spatial/pool.ts';

const createWell = (x, overrides = {}) => ({
  name: x < 30 ? `well-${x < 10 ? 'A' : 'B'}` : 'well-A',
  type: 'well',
  kind: 'other',
  position: { x, y: 0, z: 0 },
  radius: 1,
  detection: 'sight',
  last_seen: 1,
  belief: 1,
  ...overrides,
});
const createMap = (places, overrides = {}) => ({
  map: 'm',
  scale: 10,
  episodes: 3,
  places,
  movers: [],
  explored: [],
  ...overrides,
});

test('each place is listed once, by its latest record, and nobody’s own map changes', () => {
  const maps = [
    createMap([createWell(0), createWell(20)], { explored: ['0,0'] }),
    createMap([createWell(0.1, { last_seen: 3 }), createWell(20, { belief: 0.2 }), createWell(40)], {
      explored: ['0,0', '1,0'],
    }),
  ];
  const before = structuredClone(maps);
  const { places, explored } = poolMaps(maps);
  expect(places).toEqual(maps[1].places.with(2, { ...maps[1].places[2], name: 'well-2A' }));
  expect(explored).toEqual(['0,0', '1,0']);
  expect(maps).toEqual(before);
});

test('once one has seen the world change, what the others saw before is left out', () => {
  const unaware = createMap([createWell(0), createWell(20, { last_seen: 3 })], { explored: ['0,0'] });
  const aware = createMap([createWell(40, { last_seen: 3 })], { changed_at: 3, explored: ['1,0'] });
  const { places, explored } = poolMaps([unaware, aware]);
  expect(places.map(({ position }) => position.x)).toEqual([20, 40]);
  expect(explored).toEqual(['1,0']);
});
