import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { distance, ORIGIN } from '../../../common/geometry.ts';
import { LocationIndex } from '../../../memory/spatial/location-index.ts';

const coordinate = fc.integer({ min: -50, max: 50 });
const location = fc.record({
  type: fc.constantFrom('gem', 'ore'),
  kind: fc.constant('resource'),
  name: fc.constantFrom('gem-A', 'gem-B'),
  names: fc.array(fc.constantFrom('Coin', 'Key'), { maxLength: 3 }),
  position: fc.record({ x: coordinate, y: coordinate, z: coordinate }),
  confidence: fc.constantFrom(0.3, 0.9, 1),
  deaths: fc.nat(1),
});
/** A source's index, its new location, and whether a query follows. */
const change = fc.tuple(fc.nat(30), fc.option(location, { nil: undefined }), fc.boolean());
const getRank = ({ confidence, position }) => 1000 * confidence - 0.1 * distance(ORIGIN, position);

test('queries between replacements and deletions equal a scan', async () => {
  await fc.assert(
    fc.property(fc.array(change, { size: 'medium' }), (changes) => {
      const index = new LocationIndex();
      const sources = Array.from({ length: 31 }, () => ({ location: undefined }));
      for (const [sourceIndex, next, isQueried] of changes) {
        sources[sourceIndex].location = next;
        index.set(sources[sourceIndex], next);
        if (!isQueried) continue;
        const all = sources.flatMap((source) => source.location ?? []);
        const gemRanks = all.filter(({ type }) => type === 'gem').map(getRank);
        expect(index.findLikeliest('gem', ORIGIN, 4).map(getRank)).toEqual(
          gemRanks.sort((a, b) => b - a).slice(0, 4),
        );
        const coins = all.filter(({ names }) => names.includes('Coin'));
        expect(
          index.names
            .find('Coin')
            .map((it) => all.indexOf(it))
            .sort((a, b) => a - b),
        ).toEqual(coins.map((it) => all.indexOf(it)));
        expect(index.names.findSimilar('coins').length).toBeGreaterThanOrEqual(Math.sign(coins.length));
        expect(index.fatal.size).toBe(all.filter(({ deaths }) => deaths > 0).length);
        expect([...index.all]).toHaveLength(all.length);
      }
    }),
    { seed: 5, numRuns: 50 },
  );
});
