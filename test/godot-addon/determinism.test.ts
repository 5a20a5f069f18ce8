import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { playGame } from '../support/godot-game.ts';

const GAME_COUNT = 40;
const TICK_COUNT = 24;
const DELAY_MS = 60;

/** One line of GDScript each. `n` is a generated integer from 1 to 9. */
const OPERATIONS = [
  'Input.action_press("ui_accept")',
  'Input.action_release("ui_accept")',
  'var event := InputEventAction.new(); event.action = "ui_cancel"; event.pressed = n % 2; Input.parse_input_event(event)',
  'get_tree().create_timer(n / 60.0, true, n % 2, n % 3 == 0).timeout.connect(count.bind("scene_timer"))',
  'var timer := Timer.new(); timer.process_mode = PROCESS_MODE_ALWAYS; timer.timeout.connect(count.bind("timer")); add_child(timer); timer.start(n / 60.0)',
  'create_tween().set_pause_mode(Tween.TWEEN_PAUSE_PROCESS).tween_property(player, "position:y", n, n / 30.0)',
  'animate(n)',
  'count_frames(n)',
  'spawn(n)',
  'if bodies.get_child_count(): bodies.get_child(n % bodies.get_child_count()).queue_free()',
  'if bodies.get_child_count(): bodies.get_child(n % bodies.get_child_count()).free()',
  'player.position.x += randf()',
  'get_tree().paused = true; get_tree().create_timer(n / 12.0).timeout.connect(get_tree().set_pause.bind(false))',
];
const ENDINGS = [
  'bridge.end_episode(ArenaBridge.Cause.TIME)',
  'bodies.queue_free(); bridge.end_episode(ArenaBridge.Cause.TIME); get_tree().reload_current_scene.call_deferred()',
  'bridge.end_episode(ArenaBridge.Cause.TIME); get_tree().reload_current_scene()',
  'get_tree().reload_current_scene()',
];
const PHASES = ['physics', 'process', 'deferred', 'handler', 'physics_frame'];

const phase = fc.constantFrom(...PHASES);
const step = fc.record({
  tick: fc.integer({ min: 1, max: TICK_COUNT }),
  phase,
  operation: fc.nat(OPERATIONS.length - 1),
  n: fc.integer({ min: 1, max: 9 }),
});
const ending = fc.record({ phase, operation: fc.nat(ENDINGS.length - 1) });
const gameSteps = fc
  .tuple(fc.array(step, { minLength: 15, maxLength: 30 }), ending)
  .map(([steps, last]) => [
    ...steps,
    { tick: TICK_COUNT, phase: last.phase, operation: OPERATIONS.length + last.operation, n: 1 },
  ]);

/** Each episode plays the next game, and every effect is counted in the agent's fields. */
const buildScript = (games, addBridge) => `
  var agent: ArenaAgent
  var player := Node2D.new()
  var bodies := Node2D.new()
  var steps := []
  var tick := 0
  func _ready():
    if not Engine.has_meta("games"):
      seed(1)
      Engine.set_meta("games", ${JSON.stringify(games)})
    process_mode = PROCESS_MODE_ALWAYS
    player.process_mode = PROCESS_MODE_PAUSABLE
    ${addBridge}
    add_child(bodies)
    agent = add_agent("ann", player)
    agent.add_action("step", "", [], func(action): action.done(); run("handler"))
    get_tree().physics_frame.connect(run.bind("physics_frame"))
  func start_episode(episode):
    steps = Engine.get_meta("games").pop_front()
    tick = 0
    super(episode)
  func count(key):
    agent.fields[key] = agent.fields.get(key, 0) + 1
  func _input(_event):
    count("input")
  func _process(delta):
    agent.fields.seconds = agent.fields.get("seconds", 0.0) + delta
    if Input.is_action_just_pressed("ui_accept"): count("process_edge")
    run("process")
  func _physics_process(_delta):
    agent.fields.frame = Engine.get_physics_frames()
    if Input.is_action_just_pressed("ui_accept"): count("press")
    if Input.is_action_just_released("ui_accept"): count("release")
    tick += int(agent.is_playing())
    for body in bodies.get_children():
      body.position.x += 0.5
    run.call_deferred("deferred")
    run("physics")
  func count_frames(n):
    for _frame in n:
      if not is_inside_tree(): return
      await get_tree().physics_frame
    count("coroutine")
  func spawn(n):
    add_object("ball", Vector2(-n, randf())).get_parent().reparent(bodies)
  func animate(n):
    var animation := Animation.new()
    animation.length = n / 30.0
    var animator := AnimationPlayer.new()
    animator.add_animation_library("", AnimationLibrary.new())
    animator.get_animation_library("").add_animation("a", animation)
    animator.animation_finished.connect(count.bind("animation").unbind(1))
    add_child(animator)
    animator.play("a")
  func run(phase):
    for step in steps.duplicate():
      if step.phase == phase and step.tick <= tick and agent.is_playing():
        steps.erase(step)
        apply(step.operation, step.n)
  func apply(operation, n):
    match operation:
${[...OPERATIONS, ...ENDINGS].map((code, index) => `      ${index}:\n        ${code}`).join('\n')}
`;

const BRIDGE_OUTSIDE_SCENE = `bridge = get_node_or_null("/root/Bridge")
    if not bridge:
      bridge = ArenaBridge.new()
      bridge.name = "Bridge"
      get_tree().root.add_child.call_deferred(bridge)
    bridge.episode_requested.connect(start_episode)`;

test.each([
  ['in the scene', 'add_bridge()', 1],
  ['outside it', BRIDGE_OUTSIDE_SCENE, 2],
])(
  'generated games play equally with an instant and a slow agent (bridge %s)',
  async (_, addBridge, seed) => {
    const script = buildScript(await fc.sample(gameSteps, { seed, numRuns: GAME_COUNT }), addBridge);
    const play = async (isSlow) => {
      const agent = ({ episode, observation }) =>
        isSlow && observation.tick === episode % TICK_COUNT
          ? sleep(DELAY_MS, { tool: 'step' })
          : { tool: 'step' };
      const hooks = [{ name: 'delay', run: () => sleep(isSlow ? 20 : 0) }];
      const { arena } = await playGame(script, { agent, hooks, episodes: GAME_COUNT });
      const types = ['tick', 'state', 'sight', 'event', 'completion', 'end'];
      return Object.fromEntries(types.map((type) => [type, arena.records(type)]));
    };
    const [instant, slow] = await Promise.all([play(false), play(true)]);
    expect(slow).toEqual(instant);

    expect(instant.end).toHaveLength(GAME_COUNT);
    expect(instant.sight.some(({ lost }) => lost.length > 0)).toBe(true);
    expect(instant.event.some(({ event }) => event === 'paused')).toBe(true);
    const counters = 'press release process_edge input scene_timer timer animation coroutine'.split(' ');
    expect(instant.state.flatMap(({ fields }) => Object.keys(fields))).toEqual(
      expect.arrayContaining(counters),
    );
  },
);

test('every jump of a slow agent arrives, and a 2 s timer lasts 2 s of ticks', async () => {
  const script = `
    var agent: ArenaAgent
    func _ready():
      add_bridge()
      agent = add_agent("ann")
      agent.add_action("jump", "", [], jump)
      agent.add_action("stand", "", [], func(_action): pass)
    func start_episode(episode):
      super(episode)
      await get_tree().create_timer(2.0).timeout
      bridge.end_episode(ArenaBridge.Cause.TIME)
    func jump(action):
      Input.action_press("ui_accept")
      await agent.ticked
      Input.action_release("ui_accept")
      action.done()
    func _physics_process(_delta):
      agent.score += int(Input.is_action_just_pressed("ui_accept"))
  `;
  const agent = ({ observation }) => sleep(DELAY_MS, { tool: observation.tick < 20 ? 'jump' : 'stand' });
  const [{ summary }] = (await playGame(script, { agent })).arena.episodes;
  expect(summary.score).toBe(10);
  expect(Math.abs(summary.ticks - 120)).toBeLessThanOrEqual(1);
});

test('a reloaded scene continues the seeded random sequence', async () => {
  const script = `
    func _ready():
      add_bridge()
      emit_value(randi())
      add_agent("ann").add_action("reload", "", [], func(_action): get_tree().reload_current_scene())
  `;
  const options = { agent: () => ({ tool: 'reload' }), episodes: 3 };
  const play = async () => (await playGame(script, options, ['--arena-seed=7'])).values.slice(0, 3);
  const [first, second] = await Promise.all([play(), play()]);
  expect(new Set(first).size).toBe(3);
  expect(second).toEqual(first);
});
