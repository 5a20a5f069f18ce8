import { expect, test } from 'vitest';
import { distance, lerp } from '../../common/geometry.ts';
import { scenarioSchema } from '../../scenarios/schema.ts';
import { playScenario } from '../../runtime/play-scenario.ts';

const BASE = {
  name: 'yard',
  max_ticks: 100_000,
  map: { size: 40 },
  agent: { view_radius: 100, speed: 5 },
  objective: { nut: 4 },
  resources: [{ type: 'nut', clusters: 1, per_cluster: 4, appear_chance: 1 }],
};

/** Plays a generator that yields actions and is given the observation after each has ended. */
async function play(changes, script) {
  const records = [];
  const stop = new AbortController();
  let steps;
  let failure;
  const agent = ({ observation }) => {
    if (observation.current_action) return observation.current_action;
    try {
      const { done, value } = (steps ??= script(observation)).next(observation);
      if (!done) return value;
    } catch (error) {
      failure = error;
    }
    stop.abort();
    return new Promise(() => {});
  };
  const [{ summary }] = await playScenario({
    scenario: scenarioSchema.parse({ ...BASE, ...changes }),
    agent,
    memory: false,
    signal: stop.signal,
    onArena: (arena) => arena.on('record', (record) => records.push(record)),
  });
  if (failure) throw failure;
  return { summary, path: records.filter(({ type }) => type === 'tick').map(({ position }) => position) };
}

const moveTo = (target_position) => ({ tool: 'move_to', params: { target_position } });
const collect = (target_name) => ({ tool: 'collect', params: { target_name } });
const craft = (recipe) => ({ tool: 'craft_item', params: { recipe } });
const find = ({ visible }, typeOrKind) =>
  visible.find(({ type, kind }) => type === typeOrKind || kind === typeOrKind);

test('move_to arrives, and never crosses an obstacle', async () => {
  let obstacles;
  const { path } = await play({ map: { size: 40, obstacles: 20 } }, function* (observation) {
    obstacles = observation.visible.filter(({ kind }) => kind === 'obstacle');
    for (const { position, radius } of obstacles) {
      // Straight through its centre, to just behind it; then to the centre itself.
      const gap = distance(observation.position, position);
      const behind = lerp(observation.position, position, (gap + radius + 0.5) / gap);
      observation = yield moveTo(behind);
      if (Math.max(Math.abs(behind.x), Math.abs(behind.z)) > 20) continue;
      expect(observation.last_result.status).toBe('done');
      expect(distance(observation.position, behind)).toBeLessThan(0.01);
      observation = yield moveTo(position);
      expect(distance(observation.position, position)).toBeLessThan(radius + 0.5);
    }
  });
  expect(obstacles).toHaveLength(20);
  const clearances = obstacles.map(({ position, radius }) =>
    Math.min(...path.map((at) => distance(at, position) - radius)),
  );
  expect(Math.min(...clearances)).toBeGreaterThan(0);
});

test('move_to off the map fails with the limits, and idle stands still, as does a move to the same spot', async () => {
  const { path } = await play({}, function* () {
    const refused = yield moveTo({ x: 21, z: 0 });
    expect(refused.last_result).toMatchObject({
      status: 'failed',
      reason: expect.stringMatching(/-20.* 20/),
    });
    for (const action of [{ tool: 'idle' }, moveTo({ x: 0, z: 0 })]) {
      const afterIdle = yield action;
      expect(afterIdle.last_result).toMatchObject({ status: 'done', duration: 10 });
    }
  });
  expect(new Set(path.map(({ x, z }) => `${x},${z}`))).toEqual(new Set(['0,0']));
});

test('collect takes a resource once, and enough of them end the episode', async () => {
  const { summary } = await play({ stations: [{ type: 'bench' }] }, function* (observation) {
    const { name } = find(observation, 'nut');
    observation = yield collect(name);
    expect(observation.inventory).toEqual({ nut: 1 });
    observation = yield collect(name);
    expect(observation.last_result.reason).toBe(`Nothing named '${name}' is in view.`);
    observation = yield collect(find(observation, 'bench').name);
    expect(observation.last_result.reason).toContain('is not a resource');
    for (;;) observation = yield collect(find(observation, 'nut').name);
  });
  expect(summary).toMatchObject({ cause: 'objective', outcome: 'success', collected: { nut: 4 } });
});

test.each([true, false])(
  'craft_item reports what is missing, then crafts (recipe known: %s)',
  async (known) => {
    const recipe = { item: 'lamp', inputs: { nut: 1 }, station: 'bench' };
    const recipes = [{ ...recipe, known, effect: { view_radius: 200 } }];
    const { summary } = await play({ stations: [{ type: 'bench' }], recipes }, function* (observation) {
      expect(observation.recipes).toEqual([known ? recipe : { item: 'lamp' }]);
      const bench = find(observation, 'bench').position;
      yield moveTo({ x: bench.x > 0 ? -15 : 15, z: 0 });
      observation = yield craft('lamp');
      expect(observation.last_result).toMatchObject({ status: 'failed', data: { station: 'bench' } });
      yield moveTo(bench);
      observation = yield craft('lamp');
      expect(observation.last_result).toMatchObject({ status: 'failed', data: { inputs: { nut: 1 } } });
      yield collect(find(observation, 'nut').name);
      yield moveTo(bench);
      observation = yield craft('lamp');
      expect([observation.inventory, observation.view_radius]).toEqual([{ lamp: 1 }, 200]);
    });
    expect(summary.crafted).toEqual(['lamp']);
  },
);

test('explore follows its direction, and finally reveals the whole map', async () => {
  const seen = new Set();
  await play({ agent: { view_radius: 8 } }, function* (observation) {
    observation = yield { tool: 'explore', params: { direction: 'north' } };
    expect(observation.position.z).toBeLessThan(0);
    for (let step = 0; step < 200 && observation.last_result.status === 'done'; step++) {
      for (const { name } of observation.visible) seen.add(name);
      observation = yield { tool: 'explore' };
    }
    expect(observation.last_result.reason).toContain('No unseen ground');
  });
  expect(seen.size).toBe(4);
});

test('a hazard kills', async () => {
  const { summary } = await play(
    { hazards: [{ type: 'lava', visible: 1, damage: 500 }] },
    function* (observation) {
      yield moveTo(find(observation, 'lava').position);
    },
  );
  expect(summary).toMatchObject({ cause: 'death', detail: 'killed by lava', damage: 100 });
});

test('time runs out', async () => {
  const { summary } = await play({ max_ticks: 25 }, function* () {
    for (;;) yield { tool: 'idle' };
  });
  expect(summary).toMatchObject({ cause: 'time', ticks: 25 });
});
