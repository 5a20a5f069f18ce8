// A small 3D game for skills and the planner, played in real Godot.
import { playGame } from './godot-game.ts';
import { createTempDir } from './temp.ts';

/**
 * An object is `[name, kind, x, z, options]`, and its type is its name less any digits. Its options are `y`,
 * `radius`, `concealed`, `solid`, `fixed` (it cannot be collected) and `motion` (a GDScript expression of `tick`
 * for its offset). Resources are collected, and hazards hurt, on touch. `onTouch` and `onInteract` are GDScript
 * statements with the object's `name`.
 */
export async function playField(agent, objects, options = {}) {
  const {
    episodes = 1,
    needs = {},
    recipes = [],
    maxTicks = 600,
    moveName = 'move_to',
    bodyHeight = 0,
  } = options;
  const { actions = '', onTouch = 'pass', onInteract, queryTools, memory = createTempDir() } = options;
  const specs = objects.map(([name, kind, x, z, rest]) => ({ name, kind, x, z, y: 0, radius: 0.5, ...rest }));
  const motions = specs
    .filter(({ motion }) => motion)
    .map(({ name, x, y, z, motion }) => `bodies["${name}"].position = Vector3(${x}, ${y}, ${z}) + ${motion}`);
  const script = `
  const SPECS = ${JSON.stringify(specs)}
  var agent
  var body := Node3D.new()
  var bodies := {}
  var touched := {}
  var tick := 0
  var episode := 0
  func _ready():
    add_bridge()
    agent = add_agent("ann", body)
    agent.view_radius = 10
    agent.add_action("${moveName}", "", [ArenaParam.position("${moveName === 'move_to' ? 'target_position' : 'goal'}", "")], walk)
    ${onInteract ? 'agent.add_action("interact", "", [ArenaParam.text("target_name", "")], interact)' : ''}
    ${actions}
    for spec in SPECS:
      var object = add_object(spec.name, Vector3(spec.x, spec.y, spec.z))
      object.type = spec.name.rstrip("0123456789")
      object.kind = ArenaPerceivable.Kind[spec.kind.to_upper()]
      object.radius = spec.radius
      object.concealed = spec.get("concealed", false)
      bodies[spec.name] = object.get_parent()
  func start_episode(number):
    episode = number
    tick = 0
    body.position = Vector3(0, ${bodyHeight}, 0)
    agent.inventory = {}
    agent.health = 100
    for name in bodies:
      bodies[name].show()
    var details = {"bounds": Rect2(-5, -25, 50, 50), "needs": ${JSON.stringify(needs)}, "recipes": ${JSON.stringify(recipes)}}
    bridge.start_episode("field", "one", "Win.", details)
  func walk(action):
    var target = action.params.values()[0]
    while action.is_running():
      var next = body.position.move_toward(target, 0.5)
      next.y = ${bodyHeight}
      var is_blocked = SPECS.any(func(it): return it.get("solid") and next.distance_to(bodies[it.name].position) < 3)
      if is_blocked:
        action.fail("Something is in the way.")
      else:
        body.position = next
      if body.position.distance_to(target) < 0.01:
        action.done()
      await agent.ticked
  func interact(action):
    var name = action.params.target_name
    if body.position.distance_to(bodies[name].position) > 4:
      return action.fail("Too far.")
    action.done()
    ${onInteract ?? ''}
  func win():
    bridge.end_episode(ArenaBridge.Cause.OBJECTIVE)
  func _physics_process(_delta):
    if not agent.is_playing():
      return
    tick += 1
    ${motions.join('\n    ')}
    for spec in SPECS:
      var offset = bodies[spec.name].position - body.position
      var is_touching = bodies[spec.name].visible and Vector2(offset.x, offset.z).length() < spec.radius and abs(offset.y) < 1.5
      if is_touching and not touched.get(spec.name):
        touch(spec, spec.name)
      touched[spec.name] = is_touching
    if tick >= ${maxTicks} and agent.is_playing():
      bridge.end_episode(ArenaBridge.Cause.TIME)
  func touch(spec, name):
    var type = name.rstrip("0123456789")
    if spec.kind == "hazard":
      agent.health -= 10
      agent.report_damage(10, type, true)
    elif spec.kind == "resource" and not spec.get("fixed"):
      bodies[name].hide()
      agent.inventory[type] = agent.inventory.get(type, 0) + 1
    ${onTouch}
  `;
  const { arena } = await playGame(script, { agent, memory, episodes, queryTools });
  return { records: arena.records, summaries: arena.episodes.map(({ summary }) => summary), memory };
}
