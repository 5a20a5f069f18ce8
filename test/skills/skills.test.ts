import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { callTool, withFallback } from '../../adapters/models/turn.ts';
import { defineQueryTool } from '../../agent/define-tool.ts';
import { positionSchema } from '../../common/geometry.ts';
import { surplus } from '../../protocol/world.ts';
import { openMemory } from '../../runtime/stored-memory.ts';
import { buildObject, decide, playEpisodes } from '../../testing/index.ts';
import { createScriptedAgent, startArena } from '../support/arena.ts';
import { at } from '../support/episodes.ts';
import { playField } from '../support/field-game.ts';
import { createGameObject, playHttpGame } from '../support/http-game.ts';

const goTo = (target) => ({ tool: 'go_to', params: { target } });
const gather = (type, count) => ({ tool: 'gather', params: { type, count } });
const plan = (...steps) => ({ tool: 'plan', params: { steps } });
const listObservations = (agent, episode = 1) =>
  agent.turns.filter((turn) => turn.episode === episode).map(({ observation }) => observation);

describe('go_to', () => {
  test('reaches a named place in a later episode, round a hazard that it only remembers', async () => {
    const objects = [
      ['trap', 'hazard', 4.2, 0, { radius: 1.5, concealed: true }],
      ['well', 'other', 20, 0],
    ];
    const agent = createScriptedAgent(
      ({ episode }) => goTo(episode === 1 ? { x: 20, z: 0 } : 'well-A'),
      ...Array(2).fill(({ observation }) => ({ tool: observation.current_action ? 'continue' : 'finish' })),
    );
    const { summaries, records } = await playField(agent, objects, { episodes: 2 });

    expect(listObservations(agent).map(({ plan }) => plan)).toMatchObject([
      undefined,
      {
        status: 'stopped',
        cause: 'damage',
        reason: 'Hurt by trap, which was concealed until touched; health is 90.',
      },
      { status: 'stopped', cause: 'discovery', reason: 'Found well.' },
      { status: 'done', remaining: [] },
    ]);
    expect(listObservations(agent, 2)[1]).toMatchObject({
      position: at(20, 0),
      last_result: { tool: 'go_to', status: 'done', reason: 'Reached well-A.' },
    });
    expect(summaries[1]).toMatchObject({ damage: 0, decisions: 2, drew_on: [1] });
    expect(records('step', { episode: 2 })[0].action.reason).toBe(
      'Going to well-A, round the remembered trap.',
    );
  });

  test('keeps its own height, and ignores a hazard on another floor', async () => {
    const objects = [
      ['lava', 'hazard', 4, 0, { radius: 2, y: 6 }],
      ['fire', 'hazard', 8, 4, { radius: 1 }],
      ['gem1', 'resource', 8, 0],
      ['gem2', 'resource', 8, 8, { y: 0.5 }],
    ];
    const agent = createScriptedAgent(goTo('gem1'), goTo('gems'));
    const { summaries, records } = await playField(agent, objects, { bodyHeight: 1 });
    const targets = records('step').map(({ action }) => action.params.target_position);
    expect(targets.slice(0, 2)).toMatchObject([
      { y: 1, z: 0 },
      { x: 8, y: 1, z: 0 },
    ]);
    expect(records('plan').map(({ status }) => status)).toEqual(['done', 'done']);
    expect(summaries[0]).toMatchObject({ collected: { gem: 2 }, damage: 0 });
  });

  test('crosses the path of a patrolling hazard unharmed, whatever its phase', async () => {
    const motion = 'Vector3(0, 0, pingpong(tick * 0.3 + episode * 4, 16) - 8)';
    const objects = [['guard', 'hazard', 15, 0, { radius: 2, motion }]];
    const agent = ({ observation: { tick, current_action: current } }) =>
      tick === 0 ? goTo({ x: 30, z: 0 }) : { tool: current ? 'continue' : 'finish' };
    const { summaries, records } = await playField(agent, objects, { episodes: 8 });
    expect(summaries.map(({ damage }) => damage)).toEqual(Array(8).fill(0));
    expect(records('plan').filter(({ status }) => status === 'done')).toHaveLength(8);
  });
});

describe('gather', () => {
  test('explores until the count is held, in a game with other words for its actions', async () => {
    const objects = [1, 2, 3].map((index) => [`gem${index}`, 'resource', 12 * index, 12 * index - 20]);
    const agent = createScriptedAgent(gather('gem', 2));
    const { summaries } = await playField(agent, objects, { moveName: 'walkTo' });
    expect(summaries[0]).toMatchObject({ collected: { gem: 2 }, decisions: 2 });
  });

  test('alone reaches the goal of foraging in a few decisions', async () => {
    const episodes = await playEpisodes(
      ({ observation: { needs, inventory } }) => gather(Object.keys(surplus(needs, inventory))[0]),
      { episodes: 2 },
    );
    expect(episodes[1]).toMatchObject({ outcome: 'success', decisions: 3, lost_decisions: 0 });
    expect(episodes[1].turns).toHaveLength(3);
  });

  test('runs on the HTTP routes too', async () => {
    const agent = createScriptedAgent(gather('kelp', 2), 'idle');
    const arena = await startArena({ agent });
    const game = await playHttpGame(arena.port, {
      resources: [
        createGameObject('Kelp1', 'kelp', 8, 0),
        createGameObject('Kelp2', 'kelp', 8, 7),
        createGameObject('Ore', 'ore', -9, 0),
      ],
      hazards: [createGameObject('Lava', 'lava', 4, 0, { radius: 1, damage: 10 })],
      maxTicks: 40,
    });
    expect([game.collected, game.health]).toEqual([2, 100]);
    expect(agent.turns[1].observation.last_result).toMatchObject({ tool: 'gather', status: 'done' });
  });
});

test('craft learns its recipes from hints, and needs no second decision once it knows them', async () => {
  const agent = () => ({ tool: 'craft', params: { item: 'handle' } });
  const [first, second] = await playEpisodes(
    (turn) => (turn.observation.inventory.handle ? { tool: 'explore' } : agent()),
    { scenario: 'crafting_chain', episodes: 2, maxTicks: 1000 },
  );
  expect([first.crafted, second.crafted]).toEqual([['handle'], ['handle']]);
  expect(second.turns.filter(({ is_skill: isSkill }) => isSkill)).toHaveLength(1);
});

describe('plan', () => {
  test('runs skills and plain actions in order, and continues after a failed step', async () => {
    const objects = [
      ['gem', 'resource', 3, 0],
      ['lever', 'other', 3, 6],
    ];
    const agent = createScriptedAgent(
      plan(
        'gather gem 1',
        'wait',
        'wait',
        'interact lever',
        { tool: 'go_to', params: { target: 'lever' } },
        'interact(lever)',
      ),
      'continue',
      'continue',
    );
    const { records, summaries, memory } = await playField(agent, objects, { onInteract: 'pass' });

    expect(
      records('step')
        .map(({ action }) => action.tool)
        .join(' '),
    ).toBe('move_to wait wait interact move_to interact move_to');
    expect(listObservations(agent).slice(1)).toMatchObject([
      {
        last_result: { tool: 'plan', status: 'failed', reason: 'interact failed: Too far.' },
        plan: { remaining: [goTo('lever'), { tool: 'interact', params: { target_name: 'lever' } }] },
      },
      { last_result: { tool: 'plan', status: 'done' } },
      { last_result: { tool: 'continue', status: 'failed' } },
    ]);
    expect(summaries[0]).toMatchObject({ decisions: 4, lost_decisions: 0 });
    const stored = await openMemory({ memory });
    expect((await stored.query('get_episode', { episode: 1 })).steps).toHaveLength(8);
    await stored.close();
  });

  test('is stopped by an event, unless that announces its own pickup', async () => {
    const objects = [1, 2, 3].map((index) => [`gem${index}`, 'resource', 3 * index, 0]);
    const agent = createScriptedAgent(gather('gem', 3));
    await playField(agent, objects, {
      onTouch: 'agent.report("message", "Level up!" if name == "gem2" else "Got a Gem.", true)',
    });
    expect(listObservations(agent)[1]).toMatchObject({
      inventory: { gem: 2 },
      plan: { cause: 'event', reason: 'Level up!' },
      events: [{ text: 'Got a Gem.' }, { text: 'Level up!' }],
    });
  });

  test('continue resumes a plain action without sending it again', async () => {
    const move = { tool: 'move_to', params: { target_position: at(20, 0) } };
    const agent = createScriptedAgent(move, 'continue');
    const { records } = await playField(agent, [['well', 'other', 15, 3]]);
    expect(listObservations(agent)[2]).toMatchObject({
      position: at(20, 0),
      last_result: { ...move, status: 'done' },
    });
    expect(records('step')).toEqual([]);
  });
});

test('a fallback gets one game action of its skill, and the agent is asked again', async () => {
  const objects = [1, 2].map((index) => [`gem${index}`, 'resource', 4 * index, 0]);
  const agent = createScriptedAgent(
    withFallback(
      () => {},
      () => gather('gem', 2),
    ),
  );
  const { summaries } = await playField(agent, objects);
  expect(summaries[0]).toMatchObject({ collected: { gem: 1 }, decisions: 2, fallbacks: 1 });
});

test("a game's or a user's tool of the same name wins", async () => {
  const goToQuery = defineQueryTool({ name: 'go_to', description: '', schema: z.object({}), run: () => 7 });
  const agent = createScriptedAgent('gather', 'get_recipes', {
    tool: 'skill:gather',
    params: { type: 'gem' },
  });
  const { records, summaries } = await playField(agent, [['gem', 'resource', 3, 0]], {
    actions:
      'for name in ["gather", "get_recipes"]: agent.add_action(name, "", [], func(action): action.done())',
    queryTools: [goToQuery],
  });
  const [{ skillTools, actionTools, queryTools }] = agent.turns;
  expect(skillTools.map(({ name }) => name)).toEqual(['plan', 'continue']);
  expect(actionTools.map(({ name }) => name)).toEqual(['wait', 'finish', 'move_to', 'gather', 'get_recipes']);
  expect(queryTools.map(({ name }) => name)).not.toContain('get_recipes');
  expect(records('decision').map(({ is_skill: isSkill }) => isSkill)).toEqual([
    undefined,
    undefined,
    true,
    undefined,
  ]);
  expect(summaries[0].collected).toEqual({ gem: 1 });
});

test.each([
  ['go_to', { target: 'castle' }, 'No "castle" is in view or remembered. Use one of: gem, fire, unexplored.'],
  ['go_to', { target: 'fire' }, 'Cannot reach fire-A'],
  ['gather', { type: 'gem', count: 1 }, 'Holding 1 gem.'],
  ['gather', { type: 'fire', count: 1 }, 'only a resource can be collected'],
  ['plan', { steps: ['gather gem 2', 'fly'] }, 'There is no plan step "fly"'],
  ['plan', { steps: ['gather gem count=many'] }, 'Invalid input for gather'],
  ['continue', {}, 'nothing to continue'],
])('a model that calls %s with %j is told what to correct', async (tool, params, expected) => {
  const visible = [
    buildObject({ type: 'gem', position: at(0, 3) }),
    buildObject({ type: 'fire', kind: 'hazard', position: at(9, 0), radius: 3 }),
  ];
  const agent = async (turn) => {
    await callTool(turn, tool, params);
  };
  const { action, mistakes } = await decide(agent, {
    actions: ['move_to'],
    observation: { visible, inventory: { gem: 1 } },
  });
  expect([action, mistakes]).toEqual([undefined, [expect.stringContaining(expected)]]);
});

test.each([
  [['craft lamp', 'gather gem 1'], 'collect'],
  [['craft lamp', 'go_to (9, 9)', 'gather gem 1'], 'move_to'],
])('a craft collects in passing only what an adjacent gather needs: %j', async (steps, expectedTool) => {
  let preview;
  await decide((turn) => void (preview = turn.previewAction(plan(...steps))), {
    actions: {
      move_to: z.object({ target_position: positionSchema }),
      collect: z.object({ target_name: z.string() }),
      craft_item: z.object({ recipe: z.string() }),
    },
    observation: {
      recipes: [{ item: 'lamp', inputs: { oil: 1 } }],
      visible: [buildObject({ type: 'gem', kind: 'resource', position: at(1, 0) })],
    },
  });
  expect(preview.tool).toBe(expectedTool);
});
