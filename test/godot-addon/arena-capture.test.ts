import { expect, test } from 'vitest';
import { distance } from '../../common/geometry.ts';
import { scenarioSchema } from '../../scenarios/schema.ts';
import { playScenario } from '../../runtime/play-scenario.ts';
import { createTempDir } from '../support/temp.ts';

const TEAMS = [
  { name: 'oak', color: '#00aa00' },
  { name: 'elm', color: '#aa00aa' },
];
const IDLE = { tool: 'idle' };
const moveTo = (target_position) => ({ tool: 'move_to', params: { target_position } });
const sendMessage = (text) => ({ tool: 'send_message', params: { text } });
const findByName = ({ visible }, expectedName) => visible.find(({ name }) => name === expectedName);
const standOn = (observation, name) =>
  distance(observation.position, findByName(observation, name).position) < 0.1
    ? IDLE
    : moveTo(findByName(observation, name).position);

/** `scripts` has a function from observation to action for each agent that does not stand idle. */
async function play(scripts, { changes = {}, ...options } = {}) {
  const seen = {};
  const finished = await playScenario({
    scenario: scenarioSchema.parse({
      name: 'field',
      max_ticks: 200,
      map: { size: 40 },
      agent: { view_radius: 100, speed: 20 },
      capture: { teams: TEAMS, team_size: 2, points: 1, capture_ticks: 60, hold_to_win: 50 },
      ...changes,
    }),
    agent: (turn) => {
      (seen[turn.agentId] ??= []).push(turn.observation);
      return scripts[turn.agentId]?.(turn.observation, turn) ?? IDLE;
    },
    memory: false,
    ...options,
  });
  const events = (id, kind) =>
    seen[id]
      .flatMap(({ tick, events }) => events.map((it) => ({ ...it, tick })))
      .filter(({ event }) => event === kind);
  return { seen, events, results: Object.fromEntries(finished.map((it) => [it.agentId, it.summary])) };
}

test('a point goes on scoring for the team that took it, and all of that team wins', async () => {
  const { results, events, seen } = await play({
    elm_2: (observation) =>
      observation.fields.owners.point_1 === 'elm'
        ? moveTo({ x: 20, z: 20 })
        : standOn(observation, 'point_1'),
  });
  const [taken] = events('oak_1', 'captured');
  expect(taken.text).toBe('elm took point_1.');
  expect(taken.tick).toBeGreaterThanOrEqual(60);
  expect(seen.oak_1.at(-1).fields.owners).toEqual({ point_1: 'elm', point_2: 'nobody' });
  expect(results.elm_1).toMatchObject({ score: 100, outcome: 'success', ticks: taken.tick + 49 });
  expect(results.oak_1).toMatchObject({ score: 0, outcome: 'failure', cause: 'defeat', detail: 'elm won' });
});

test('equal numbers take nothing, and more take the point', async () => {
  const contest = (observation) => standOn(observation, 'point_1');
  const tied = await play({ oak_1: contest, elm_1: contest });
  expect(tied.results.oak_1).toMatchObject({ cause: 'time', detail: 'a draw', score: 0, ticks: 200 });
  const outnumbered = await play({ oak_1: contest, oak_2: contest, elm_1: contest });
  expect(outnumbered.results.elm_1.detail).toBe('oak won');
});

test('a message reaches teammates only, and a long one is refused', async () => {
  const texts = ['[b]go[/b] 北 %s', 'x'.repeat(301)];
  const { events, seen } = await play({
    oak_1: () => (texts.length > 0 ? sendMessage(texts.shift()) : IDLE),
  });
  expect(events('oak_2', 'message')).toMatchObject([{ text: 'oak_1: [b]go[/b] 北 %s', tick: 1 }]);
  for (const id of ['oak_1', 'elm_1', 'elm_2']) expect(events(id, 'message')).toEqual([]);
  expect(seen.oak_1[2].last_result).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('300'),
  });
});

test('the map is the same from both sides, and a knock-out sends an agent back to its start', async () => {
  let decisionCount = 0;
  const { seen, events, results } = await play(
    { oak_1: (observation) => (decisionCount++ === 0 ? standOn(observation, 'bog_1') : IDLE) },
    { changes: { map: { size: 50, obstacles: 4 }, hazards: [{ type: 'bog', visible: 2, damage: 500 }] } },
  );
  const [first, second] = seen.oak_1;
  const objects = [...first.visible, { kind: 'agent', position: first.position }];
  expect(objects).toHaveLength(4 + 2 + 4 + 8);
  for (const {
    kind,
    position: { x, z },
  } of objects) {
    expect(
      objects.some(
        (mirrored) => mirrored.kind === kind && distance(mirrored.position, { x: -x, z: -z }) < 0.001,
      ),
    ).toBe(true);
  }
  expect(events('oak_1', 'knocked_out')).toHaveLength(1);
  expect(second).toMatchObject({
    position: first.position,
    health: 100,
    last_result: { status: 'cancelled' },
  });
  expect(results.oak_1).toMatchObject({ damage: 100, ticks: 200 });
});

test('a location is shared with a teammate only while the team shares its memory', async () => {
  const memory = createTempDir();
  const changes = { max_ticks: 300, map: { size: 80 }, agent: { view_radius: 100 } };
  let target;
  await play(
    { oak_1: (observation) => void (target = findByName(observation, 'point_1').position) },
    { changes },
  );

  changes.agent = { view_radius: 2, speed: 20 };
  await play({ oak_1: () => moveTo(target) }, { changes, memory });
  const findAgentsWithLocation = async (teams) => {
    const agentIds = new Set<string>();
    const ask = async (_, turn) => {
      const { locations } = await turn.query('recall_location', { name: 'point' });
      if (locations.length > 0) agentIds.add(turn.agentId);
      return IDLE;
    };
    await play({ oak_1: ask, oak_2: ask, elm_1: ask, elm_2: ask }, { changes, memory, teams });
    return [...agentIds].sort();
  };
  expect(await findAgentsWithLocation({ oak: { memory: 'shared' }, elm: { memory: 'shared' } })).toEqual([
    'oak_1',
    'oak_2',
  ]);
  expect(await findAgentsWithLocation({})).toEqual(['oak_1']);
  expect(await findAgentsWithLocation({ oak: { memory: 'none' } })).toEqual([]);
});
