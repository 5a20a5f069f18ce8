// Damage on a timer, in a game that does not name its sources.
import { expect, test } from 'vitest';
import { openMemory } from '../../runtime/stored-memory.ts';
import { at, createObject, EpisodeScript } from '../support/episodes.ts';
import { storeEpisodes } from '../support/stored.ts';

const READY_MADE = { actions: [{ name: 'wait', role: 'wait' }], ticks_per_second: 60 };
const isHungerTick = (tick) => tick % 40 === 39;

async function recallDangers(...scripts) {
  const { query } = await openMemory(await storeEpisodes(scripts));
  const { locations, movers = [] } = await query('query_spatial_memory', {
    position: at(0, 0),
    radius: 99,
    kinds: ['hazard'],
  });
  return { positions: locations.map(({ position }) => position.x), movers };
}

/** Walks along x until `stopTick`. `getDamage(tick)` gives the amount, or false. */
function play(episode, tickCount, stopTick, getDamage, objects = []) {
  return new EpisodeScript(episode, objects, READY_MADE).wait(tickCount, (tick, script) => {
    script.position = at(Math.min(tick, stopTick) / 10, 0);
    if (getDamage(tick)) script.reportDamage(getDamage(tick));
  });
}

const getHunger = (tick) => isHungerTick(tick) && 3;

test.each([
  ['walks on', Infinity],
  ['stops where it first strikes', 39],
])('hunger has no place if the agent %s', async (_, stopTick) => {
  expect(await recallDangers(play(1, 240, stopTick, getHunger).end())).toMatchObject({
    positions: [],
    movers: [{ type: 'health drain', behaviour: 'ambient', damage: 18 }],
  });
});

test('a zone that hurts on a timer from the moment of entry is a place', async () => {
  const script = play(1, 300, 60, (tick) => tick >= 60 && tick % 40 === 20 && 3).end();
  expect(await recallDangers(script)).toEqual({ positions: [6], movers: [] });
});

test.each([
  ['another amount, before hunger is recognised', 60, 20],
  ['another amount, after that', 220, 20],
  ['the same amount, between two strikes', 220, 3],
])('a pit keeps its place beside hunger: %s', async (_, pitTick, amount) => {
  const script = play(1, 400, Infinity, (tick) => (tick === pitTick ? amount : getHunger(tick))).end();
  expect(await recallDangers(script)).toMatchObject({ positions: [pitTick / 10], movers: [{ damage: 30 }] });
});

test('a pit keeps its place beside a drain in every tick', async () => {
  const script = play(1, 400, Infinity, (tick) => (tick === 300 ? 20.1 : 0.1)).end();
  expect((await recallDangers(script)).positions).toEqual([30]);
});

test('an episode that is too short to show the timer uses the remembered one', async () => {
  const first = play(1, 240, Infinity, getHunger).end();
  expect((await recallDangers(first, play(2, 50, Infinity, getHunger).end())).positions).toEqual([]);
  expect(
    (await recallDangers(first, play(2, 70, Infinity, (tick) => tick === 60 && 3).end())).positions,
  ).toEqual([6]);
});

const listHarmfulTypes = ({ digest }) =>
  digest.control
    .readTick()
    .contacts.contacts.filter(({ results }) => results.has('damage'))
    .map(({ object }) => object.type);

test.each([
  ['first', 3.9],
  ['fifth', 19.9],
])('what the body touches at the %s strike of hunger is harmless', (_, x) => {
  const script = play(1, 240, Infinity, getHunger, [createObject('chest', 'other', x + 0.5, 0)]);
  expect(script.digest.control.readTick().contacts.contacts).toHaveLength(1);
  expect(listHarmfulTypes(script)).toEqual([]);
});

test('objects that hurt at even intervals stay harmful', () => {
  const thorns = [1, 2, 3, 4, 5, 6].map((index) => createObject('thorn', 'other', 4 * index + 0.4, 0));
  expect(listHarmfulTypes(play(1, 240, Infinity, getHunger, thorns))).toEqual(Array(6).fill('thorn'));
});

test('starving beside an object blames neither it nor the spot', async () => {
  const script = play(1, 199, Infinity, (tick) => isHungerTick(tick) && 20, [
    createObject('chest', 'other', 20.4, 0),
  ]).end('death');
  expect(script.digest.control.finalContact).toBeUndefined();
  expect(await recallDangers(script)).toMatchObject({ positions: [], movers: [{ deaths: 1 }] });
});

test('a fatal fall just after a strike of hunger is a place', async () => {
  const script = play(1, 200, Infinity, getHunger).end('death');
  expect(await recallDangers(script)).toMatchObject({ positions: [20], movers: [{ deaths: 0 }] });
});

test.each([
  ['is higher at a run', (tick) => (tick % 70 < 20 ? 0.02 : 0.06)],
  ['rises with time', (tick) => 0.02 + tick / 5000],
  ['begins late', (tick) => tick > 50 && 0.05],
  ['strikes with different amounts', (tick) => isHungerTick(tick) && 1 + (tick % 3)],
])('a drain that %s is blamed on no spot and no touch', async (_, getDamage) => {
  const flowers = [8.4, 16.4, 28.4].map((x) => createObject('flower', 'other', x, 0));
  const script = play(1, 400, Infinity, getDamage, flowers);
  expect(listHarmfulTypes(script)).toEqual([]);
  expect(await recallDangers(script.end())).toMatchObject({
    positions: [],
    movers: [{ behaviour: 'ambient' }],
  });
});

test('gas that pulses while the agent crosses it is no drain', async () => {
  const script = play(1, 400, Infinity, (tick) => tick > 200 && tick < 280 && tick % 15 === 0 && 5).end();
  expect(await recallDangers(script)).toEqual({ positions: [21, 25.5], movers: [] });
});

test('a hit belongs to the object that was touched, though it has no kind', async () => {
  const script = play(1, 100, Infinity, (tick) => tick === 60 && 15, [
    createObject('trap', 'other', 6.4, 0),
  ]).end();
  expect(script.digest.damage.hits).toMatchObject([{ type: 'trap', amount: 15 }]);
  expect((await recallDangers(script)).positions).toEqual([]);
});
