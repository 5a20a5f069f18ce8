import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRegression, estimateEffect } from '../../../memory/strategy/effects.ts';
import { buildStrategyNotes } from '../../../memory/strategy/notes.ts';

const crafted = (value) => ({ kind: 'crafted', value });
const noteOn = (value, trials) =>
  buildStrategyNotes(trials, [], []).find(({ habit }) => habit.value === value);

/** Twenty episodes whose scores rise with practice, with noise of about ten points. */
async function history(seed, { uses, worth }) {
  const dice = await fc.sample(fc.noBias(fc.integer({ min: 0, max: 999 })), { seed, numRuns: 80 });
  return Array.from({ length: 20 }, (_, index) => {
    const [coin, ...noise] = dice.slice(4 * index, 4 * index + 4).map((die) => die / 1000 - 0.5);
    const habits = uses(index, coin > 0).map(crafted);
    const score =
      70 - 40 / (index + 1) + index + 20 * (noise[0] + noise[1] + noise[2]) + (habits.length > 0 ? worth : 0);
    return {
      episode: index + 1,
      map: 'cave',
      practice: index + 1,
      habits,
      score,
      damage: 0,
      resources: 1,
      survival: 1,
    };
  });
}

async function shareEverConfirmed(options) {
  const runs = await Array.fromAsync({ length: 200 }, (_, seed) => history(seed, options));
  const confirms = (trials) =>
    trials.some((_, last) => noteOn('lamp', trials.slice(0, last + 1))?.status === 'confirmed');
  return runs.filter(confirms).length / runs.length;
}

const byCoin = (_, heads) => (heads ? ['lamp'] : []);

test('the estimate recovers an exact effect beside a trend', () => {
  const trend = [1, 2, 3, 4, 5, 6, 7];
  const treated = [0, 0, 1, 0, 1, 1, 1];
  const outcome = trend.map((step, index) => 3 * step + 18 * treated[index]);
  const { getResidual, degrees } = createRegression([trend], trend);
  expect(estimateEffect(getResidual(treated), getResidual(outcome), degrees).difference).toBeCloseTo(18);
});

test('a useful habit is confirmed, and a useless one is not, however often it is looked at', async () => {
  expect(await shareEverConfirmed({ uses: byCoin, worth: 25 })).toBeGreaterThanOrEqual(0.9);
  expect(await shareEverConfirmed({ uses: byCoin, worth: 0 })).toBeLessThanOrEqual(0.05);
});

test('absent resources hide no habit, and discredit none', async () => {
  const withShortages = async (isShort, worth, seed = 1) =>
    (await history(seed, { uses: (index) => (index % 2 ? ['lamp'] : []), worth })).map((trial, index) =>
      isShort(index) ? { ...trial, missing_share: 0.5, score: trial.score - 60 } : trial,
    );
  const hidden = noteOn('lamp', await withShortages((index) => index % 3 === 0, 35));
  expect(hidden.status).toBe('confirmed');
  const weakRuns = await Array.fromAsync({ length: 200 }, (_, seed) =>
    withShortages((index) => index % 3 === 0, 25, seed),
  );
  const confirmedRuns = weakRuns.filter((trials) => noteOn('lamp', trials).status === 'confirmed');
  expect(confirmedRuns.length / weakRuns.length).toBeGreaterThanOrEqual(0.9);
  const { low, high } = noteOn('lamp', await withShortages((index) => index % 2 && index % 5, 0)).effects
    .score;
  expect(low).toBeLessThan(0);
  expect(high).toBeGreaterThan(0);
});

test('a habit gets no credit for coming late, when scores are higher anyway', async () => {
  const mostlyLate = (index, heads) => (index > 12 || (index > 5 && heads) ? ['lamp'] : []);
  expect(await shareEverConfirmed({ uses: mostlyLate, worth: 0 })).toBeLessThanOrEqual(0.05);
});

test('a note gives the effect, its counts and its interval', async () => {
  const note = noteOn('lamp', await history(1, { uses: (index) => (index % 2 ? ['lamp'] : []), worth: 30 }));
  expect(note.text).toMatch(
    /^crafted lamp: \+\d+ \(10 episodes with, 10 without; 95% interval \+[\d.]+ to \+\d+\)/,
  );
  expect(note.effects.score.low).toBeLessThan(30);
  expect(note.effects.score.high).toBeGreaterThan(30);
  expect(note.confirmations).toBeGreaterThan(7);
});

test('habits that always come together are flagged and stay hypotheses', async () => {
  const trials = await history(1, { uses: (index) => (index % 2 ? ['lamp', 'hat'] : []), worth: 40 });
  expect(noteOn('lamp', trials)).toMatchObject({ status: 'hypothesis', always_with: ['crafted hat'] });
});
