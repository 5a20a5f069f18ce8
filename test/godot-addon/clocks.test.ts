import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createScriptedAgent } from '../support/arena.ts';
import { playGame } from '../support/godot-game.ts';

const buildPhysicsGame = (d) => `
  var ball := RigidBody${d}.new()
  var agent: ArenaAgent
  func add_collider(body, at):
    var collider := CollisionShape${d}.new()
    collider.shape = ${d === '3D' ? 'SphereShape3D' : 'CircleShape2D'}.new()
    collider.shape.radius = 1.0
    body.add_child(collider)
    body.position = at * Vector${d[0]}.RIGHT
    return body
  func _ready():
    add_bridge()
    ball.gravity_scale = 0.0
    agent = add_agent("ann", add_collider(ball, 0))
    agent.add_action("push", "", [], push)
    var crate = add_collider(RigidBody${d}.new(), 4)
    crate.gravity_scale = 0.0
    crate.add_child(ArenaPerceivable.new())
    crate.name = "crate"
    add_child(crate)
    var zone = add_collider(Area${d}.new(), 3)
    zone.body_entered.connect(func(body): if body == ball: agent.report("zone", "Entered."))
    add_child(zone)
    start_episode(1)
  func push(action):
    ball.apply_central_impulse(Vector${d[0]}(4, 0.3${d === '3D' ? ', 0.2' : ''}))
    for _tick in 15:
      await agent.ticked
    action.done()
`;

test.each(['3D', '2D'])('lockstep repeats exactly with %s physics, however slow the agent', async (d) => {
  const play = async (delayMs) => {
    const steps = createScriptedAgent('push', 'push', 'push', 'push', 'push');
    const agent = (turn) => sleep(delayMs).then(() => steps(turn));
    const { arena } = await playGame(buildPhysicsGame(d), { agent });
    return ['tick', 'sight', 'event', 'completion'].map((type) => arena.records(type));
  };
  const instant = await play(0);
  const [ticks, sights, events] = instant;
  expect(ticks.at(-1).position.x).toBeGreaterThan(2);
  expect(sights.at(-1).seen[0].position.x).toBeGreaterThan(4.5);
  expect(events).toHaveLength(1);
  expect(await play(130)).toEqual(instant);
});

const FRAME_COUNTER_GAME = `
  var agent: ArenaAgent
  var frames := 0
  var paused_frames := 0
  func _ready():
    add_bridge()
    agent = add_agent("ann")
    agent.add_action("emit_state", "", [], func(action): emit_value([frames, paused_frames]); action.done())
    get_tree().physics_frame.connect(func(): paused_frames += int(get_tree().paused))
    start_episode(1)
  func _physics_process(_delta):
    frames += 1
`;

test('lockstep neither runs frames nor pauses the tree during a decision', async () => {
  const agent = createScriptedAgent('emit_state', () => sleep(500).then(() => ({ tool: 'emit_state' })));
  const { values } = await playGame(FRAME_COUNTER_GAME, { agent });
  expect(values).toEqual([0, 1].map((frames) => [frames, values[0][1]]));
});

test('real time goes on during a decision, also in a game that began in lockstep', async () => {
  const game = `${FRAME_COUNTER_GAME}    agent.score = frames\n    if frames == 20: agent.end_episode(ArenaBridge.Cause.TIME)`;
  const agent = createScriptedAgent(() => new Promise(() => {}));
  const { arena } = await playGame(game, { agent, clock: 'realtime' });
  expect(arena.records('tick').length).toBeGreaterThan(19);
  expect(arena.records('end')).toMatchObject([{ cause: 'time', score: 20 }]);
  expect(agent.turns).toHaveLength(1);
  expect(agent.turns[0].signal.aborted).toBe(true);
});

test('a decision for an episode that has ended is dropped', async () => {
  // The first answer is already on its way when the game starts again; the second comes later still.
  const game = `
    var agent: ArenaAgent
    var frames := 0
    func _ready():
      add_bridge()
      agent = add_agent("ann")
      agent.add_action("late", "", [], func(_action): emit_value("late"))
    func _physics_process(_delta):
      frames += int(agent.is_playing())
      if frames == 1:
        OS.delay_msec(200)
      if frames in [1, 30]:
        start_episode(0)
  `;
  const agent = async (turn) => {
    if (turn.episode === 2) await once(turn.signal, 'abort');
    return { tool: turn.episode < 3 ? 'late' : 'finish' };
  };
  const { arena, values } = await playGame(game, { agent, clock: 'realtime', episodes: 3 });
  expect(values).toEqual([]);
  expect(arena.records('decision', { episode: 2 })).toEqual([]);
  expect(arena.records('decision', { episode: 3 })).toMatchObject([{ action: { tool: 'finish' } }]);
});

test("the game's own pause is left for the game to end", async () => {
  const game = `
    func _ready():
      add_bridge()
      add_agent("ann")
      start_episode(1)
      get_tree().paused = true
      await bridge.connected
      for _frame in 10:
        await get_tree().physics_frame
      emit_value(get_tree().paused)
      get_tree().paused = false
  `;
  const { arena, values } = await playGame(game, { agent: createScriptedAgent() });
  expect(values).toEqual([true]);
  expect(arena.records('tick')).toHaveLength(2);
});

test('a pause through the bridge stops the ticks and the game', async () => {
  const game = `
    var frames := 0
    func _ready():
      add_bridge()
      add_agent("ann").add_action("emit_state", "", [], func(action): emit_value([frames, bridge.paused]); action.done())
      await bridge.episode_requested
      await get_tree().physics_frame
      bridge.paused = true
      frames = 0
      var until := Time.get_ticks_msec() + 1000
      while Time.get_ticks_msec() < until:
        await get_tree().physics_frame
      bridge.paused = false
    func _physics_process(_delta):
      frames += 1
  `;
  const { values } = await playGame(game, {
    agent: createScriptedAgent(() => sleep(300, { tool: 'emit_state' })),
  });
  expect(values).toEqual([[0, false]]);
});

test.each([
  ['`paused`', 'bridge.paused = true', 'bridge.paused = false'],
  [
    'a close request that the game ignores',
    'get_tree().auto_accept_quit = false; get_tree().root.close_requested.emit()',
    'pass',
  ],
])('after %s in a wait, frames pass but the game and the decision wait', async (_, interrupt, resume) => {
  // A headless game has no input, so the first heartbeat stands in for an input handler.
  const game = `${FRAME_COUNTER_GAME}
  func _enter_tree():
    await get_tree().process_frame
    bridge._connection.message_received.connect(interrupt, CONNECT_ONE_SHOT)
  func interrupt(_heartbeat):
    ${interrupt}
    for _frame in 10:
      await get_tree().physics_frame
    ${resume}
  `;
  const agent = createScriptedAgent(() => sleep(1500, { tool: 'emit_state' }), 'emit_state');
  const { values } = await playGame(game, { agent });
  expect(values.map(([frames]) => frames)).toEqual([0, 1]);
  expect(values[0][1]).toBeGreaterThan(5);
});

test('real time goes on, in order, while the game keeps every worker thread busy', async () => {
  const game = `
    var gate := Semaphore.new()
    var tasks := []
    func _ready():
      add_bridge()
      add_agent("ann")
      for _thread in 4 * OS.get_processor_count():
        tasks.append(WorkerThreadPool.add_task(gate.wait, true))
      bridge.disconnected.connect(release)
    func release(_reason):
      gate.post(tasks.size())
      for task in tasks:
        WorkerThreadPool.wait_for_task_completion(task)
  `;
  const { arena } = await playGame(game, {
    agent: createScriptedAgent('wait', 'wait', 'wait'),
    clock: 'realtime',
  });
  const ticks = arena.records('tick').map(({ tick }) => tick);
  expect(ticks).toEqual([...ticks.keys()]);
  expect(arena.records('completion').map(({ status }) => status)).toEqual(Array(4).fill('done'));
});

test('a game may change its clock in any frame, and each call keeps its parameters', async () => {
  const game = `
    func _ready():
      seed(1)
      add_bridge()
      add_agent("ann").add_action("echo", "", [ArenaParam.integer("n", "")], func(action): emit_value(action.params.n); action.done())
    func _physics_process(_delta):
      bridge.clock = [ArenaBridge.Clock.LOCKSTEP, ArenaBridge.Clock.REALTIME].pick_random()
      OS.delay_msec(2)
  `;
  const counts = [...Array(40).keys()];
  const { values } = await playGame(game, {
    agent: createScriptedAgent(...counts.map((n) => ({ tool: 'echo', params: { n } }))),
  });
  expect(values).toEqual(counts);
});
