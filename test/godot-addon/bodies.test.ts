// The public nodes that arena.json is built from, placed by a game itself.
import { expect, test } from 'vitest';
import { createScriptedAgent } from '../support/arena.ts';
import { playGame } from '../support/godot-game.ts';

test('an agent that is spawned for each episode plays with no body, and its actions come and go', async () => {
  const script = `
    var agent: ArenaAgent
    func _ready():
      add_bridge()
    func start_episode(episode):
      if agent: agent.get_parent().free()
      agent = add_agent("ann", Node.new())
      agent.add_action("enter", "", [], enter)
      agent.set_action_enabled("finish", false)
      super(episode)
    func enter(action):
      var body := Node2D.new()
      body.position = Vector2(3, 4)
      agent.get_parent().add_child(body)
      agent.set_body(body)
      agent.set_action_enabled("enter", false)
      agent.set_action_enabled("finish", true)
      action.done()
  `;
  const agent = createScriptedAgent('enter');
  const { arena } = await playGame(script, { agent, episodes: 2 });
  const expected = [
    { names: ['wait', 'enter'], observation: { body: { present: false } } },
    { names: ['wait', 'finish'], observation: { body: { present: true }, position: { x: 3, z: 4 } } },
  ];
  expect(
    agent.turns.map(({ actionTools, observation }) => ({
      names: actionTools.map(({ name }) => name),
      observation,
    })),
  ).toMatchObject([...expected, ...expected]);
  expect(arena.records('end')).toMatchObject(Array(2).fill({ cause: 'objective' }));
});

test('only an agent that has a sensor sends senses, and ArenaMoveAction can move its body', async () => {
  const script = `
    func _ready():
      add_bridge()
      add_agent("plain")
      var agent := add_agent("walker")
      var move := ArenaMoveAction.new()
      move.speed = 6.0
      agent.add_child(move)
      var sensor := ArenaTerrainSensor.new()
      sensor.ray_count = 2
      agent.add_child(sensor)
  `;
  const walk = { tool: 'move_to', params: { target_position: { x: 2, y: 0, z: 0 } } };
  const agent = createScriptedAgent(({ agentId }) => (agentId === 'walker' ? walk : { tool: 'wait' }));
  const { arena } = await playGame(script, { agent });
  expect(arena.records('sense', { agentId: 'plain' })).toEqual([]);
  expect(agent.turns.at(-1).observation).toMatchObject({
    rays: [null, null],
    position: { x: expect.closeTo(2, 0) },
    last_result: { status: 'done' },
  });
});
