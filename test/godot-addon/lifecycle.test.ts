import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { readEpisodeLog } from '../../memory/log/files.ts';
import { waitUntil, createScriptedAgent, startArena } from '../support/arena.ts';
import { playGame, startGame } from '../support/godot-game.ts';
import { createTempDir } from '../support/temp.ts';

const buildGame = (...ids) => `
  var agents := {}
  func _ready():
    add_bridge()
    for id in ${JSON.stringify(ids)}:
      agents[id] = add_agent(id)
      agents[id].add_action("mark", "", [], func(action): emit_value(id); action.done())
`;
const getEndings = ({ episodes }) =>
  episodes.map(({ agentId, summary }) => `${agentId} ${summary.episode} ${summary.cause}`).sort();

test('a death is stored where it happened, though the agent respawns in the same frame', async () => {
  const game = `${buildGame('ann')}
    agents.ann.add_action("die", "", [], die)
  func die(_action):
    agents.ann.get_parent().position = Vector3(9, 0, 9)
    agents.ann.report_damage(100, "trap")
    agents.ann.end_episode(ArenaBridge.Cause.DEATH)
    agents.ann.get_parent().position = Vector3.ZERO
    start_episode(0)
  `;
  // The game starts a third episode by itself, which the bridge must not leave hanging.
  const { arena } = await playGame(game, {
    agent: createScriptedAgent('die'),
    memory: createTempDir(),
    episodes: 2,
  });
  expect(getEndings(arena)).toEqual(['ann 1 death', 'ann 2 death']);
  for (const { logPath } of arena.episodes) {
    const log = await readEpisodeLog(logPath);
    expect(
      log.filter(({ type }) => type === 'tick' || type === 'event').map(({ position }) => position),
    ).toEqual([0, 9, 9].map((at) => ({ x: at, y: 0, z: at })));
  }
});

test('agents on one connection act in a fixed order, whatever the order of replies', async () => {
  const steps = createScriptedAgent('mark', 'mark');
  const agent = (turn) => sleep({ ann: 80, bob: 30, cy: 0 }[turn.agentId]).then(() => steps(turn));
  const { arena, values } = await playGame(buildGame('ann', 'bob', 'cy'), { agent });
  expect(values).toEqual(['ann', 'bob', 'cy', 'ann', 'bob', 'cy']);
  expect(getEndings(arena)).toEqual(['ann 1 objective', 'bob 1 objective', 'cy 1 objective']);
});

test('when one of two agents is freed in mid-decision, the other plays on', async () => {
  const game = `${buildGame('ann', 'bob')}
    await bridge.episode_requested
    for _frame in 3:
      await get_tree().physics_frame
    agents.ann.get_parent().queue_free()
  `;
  const steps = createScriptedAgent('mark');
  const agent = (turn) => (turn.agentId === 'ann' ? new Promise(() => {}) : steps(turn));
  const { arena } = await playGame(game, { agent, clock: 'realtime' });
  expect(getEndings(arena)).toEqual(['ann 1 interrupted', 'bob 1 objective']);
});

test("a handler may free another agent's body", async () => {
  const game = `${buildGame('ann', 'bob')}
    agents.ann.add_action("free_other", "", [], func(action): agents.bob.get_parent().free(); action.done())
  `;
  const steps = { ann: createScriptedAgent('free_other'), bob: createScriptedAgent('mark') };
  const { arena, values } = await playGame(game, { agent: (turn) => steps[turn.agentId](turn) });
  expect(values).toEqual([]);
  expect(getEndings(arena)).toEqual(['ann 1 objective', 'bob 1 interrupted']);
});

test('an agent that joins late plays all its episodes, and one that has finished does not block it', async () => {
  const game = `${buildGame('ann')}
  func start_episode(episode):
    super(episode)
    if episode == 2 and not agents.has("bob"):
      agents.bob = add_agent("bob")
      agents.bob.ticked.connect(func(): if agents.ann.is_playing() and finished: bridge.end_episode(0))
    finished = agents.has("bob") and agents.bob.is_playing()
  var finished := false
  `;
  const { arena } = await playGame(game, { agent: createScriptedAgent(), episodes: 2 });
  expect(getEndings(arena)).toEqual([
    'ann 1 objective',
    'ann 2 objective',
    'bob 1 objective',
    'bob 2 objective',
  ]);
});

test('several games play at once, and an id that is taken is refused without affecting them', async () => {
  let open = false;
  const steps = createScriptedAgent();
  const agent = async (turn) => {
    const action = steps(turn);
    await waitUntil(() => expect(open).toBe(true));
    return action;
  };
  const arena = await startArena({ agent, episodes: 1, memory: createTempDir() });
  const games = [await startGame(buildGame('ann'), arena), await startGame(buildGame('bob'), arena)];
  await waitUntil(() => expect(steps.turns).toHaveLength(2));
  const duplicateGame = await startGame(buildGame('ann'), arena);
  await expect(duplicateGame.exited).rejects.toThrow(
    'Agent "ann" is already playing. Give each agent its own id.',
  );
  open = true;
  await Promise.all(games.map(({ exited }) => exited));
  expect(getEndings(arena)).toEqual(['ann 1 objective', 'bob 1 objective']);
  expect(arena.faults).toHaveLength(1);
});

test('two agents with one id in one game are refused', async () => {
  const game = await startGame(buildGame('ann', 'ann'), await startArena({ agent: createScriptedAgent() }));
  await expect(game.exited).rejects.toThrow('Give each agent its own id');
});

test.each([
  ['waits for an episode', 'pass'],
  ['has started an episode', 'start_episode(1)'],
])('a scene with no agent is reported, when it %s', async (_, step) => {
  const arena = await startArena({ agent: createScriptedAgent() });
  const game = await startGame(`${buildGame()}    ${step}`, arena);
  await waitUntil(() => expect(arena.faults).toEqual([expect.stringContaining('Add an ArenaAgent node')]));
  await waitUntil(() => expect(game.output.join()).toContain('Add an ArenaAgent node'));
});

test.each([
  ['in the scene', 'add_bridge()'],
  [
    'outside it',
    `bridge = get_node_or_null("/root/Bridge")
      if not bridge:
        bridge = ArenaBridge.new()
        bridge.name = "Bridge"
        get_tree().root.add_child.call_deferred(bridge)
      bridge.episode_requested.connect(start_episode)`,
  ],
])('a scene may reload after each episode, with the bridge %s', async (_, addBridge) => {
  const game = `
    func _ready():
      ${addBridge}
      add_object("coin", Vector3.ONE)
      add_agent("ann").add_action("again", "", [], again)
    func again(_action):
      bridge.end_episode(ArenaBridge.Cause.DEFEAT)
      get_tree().reload_current_scene()
  `;
  const agent = createScriptedAgent('again');
  const { arena } = await playGame(game, { agent, memory: createTempDir(), episodes: 3 });
  expect(getEndings(arena)).toEqual(['ann 1 defeat', 'ann 2 defeat', 'ann 3 defeat']);
  expect(agent.turns.map(({ observation }) => observation.visible[0].name)).toEqual(Array(3).fill('coin'));
});

test('a game outlives its bridge, and continues with the next', async () => {
  const memory = createTempDir();
  const stuck = createScriptedAgent(() => new Promise(() => {}));
  const first = await startArena({ agent: stuck, memory });
  const game = await startGame(`${buildGame('ann')}    add_object("coin", Vector3.ONE)`, {
    url: first.url,
    quit: false,
  });
  await waitUntil(() => expect(stuck.turns).toHaveLength(1));
  await first.close();
  expect(getEndings(first)).toEqual(['ann 1 interrupted']);

  const agent = createScriptedAgent();
  const second = await startArena({ agent, memory, port: first.port, episodes: 1 });
  await waitUntil(() => expect(getEndings(second)).toEqual(['ann 2 objective']));
  expect(agent.turns[0].observation.visible).toMatchObject([{ name: 'coin' }]);
  expect(game.values[0]).toEqual({ disconnected: 'the bridge stopped' });
});

test('a game that quits in the frame that ends its episode keeps that ending', async () => {
  // The delay leaves a heartbeat unread.
  const game = `${buildGame('ann')}
    agents.ann.add_action("quit", "", [], func(_action): OS.delay_msec(1200); bridge.end_episode(0); get_tree().quit())
  `;
  const arena = await startArena({ agent: createScriptedAgent('quit') });
  await startGame(game, arena);
  await waitUntil(() => expect(getEndings(arena)).toEqual(['ann 1 objective']));
});

test.each([
  [
    'its body is freed',
    'agents.ann.get_parent().queue_free(); get_tree().create_timer(0.1).timeout.connect(get_tree().quit)',
  ],
  ['the game quits', 'get_tree().quit()'],
  [
    'the bridge is freed',
    'bridge.queue_free(); get_tree().create_timer(0.1).timeout.connect(get_tree().quit)',
  ],
])('when %s, the last frame is kept and no handler is left waiting', async (_, leave) => {
  const game = `${buildGame('ann')}
    add_object("coin", Vector3.ONE)
    agents.ann.add_action("burn", "", [], burn)
  func burn(action):
    agents.ann.score = 7
    agents.ann.view_radius = 20
    agents.ann.report_damage(100, "fire")
    ${leave}
    while action.is_running():
      await agents.ann.ticked
    emit_value("returned")
  `;
  const arena = await startArena({ agent: createScriptedAgent('burn') });
  const { exited, values, output } = await startGame(game, arena);
  await exited;
  await waitUntil(() => expect(arena.episodes).toHaveLength(1));
  expect(arena.episodes[0].summary).toMatchObject({ cause: 'interrupted', score: 7, damage: 100 });
  expect(values).toEqual(['returned']);
  expect([...arena.faults, ...output.filter((line) => /ERROR|WARNING/.test(line))]).toEqual([]);
});

test('a bridge that comes back into the tree asks for a new episode', async () => {
  const game = `${buildGame('ann')}
    bridge.episode_requested.connect(emit_value)
    agents.ann.add_action("move", "", [], func(_action): remove_child.call_deferred(bridge); add_child.call_deferred(bridge))
  `;
  const agent = ({ episode }) => ({ tool: episode === 1 ? 'move' : 'finish' });
  const { arena, values } = await playGame(game, { agent, episodes: 2 });
  expect(values).toEqual([1, 2]);
  expect(getEndings(arena)).toEqual(['ann 1 interrupted', 'ann 2 objective']);
});

test('the last tick shows the objects, and the result, as they were at the end', async () => {
  const game = `${buildGame('ann')}
    add_object("coin", Vector3.ONE)
    add_object("ball", Vector3.ONE)
    agents.ann.add_action("win", "", [], win)
  func win(action):
    get_node("coin").queue_free()
    get_node("ball").position.x = 500
    var details := {"taken": [1]}
    action.done(details)
    details.taken.append(2)
    bridge.end_episode(ArenaBridge.Cause.OBJECTIVE)
  `;
  const { arena } = await playGame(game, { agent: createScriptedAgent('win') });
  expect(arena.records('sight').at(-1).lost).toEqual(['coin', 'ball']);
  expect(arena.records('completion')).toMatchObject([{ data: { taken: [1] } }]);
});
