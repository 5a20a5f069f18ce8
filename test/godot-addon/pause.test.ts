import { expect, test } from 'vitest';
import { createScriptedAgent, startArena, waitUntil } from '../support/arena.ts';
import { playGame, startGame } from '../support/godot-game.ts';

const buildGame = (onPause = 'pass') => `
  var agent: ArenaAgent
  var frame_count := 0
  func _ready():
    add_bridge()
    agent = add_agent("ann")
    agent.add_action("walk", "", [], walk)
    agent.add_action("confirm", "", [], confirm)
  func walk(action):
    while action.is_running():
      agent.get_parent().position.x += 1
      await agent.ticked
  func confirm(action):
    await agent.ticked
    get_tree().paused = false
    action.done()
  func _physics_process(_delta):
    frame_count += int(agent.is_playing())
    if frame_count == 5:
      get_tree().paused = true
      ${onPause}
    if frame_count == 10:
      bridge.end_episode(ArenaBridge.Cause.TIME)
`;
const resumeAfter = (seconds) =>
  `get_tree().create_timer(${seconds}).timeout.connect(get_tree().set_pause.bind(false))`;

test.each(['lockstep', 'realtime'])("the game's own pause is a decision (%s)", async (clock) => {
  const agent = createScriptedAgent('walk', 'confirm', 'walk');
  const { arena } = await playGame(buildGame(), { agent, clock });
  expect(agent.turns[1]).toMatchObject({ trigger: 'event', observation: { events: [{ event: 'paused' }] } });
  expect(arena.records('event').map(({ event }) => event)).toEqual(['paused', 'resumed']);
  expect(arena.records('end')).toMatchObject([{ cause: 'time' }]);
});

test('an agent whose action cannot run during the pause is asked again, and its body waits', async () => {
  const agent = createScriptedAgent('walk', 'walk', 'confirm', 'walk');
  await playGame(buildGame(), { agent });
  // The handler's first step runs before its first `await`.
  expect(agent.turns.slice(1, 3).map(({ observation }) => observation.position.x)).toEqual([5, 6]);
});

test('a pause of a few frames costs no tick and no decision', async () => {
  const agent = createScriptedAgent('walk');
  const { arena } = await playGame(buildGame(resumeAfter(0.1)), { agent });
  expect(arena.episodes[0].summary).toMatchObject({ ticks: 10, decisions: 1 });
});

test('a pause that no action ends is reported, and its decisions are bounded', async () => {
  const arena = await startArena({ agent: () => ({ tool: 'wait' }), episodes: 1 });
  const game = await startGame(buildGame(resumeAfter(120)), arena);
  await game.exited;
  expect(game.output.join()).toContain('no action resumed it in 200 ticks');
  await waitUntil(() => expect(arena.episodes).toMatchObject([{ summary: { cause: 'time', ticks: 210 } }]));
});
