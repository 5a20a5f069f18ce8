import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { distance } from '../../common/geometry.ts';
import { SpatialIndex } from '../../common/spatial-index.ts';

const coordinate = fc.integer({ min: -50, max: 50 });
const position = fc.record({ x: coordinate, y: coordinate, z: coordinate });

test('searches equal a scan, whenever the first one comes among moves and deletions', async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(80), fc.option(position)), { size: 'large' }),
      position,
      fc.nat(60),
      fc.nat(100),
      (changes, centre, radius, firstSearchIndex) => {
        const [index, positions] = [new SpatialIndex(), new Map()];
        const getGaps = (items) => items.map((item) => distance(centre, positions.get(item)));
        for (const [changeIndex, [item, next]] of changes.entries()) {
          for (const target of [index, positions]) target[next ? 'set' : 'delete'](item, next);
          if (changeIndex < firstSearchIndex % changes.length) continue;
          const expected = getGaps([...positions.keys()])
            .filter((gap) => gap <= radius)
            .sort((a, b) => a - b);
          expect(getGaps(index.findWithin(centre, radius)).sort((a, b) => a - b)).toEqual(expected);
          expect(getGaps(index.findNearest(centre, { count: 5, radius }))).toEqual(expected.slice(0, 5));
        }
      },
    ),
    { seed: 3, numRuns: 100 },
  );
});
