import { expect, test } from 'vitest';
import { createScriptedAgent } from '../support/arena.ts';
import { playGame } from '../support/godot-game.ts';

const SIDE = 'side_view';
const FALL = 'velocity += get_gravity() * delta';

/** Each is [name, expected perspective, the body's type, a statement of its script, set-up code]. */
const BODIES = [
  ['template', SIDE, 'CharacterBody2D', `if not is_on_floor(): ${FALL}`],
  ['own gravity', SIDE, 'CharacterBody2D', 'velocity.y = minf(700, velocity.y + gravity * delta)'],
  [
    'unnamed gravity',
    SIDE,
    'CharacterBody2D',
    'velocity.y += -300 if is_on_floor() and has_meta("jump") else 9',
  ],
  ['literal gravity', SIDE, 'CharacterBody2D', 'velocity.y += 900 * delta; print(is_on_floor())'],
  ['literal jump', SIDE, 'CharacterBody2D', 'if is_on_floor(): velocity.y = -300'],
  ['flapping', SIDE, 'CharacterBody2D', 'velocity.y += 15; if has_meta("flap"): velocity.y = -300'],
  ['top-down steps', undefined, 'CharacterBody2D', 'velocity.y += 1; velocity.y -= 1'],
  ['top-down speeds', undefined, 'CharacterBody2D', 'velocity.y = -200; velocity.y = 200'],
  ['no physics body', SIDE, 'Area2D', 'var speed := Vector2.ZERO; speed.y += gravity * delta'],
  ['rigid', SIDE, 'RigidBody2D', 'pass'],
  [
    'state machine',
    SIDE,
    'CharacterBody2D',
    'pass',
    `body.add_child(create_node("CharacterBody2D", "${FALL}"))`,
  ],
  ['top-down default mode', undefined, 'CharacterBody2D', 'move_and_slide()'],
  ['template commented out', undefined, 'CharacterBody2D', `pass # if not is_on_floor(): ${FALL} jump`],
  ['fake height', undefined, 'CharacterBody2D', 'var jump_speed := 0.0; jump_speed -= gravity * delta'],
  ['collision check', undefined, 'CharacterBody2D', 'if is_on_wall() or is_on_floor(): velocity *= -1'],
  ['floating', undefined, 'CharacterBody2D', FALL, 'body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING'],
  ['weightless', undefined, 'RigidBody2D', 'pass', 'body.gravity_scale = 0'],
  ['3D', undefined, 'CharacterBody3D', FALL],
];

test('a side view is detected from gravity on the body, and a stated perspective wins', async () => {
  // The bodies are data, since the game's own script counts as evidence.
  const cases = Buffer.from(JSON.stringify(BODIES)).toString('base64');
  const game = `
    var body: Node
    func _ready():
      add_bridge()
      for entry in JSON.parse_string(Marshalls.base64_to_utf8("${cases}")):
        body = create_node(entry[2], entry[3])
        if entry.size() > 4:
          compile("static func run(game):\\n var body = game.body\\n " + entry[4].replace("create_", "game.create_")).run(self)
        add_agent(entry[0], body)
    func compile(source):
      var script := GDScript.new()
      script.source_code = source
      script.reload()
      return script
    func create_node(type, statement):
      var member := "" if type == "Area2D" else "var gravity := 9.0"
      return compile("extends %s\\n%s\\nfunc step(delta):\\n %s" % [type, member, statement]).new()
    func start_episode(episode):
      if episode == 4:
        ProjectSettings.set_setting("physics/2d/default_%s" % "gravity", 0)
      bridge.start_episode("test", "flat", "Play.", [{}, {"perspective": "top_down"}, {"perspective": "${SIDE}"}, {}][episode - 1])
  `;
  const { arena } = await playGame(game, { agent: createScriptedAgent(), episodes: 4 });
  const getPerspectives = (episode) =>
    Object.fromEntries(
      arena.records('start', { episode }).map((start) => [start.agent_id, start.perspective]),
    );
  expect(getPerspectives(1)).toEqual(Object.fromEntries(BODIES));
  expect(getPerspectives(2)).toMatchObject({ template: 'top_down', floating: 'top_down', '3D': undefined });
  expect(getPerspectives(3)).toMatchObject({ template: SIDE, floating: SIDE, '3D': undefined });
  // With the project's gravity off.
  expect(getPerspectives(4)).toMatchObject({ template: undefined, rigid: undefined, 'own gravity': SIDE });
});

test.each([
  [SIDE, 'pass', false],
  ['top_down', FALL, undefined],
])('a stated %s decides whether the body reports a floor', async (perspective, statement, isOnFloor) => {
  const source = Buffer.from(`extends CharacterBody2D\nfunc step(delta):\n ${statement}`).toString('base64');
  const game = `
    func _ready():
      add_bridge()
      var script := GDScript.new()
      script.source_code = Marshalls.base64_to_utf8("${source}")
      script.reload()
      add_agent("ann", script.new()).reports_body = true
    func start_episode(_episode):
      bridge.start_episode("test", "flat", "Play.", {"perspective": "${perspective}"})
  `;
  const agent = createScriptedAgent();
  await playGame(game, { agent });
  expect(agent.turns[0].observation.body.on_floor).toBe(isOnFloor);
});

test('gravity in a preloaded helper class is evidence of a side view', async () => {
  const encode = (source) => `Marshalls.base64_to_utf8("${Buffer.from(source).toString('base64')}")`;
  const helper = 'extends RefCounted\nfunc step(body, delta):\n body.velocity += body.get_gravity() * delta';
  const game = `
    var helper := GDScript.new()
    func _ready():
      add_bridge()
      helper.source_code = ${encode(helper)}
      helper.reload()
      helper.take_over_path("res://%s.gd" % "movement")
      var script := GDScript.new()
      script.source_code = ${encode('extends CharacterBody2D\nfunc step(): load("res://movement.gd").new()')}
      script.reload()
      add_agent("ann", script.new())
  `;
  const { arena } = await playGame(game, { agent: createScriptedAgent() });
  expect(arena.records('start')).toMatchObject([{ perspective: SIDE }]);
});
