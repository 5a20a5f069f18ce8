import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { distance, lerp } from '../../common/geometry.ts';
import { findFirstStop } from '../../skills/inventory/tour.ts';
import { findNextWaypoint } from '../../skills/movement/route.ts';
import { at } from '../support/episodes.ts';
import { QUICK } from '../support/random-episodes.ts';

test('waypoints reach the target without entering any hazard', async () => {
  const coordinate = fc.integer({ min: -12, max: 12 });
  const hazard = fc.record({
    position: fc.tuple(coordinate, coordinate).map(([x, z]) => at(x, z)),
    radius: fc.integer({ min: 1, max: 4 }),
  });
  await fc.assert(
    fc.property(fc.array(hazard, { maxLength: 12 }), (hazards) => {
      const target = at(20, 1);
      const path = [at(-20, 0)];
      while (path.at(-1) !== target && path.length < 40)
        path.push(findNextWaypoint(path.at(-1), target, hazards));
      expect(path.at(-1)).toBe(target);
      const walked = path
        .slice(1)
        .flatMap((to, leg) => Array.from({ length: 50 }, (_, step) => lerp(path[leg], to, step / 50)));
      expect(
        walked.filter((point) => hazards.some(({ position, radius }) => distance(position, point) < radius)),
      ).toEqual([]);
    }),
    { ...QUICK, numRuns: 200 },
  );
});

test('a target inside a hazard has no safe route', () => {
  expect(findNextWaypoint(at(0, 0), at(10, 0), [{ position: at(10, 1), radius: 2 }])).toBeUndefined();
});

test('a tour starts where the whole walk is shortest, not at the nearest place', () => {
  const createStop = (type, x) => ({ type, position: at(x, 0), count: 1 });
  const places = [createStop('gem', -4), createStop('gem', 6), createStop('ore', 20)];
  expect(findFirstStop(at(0, 0), { gem: 1, ore: 1 }, places, () => 0)).toBe(places[1]);
});
