import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { effectKnowledgeSchema, mergeEffects } from '../../memory/effects/knowledge.ts';
import { buildInputModel, getContactEffect } from '../../memory/effects/model.ts';
import { findOrder } from '../../skills/inputs/visit-order.ts';

const createEffects = (fields) => ({
  ticks_per_second: 60,
  is_side_view: true,
  has_camera: false,
  inputs: [],
  motion: { rising: [], falling: [], running: [], steering: [] },
  types: [],
  overlay_buttons: [],
  unexplained_rewards: 0,
  ...fields,
});
const createTouch = (result) => ({
  episode: 1,
  tick: 1,
  results: result ? [result] : [],
  reward: Number(result === 'reward'),
  damage: 0,
  side: 'the side',
  distance: 1,
  separation: 1,
});
const withTouches = (type, results) =>
  createEffects({ types: [{ type, touches: results.map(createTouch), spawns: [], spawn_map: 'map' }] });
const withMoves = (input, speeds) =>
  createEffects({
    inputs: [
      {
        input,
        tries: 1,
        moves: speeds.map((x) => ({ x, z: 0 })),
        runs: [],
        lags: [],
        launches: [],
        airLaunches: [],
      },
    ],
  });
const mergeAll = (episodes) => episodes.reduce((known, added) => mergeEffects(known, added), undefined);
const name = fc.constantFrom('coin', 'constructor', '__proto__');

test('whatever came before, enough new touches decide what a type does, and say nothing of another', async () => {
  const results = fc.array(fc.constantFrom('reward', 'death', 'damage', 'menu', undefined), {
    maxLength: 60,
  });
  await fc.assert(
    fc.property(fc.array(fc.tuple(name, results)), name, (history, type) => {
      const before = mergeAll([withTouches('spike', ['death']), ...history.map((it) => withTouches(...it))]);
      const after = mergeEffects(before, withTouches(type, Array(12).fill('reward')));
      const find = (knowledge, key) => knowledge.types.find((it) => it.type === key);
      expect(getContactEffect(find(after, type))).toBe('rewards');
      expect(getContactEffect(find(after, 'spike'))).toBe('harms');
      expect(find(after, type).touches.length).toBeLessThanOrEqual(40);
      expect(effectKnowledgeSchema.parse(JSON.parse(JSON.stringify(after)))).toEqual(after);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('an input that is bound anew is relearned', async () => {
  await fc.assert(
    fc.property(name, fc.array(fc.array(fc.integer({ min: 1, max: 9 }))), (input, history) => {
      const episodes = [...history, [-3, -3], [-3, -3]].map((speeds) => withMoves(input, speeds));
      expect(buildInputModel(mergeAll(episodes)).moves).toMatchObject([{ input, x: -1 }]);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('a tour takes a one-way drop last, although it is the nearest stop', () => {
  const stops = [1, 5, 9, 13];
  const getCost = (from, to) => (from === 1 ? 1e6 : 10 * Math.abs(to - (from ?? 0)));
  const order = findOrder(stops, [], getCost);
  expect(order.toSorted((a, b) => a - b)).toEqual(stops);
  expect(order.at(-1)).toBe(1);
});

test('runs that slide along a wall do not turn an input', () => {
  const effects = withMoves('right', [2]);
  effects.inputs[0].runs = Array(5).fill({ x: 2, z: 3 });
  effects.motion.running = [6, 6, 3.6];
  expect(buildInputModel(effects)).toMatchObject({ speed: 6, moves: [{ x: 1, z: 0 }] });
});
