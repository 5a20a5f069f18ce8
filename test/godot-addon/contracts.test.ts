import { expect, test } from 'vitest';
import { createScriptedAgent, startArena } from '../support/arena.ts';
import { startGame } from '../support/godot-game.ts';

const MOVE = { tool: 'move', params: { target: { x: 9, z: 0 } } };

const buildGame = (details = '{}', timeLimit = -1) => `
  var agent: ArenaAgent
  var tick := 0
  func _ready():
    add_bridge()
    agent = add_agent("ann")
    agent.add_action("move", "", [ArenaParam.position("target", "")], move)
    agent.add_action("forget", "", [], func(_action): pass)
    agent.add_action("sleep", "", [], sleep)
  func start_episode(_episode):
    bridge.start_episode("test", "flat", "Play.", ${details})
  func move(action):
    action.cancelled.connect(emit_value.bind("cancelled"))
    while action.is_running():
      agent.get_parent().position.x = minf(agent.get_parent().position.x + 0.01, 5) + tick % 7 * 0.0001
      await agent.ticked
  func sleep(action):
    for _tick in 1000:
      await agent.ticked
    action.done()
  func _physics_process(_delta):
    tick += int(agent.is_playing())
    if tick == ${timeLimit}: bridge.end_episode(ArenaBridge.Cause.TIME)
`;

async function play(script, ...steps) {
  const arena = await startArena({ agent: createScriptedAgent(...steps), episodes: 1 });
  const { exited, output, values } = await startGame(script, arena);
  await exited;
  await arena.close();
  return { arena, values, warnings: output.filter((line) => line.startsWith('WARNING')) };
}

test('a call that makes no progress fails and is named, and a long wait does not', async () => {
  const { arena, values, warnings } = await play(buildGame(), MOVE, 'sleep', 'forget');
  const [move, sleep, forget] = arena.records('completion');
  expect(move).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('no progress in 300 ticks'),
  });
  expect(move.duration).toBeGreaterThan(750);
  expect(values).toContain('cancelled');
  expect([sleep.status, forget.status]).toEqual(['done', 'failed']);
  expect(warnings).toEqual(["'move'", "'forget'"].map((name) => expect.stringContaining(name)));
});

test('a call that never ends is named when the episode times out first', async () => {
  const { warnings } = await play(buildGame('{}', 200), 'forget');
  expect(warnings).toEqual([expect.stringContaining("'forget' called neither done nor fail")]);
});

test('an episode that the game does not end at max_ticks is ended, and a misspelt key is named', async () => {
  const { arena, warnings } = await play(
    buildGame('{"max_ticks": 50, "bound": 1}'),
    ...Array(800).fill('wait'),
  );
  expect(arena.records('end')).toMatchObject([
    { cause: 'time', detail: expect.stringContaining('max_ticks') },
  ]);
  expect(warnings).toEqual(['details.bound', 'max_ticks is 50'].map((text) => expect.stringContaining(text)));
});
