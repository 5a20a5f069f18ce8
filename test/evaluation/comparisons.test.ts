import { expect, test } from 'vitest';
import { compareVariants } from '../../evaluation/comparisons.ts';

const createRuns = (variant, scores) =>
  scores.map((score, seed) => ({
    agent: 'a',
    setting: 'none',
    world: 'stable',
    ...variant,
    seed,
    episodes: [{ score }],
  }));
const compare = (baseline, scores) =>
  compareVariants([...createRuns({}, baseline), ...createRuns({ setting: 'full' }, scores)])[0];

test('a small, consistent gain is detected although the maps differ widely', () => {
  const { difference, verdict } = compare([10, 50, 90, 30], [14, 55, 96, 35]);
  // The differences 4, 5, 6 and 5 have a standard error of 0.408, and t(3) is 3.182.
  expect([verdict, difference]).toEqual(['better', { mean: 5, low: 3.7, high: 6.3 }]);
});

test.each([
  // An effect size of 0.5 requires 34 pairs for 80% power.
  [[15, -5, 5], 'unclear', 31],
  [[-4, -5, -6], 'worse', 0],
  [[0, 0], 'identical', null],
  [[7, 7], 'unclear', 4],
  [[5, -5], 'unclear', null],
  [[9], 'unclear', null],
])('the differences %j are %s', (differences, verdict, moreSeeds) => {
  expect(
    compare(
      differences.map(() => 0),
      differences,
    ),
  ).toMatchObject({ verdict, more_seeds: moreSeeds });
});

test('only variants in one world that differ in one factor are compared', () => {
  const variants = [{}, { setting: 'full' }, { model: 'm', setting: 'full' }, { world: 'new' }];
  expect(compareVariants(variants.flatMap((variant) => createRuns(variant, [1, 2])))).toMatchObject([
    { variant: { setting: 'full', model: undefined }, baseline: { setting: 'none' } },
    { variant: { model: 'm' }, baseline: { setting: 'full' } },
  ]);
});
