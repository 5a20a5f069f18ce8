import { describe, expect, test } from 'vitest';
import { readEpisodeLog } from '../../memory/log/files.ts';
import { createScriptedAgent } from '../support/arena.ts';
import { playGame } from '../support/godot-game.ts';
import { createTempDir } from '../support/temp.ts';

const formatVisible = ({ observation }) =>
  observation.visible
    .map(({ name, type, position }) => `${name}:${type}@${position.x},${position.z}`)
    .join(' ');

describe.each([
  ['3D', 'Vector3(x, 0, z)'],
  ['2D', 'Vector2(x, z)'],
])('in %s', (d, point) => {
  const setup = `
    var agent: ArenaAgent
    func to_point(x, z):
      return ${point}
    func _ready():
      add_bridge()
      agent = add_agent("ann", Node${d}.new())
      build()`;

  test.each(['lockstep', 'realtime'])('the view follows each change to an object (%s)', async (clock) => {
    const changes = [
      ['body.position = to_point(4, 2)', 'coin:coin@4,2'],
      ['body.position = to_point(40, 0)', ''],
      ['agent.get_parent().position = to_point(35, 0)', 'coin:coin@40,0'],
      ['body.hide()', ''],
      ['body.position = to_point(41, 1)', ''],
      ['body.show()', 'coin:coin@41,1'],
      ['coin.type = "gem"', 'coin:gem@41,1'],
      ['coin.concealed = true', ''],
      ['agent.sees_concealed = true', 'coin:gem@41,1'],
      ['agent.view_radius = 2', ''],
      ['agent.view_radius = 90', 'coin:gem@41,1'],
      ['remove_child(body)', ''],
      ['add_child(body)', 'coin:gem@41,1'],
      ['body.reparent(carrier)', 'coin:gem@41,1'],
      ['carrier.position = to_point(1, 1)', 'coin:gem@42,2'],
      ['carrier.hide()', ''],
      ['carrier.show()', 'coin:gem@42,2'],
      ['add_child(body.duplicate())', 'coin_2:gem@41,1 coin:gem@42,2'],
      ['body.queue_free()', 'coin_2:gem@41,1'],
      ['get_node("coin").free()', ''],
    ];
    const game = `${setup}
    var coin: ArenaPerceivable
    var body: Node
    var carrier := Node${d}.new()
    func build():
      add_child(carrier)
      coin = add_object("coin", to_point(3, 0))
      body = coin.get_parent()
      agent.add_action("change", "", [ArenaParam.integer("step", "")], change)
    func change(action):
      match action.params.step:
        ${changes.map(([code], step) => `${step}: ${code}`).join('\n        ')}
      action.done()`;
    const agent = createScriptedAgent(...changes.map((_, step) => ({ tool: 'change', params: { step } })));
    await playGame(game, { agent, clock });
    expect(agent.turns.map(formatVisible)).toEqual(['coin:coin@3,0', ...changes.map(([, view]) => view)]);
  });

  test('only objects in the same world are seen', async () => {
    const game = `${setup}
    func build():
      var preview := SubViewport.new()
      preview.own_world_3d = true
      var split_screen := SubViewport.new()
      split_screen.world_2d = get_viewport().world_2d
      var follower := CanvasLayer.new()
      follower.follow_viewport_enabled = true
      var parents := {"preview": preview, "split_screen": split_screen, "follower": follower}
      for key in parents:
        add_child(parents[key])
        add_object(key, to_point(1, 0)).get_parent().reparent(parents[key])
      var hud := CanvasLayer.new()
      add_child(hud)
      add_object("icon", Vector2.ONE).get_parent().reparent(hud)
      add_object("other_dimension", ${d === '3D' ? 'Vector2' : 'Vector3'}.ONE)`;
    const agent = createScriptedAgent();
    await playGame(game, { agent });
    expect(agent.turns[0].observation.visible.map(({ name }) => name).sort()).toEqual([
      'follower',
      'split_screen',
    ]);
  });

  test('the first tick shows an object where the reset put it', async () => {
    const game = `${setup}
    func build():
      add_object("coin", to_point(0, 0))
    func start_episode(episode):
      get_node("coin").position = to_point(episode, 0)
      super(episode)`;
    const agent = createScriptedAgent();
    await playGame(game, { agent, episodes: 2 });
    expect(agent.turns.map(formatVisible)).toEqual(['coin:coin@1,0', 'coin:coin@2,0']);
  });

  test('the grid finds exactly what is in range along a random walk', async () => {
    const game = `${setup}
    var random := RandomNumberGenerator.new()
    var bodies := []
    func build():
      random.seed = 7
      for index in 300:
        bodies.append(add_object("o%d" % index, get_random_point(40)).get_parent())
      agent.add_action("walk", "", [], walk)
    func get_random_point(reach):
      return to_point(random.randf_range(-reach, reach), random.randf_range(-reach, reach))
    func walk(action):
      var me = agent.get_parent()
      me.position += get_random_point([0.05, 0.5, 4.0][random.randi() % 3])
      if random.randf() < 0.1: bodies[random.randi() % 300].position = me.position + get_random_point(12)
      if random.randf() < 0.05: agent.view_radius = random.randf_range(0, 25)
      var near = bodies.filter(func(body): return body.position.distance_to(me.position) <= agent.view_radius)
      emit_value(near.map(func(body): return body.name))
      action.done()`;
    const agent = createScriptedAgent(...Array(300).fill('walk'));
    const { values } = await playGame(game, { agent });
    const seen = agent.turns.slice(1).map(({ observation }) => observation.visible.map(({ name }) => name));
    expect(seen.map((names) => new Set(names))).toEqual(values.map((names) => new Set(names)));
    expect(seen.flat().length).toBeGreaterThan(1000);
  });

  test('each of 40 agents follows objects that move, stop, hide and are freed', async () => {
    const game = `${setup}
    var random := RandomNumberGenerator.new()
    var speeds := {}
    var agents := []
    func build():
      random.seed = 3
      agent.add_action("mutate", "", [], mutate)
      for index in 39:
        agents.append(add_agent("a%d" % index, Node${d}.new()))
        agents[index].get_parent().position = get_random_point(30)
      agents.push_front(agent)
      for index in 40:
        speeds[add_object("o%d" % index, get_random_point(30)).get_parent()] = get_random_point(0.3)
    func get_random_point(reach):
      return to_point(random.randf_range(-reach, reach), random.randf_range(-reach, reach))
    func mutate(action):
      var chosen = speeds.keys()[random.randi() % speeds.size()]
      match random.randi() % 30:
        0: chosen.visible = not chosen.visible
        1: speeds.erase(chosen); chosen.free()
        2, 3, 4: speeds[chosen] = to_point(0, 0)
        5, 6, 7, 8, 9, 10: speeds[chosen] = get_random_point(0.3)
      for body in speeds:
        if speeds[body]: body.position += speeds[body]
      emit_value(agents.map(get_visible))
      action.done()
    func get_visible(one):
      var near := []
      for body in speeds:
        if body.visible and body.position.distance_to(one.get_parent().position) <= one.view_radius:
          near.append("%s@%d" % [body.name, floori(body.position.x * 64)])
      return near`;
    const ticks = 200;
    const seen = Array.from({ length: ticks + 1 }, () => []);
    const agent = ({ agentId, observation: { tick, visible } }) => {
      seen[tick].push(new Set(visible.map(({ name, position }) => `${name}@${Math.floor(position.x * 64)}`)));
      return { tool: tick === ticks ? 'finish' : agentId === 'ann' ? 'mutate' : 'wait' };
    };
    const { values } = await playGame(game, { agent });
    expect(seen.slice(1)).toEqual(values.map((views) => views.map((view) => new Set(view))));
    expect(values.flat(2).length).toBeGreaterThan(5000);
  });
});

test('the view is a sphere, also while the agent or an object moves only vertically', async () => {
  const game = `
    var agent: ArenaAgent
    func _ready():
      add_bridge()
      agent = add_agent("ann")
      agent.add_action("rise", "", [], rise)
      add_object("overhead", Vector3(0, 14.5, 0))
      add_object("diagonal", Vector3(8, -5.5, 0))
      add_object("falling", Vector3(0, 25, 0))
      var trap := add_object("trap", Vector3(0, 4.5, 0))
      trap.concealed = true
      trap.radius = 1
    func rise(action):
      agent.get_parent().position.y += 1
      get_node("falling").position.y -= 2
      action.done()
  `;
  const agent = createScriptedAgent(...Array(6).fill('rise'));
  await playGame(game, { agent });
  const views = agent.turns.map(({ observation }) =>
    observation.visible
      .map(({ name }) => name)
      .sort()
      .join(),
  );
  expect(views).toEqual(['diagonal', '', '', '', 'trap', 'falling,overhead,trap', 'falling,overhead']);
});

test('an agent that edits its observation changes neither its log nor its next one', async () => {
  const game = `
    func _ready():
      add_bridge()
      add_agent("ann").inventory = {"nut": 1}
      add_object("coin", Vector3(3, 0, 0))
  `;
  const agent = createScriptedAgent('wait', 'wait', ({ observation: { position, visible, inventory } }) => {
    position.x = visible[0].position.x = inventory.nut = 9;
    return { tool: 'wait' };
  });
  const { arena } = await playGame(game, { agent, memory: createTempDir() });
  const log = await readEpisodeLog(arena.episodes[0].logPath);
  expect(log.filter(({ position }) => position?.x)).toEqual([]);
  expect(formatVisible(agent.turns.at(-1))).toBe('coin:coin@3,0');
  expect(agent.turns.at(-1).observation.inventory).toEqual({ nut: 1 });
});

test.each(['free', 'queue_free'])(
  'a scene rebuilt after %s has only its new objects, under the same names',
  async (free) => {
    const game = `
    var level := Node.new()
    func _ready():
      add_bridge()
      add_agent("ann")
    func start_episode(episode):
      level.${free}()
      level = Node.new()
      add_child(level)
      for x in 3:
        var container := Node3D.new()
        level.add_child(container)
        add_object("coin", Vector3(x, 0, 0)).get_parent().reparent(container)
      super(episode)
  `;
    const agent = createScriptedAgent();
    await playGame(game, { agent, episodes: 2 });
    expect(agent.turns.map(formatVisible)).toEqual(
      Array(2).fill('coin:coin@0,0 coin_2:coin@1,0 coin_3:coin@2,0'),
    );
  },
);

test('a change to its state is sent once, whether it is assigned or made in place', async () => {
  const game = `
    func _ready():
      add_bridge()
      var agent := add_agent("ann")
      var changes := [
        func(): agent.inventory = {"nut": 1},
        func(): agent.inventory.nut += 1,
        func(): agent.inventory = {"nut": 2},
        func(): agent.fields = {"bag": []},
        func(): agent.fields.bag.append("key"),
        func(): agent.max_health = 50,
      ]
      agent.add_action("change", "", [], func(action): changes.pop_front().call(); action.done())
  `;
  const { arena } = await playGame(game, { agent: createScriptedAgent(...Array(6).fill('change')) });
  expect(arena.records('state').map((it) => [it.inventory, it.fields, it.max_health])).toEqual([
    [{}, {}, 100],
    [{ nut: 1 }, {}, 100],
    [{ nut: 2 }, {}, 100],
    [{ nut: 2 }, { bag: [] }, 100],
    [{ nut: 2 }, { bag: ['key'] }, 100],
    [{ nut: 2 }, { bag: ['key'] }, 50],
  ]);
});

test('each change of health or score is sent in its tick, however it is made', async () => {
  const game = `
    func _ready():
      add_bridge()
      var agent := add_agent("ann")
      var changes := [
        func(): agent.health -= 5,
        func(): agent.set("score", 3),
        func(): agent.health = agent.health,
        func(): create_tween().tween_property(agent, "health", 1, 0),
      ]
      agent.add_action("change", "", [], func(action): changes.pop_front().call(); action.done())
  `;
  const { arena } = await playGame(game, { agent: createScriptedAgent(...Array(4).fill('change'), 'wait') });
  const vitals = arena.records('tick').map(({ health, score }) => `${health}/${score}`);
  expect(vitals.slice(0, 4)).toEqual(['100/0', '95/0', '95/3', '95/3']);
  expect(vitals.at(-1)).toBe('1/3');
});

test('an object that is removed and then changes does not hide the objects that reuse its index', async () => {
  const game = `
    var coin: ArenaPerceivable
    func _ready():
      add_bridge()
      coin = add_object("coin", Vector3.RIGHT)
      add_agent("ann").add_action("swap", "", [], swap)
    func swap(action):
      var body: Node3D = coin.get_parent()
      var agent: ArenaAgent = get_tree().get_first_node_in_group(ArenaAgent.GROUP)
      coin.free()
      agent.end_episode(ArenaBridge.Cause.TIME)
      add_object("gem", Vector3.LEFT)
      body.hide()
      agent.start_episode()
      await agent.ticked
      add_object("key", Vector3.BACK)
      action.done()
  `;
  const later = createScriptedAgent('wait', 'wait');
  await playGame(game, {
    agent: (turn) => (turn.episode === 1 ? { tool: 'swap' } : later(turn)),
    episodes: 2,
  });
  expect(
    later.turns
      .at(-1)
      .observation.visible.map(({ name }) => name)
      .sort(),
  ).toEqual(['gem', 'key']);
});
