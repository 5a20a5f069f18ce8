extends Node3D
## The body that an agent controls: its actions and its hazard damage.

signal collected(item: Entity)
signal crafted(recipe: Dictionary)
signal damaged(amount: float)

const Entity := preload("entity.gd")
const ExplorationTracker := preload("exploration_tracker.gd")
const World := preload("world.gd")
const TICK_SECONDS := 0.05
const PICKUP_RANGE := 1.0
const PICKUP_TICKS := 8
const CRAFT_RANGE := 2.5
const IDLE_TICKS := 10

var agent := ArenaAgent.new()
var start_position := Vector2.ZERO
var damage_taken := 0.0
var waypoints: Array[Vector2] = []

var _scenario: Dictionary
var _world: World
var _exploration: ExplorationTracker
var _speed := 0.0
var _current_hazard: Entity
## An action follows `waypoints`, waits `_work_ticks`, then calls `_on_work_done`.
var _call: ArenaCall
var _work_ticks := 0
var _on_work_done: Callable


func _init(agent_id: String, scenario: Dictionary) -> void:
	_scenario = scenario
	agent.agent_id = agent_id
	# Every action here ends by itself, and a scenario may set any crafting time.
	agent.stall_timeout_ticks = 0
	add_child(agent)
	agent.add_action(
		"move_to",
		"Walk to a point in a straight line. It steps round obstacles, but not round hazards.",
		[ArenaParam.position("target_position", "Where to go.")],
		_move_to
	)
	if scenario.resources:
		agent.add_action(
			"collect",
			"Walk to a resource that is in view and pick it up.",
			[ArenaParam.text("target_name", "The name of the resource, as listed in view.")],
			_collect
		)
	if scenario.recipes:
		var items: Array = scenario.recipes.map(
			func(entry: Dictionary) -> String: return entry.item
		)
		agent.add_action(
			"craft_item",
			"Craft an item from the inventory, within %s of the right station." % CRAFT_RANGE,
			[ArenaParam.text("recipe", "The item to make.", items)],
			_craft_item
		)
	agent.add_action(
		"explore",
		"Walk to the nearest ground not yet seen in this episode, clear of hazards in view.",
		[
			(
				ArenaParam
				. text("direction", "Which way to go.", ExplorationTracker.DIRECTIONS.keys())
				. optional()
			)
		],
		_explore
	)
	agent.add_action("idle", "Stand still for %d ticks." % IDLE_TICKS, [], _idle)


func reset(world: World) -> void:
	_world = world
	_exploration = ExplorationTracker.new(world)
	_speed = _scenario.agent.speed
	_current_hazard = null
	_call = null
	waypoints = []
	position = Vector3(start_position.x, 0.0, start_position.y)
	damage_taken = 0.0
	agent.max_health = _scenario.agent.health
	agent.health = agent.max_health
	agent.view_radius = _scenario.agent.view_radius
	agent.sees_concealed = _scenario.agent.sees_hidden
	agent.inventory = {}
	agent.score = 0.0
	_exploration.record_position(get_ground_position())


func step() -> void:
	if _call and _call.is_running():
		if waypoints:
			_walk()
		elif _work_ticks > 0:
			_work_ticks -= 1
		if not waypoints and _work_ticks == 0:
			_on_work_done.call()
	_apply_hazard_damage()


func get_ground_position() -> Vector2:
	return Vector2(position.x, position.z)


## Empty unless a `craft_item` call is running.
func describe_crafting() -> String:
	if not _call or not _call.is_running() or _call.action != "craft_item":
		return ""
	return "Making %s: %d" % [_call.params.recipe, _work_ticks]


func _move_to(action: ArenaCall) -> void:
	var target: Vector3 = action.params.target_position
	var point := Vector2(target.x, target.z)
	if _world.bounds.grow(0.01).has_point(point):
		# A move to the current position idles, or a model would be asked again in every tick.
		_start_action(
			action,
			point,
			IDLE_TICKS if point.is_equal_approx(get_ground_position()) else 0,
			action.done
		)
	else:
		var half_size := _world.bounds.end.x
		action.fail(
			"That is off the map. Keep x and z between %s and %s." % [-half_size, half_size]
		)


func _collect(action: ArenaCall) -> void:
	var item := agent.find_visible(action.params.target_name) as Entity
	if not item:
		action.fail("Nothing named '%s' is in view." % action.params.target_name)
	elif item.perceivable.kind != ArenaPerceivable.Kind.RESOURCE:
		action.fail("'%s' is not a resource." % action.params.target_name)
	else:
		var walk_distance := maxf(
			get_ground_position().distance_to(item.get_ground_position()) - PICKUP_RANGE, 0.0
		)
		_start_action(
			action,
			get_ground_position().move_toward(item.get_ground_position(), walk_distance),
			PICKUP_TICKS,
			_pick_up.bind(item)
		)


func _craft_item(action: ArenaCall) -> void:
	var recipes: Array = _scenario.recipes
	var is_requested := func(entry: Dictionary) -> bool: return entry.item == action.params.recipe
	var recipe: Dictionary = recipes[recipes.find_custom(is_requested)]
	if not _is_near_station(recipe.station):
		action.fail("It needs a %s within reach." % recipe.station, {"station": recipe.station})
		return
	# One hint per attempt, so that discovering an unknown recipe takes several attempts.
	for item: String in recipe.inputs:
		var count := int(recipe.inputs[item])
		if agent.inventory.get(item, 0) < count:
			var hint := {"station": recipe.station, "inputs": {item: count}}
			action.fail("It needs %d %s." % [count, item], hint)
			return
	_start_action(action, get_ground_position(), int(recipe.ticks), _complete_recipe.bind(recipe))


func _explore(action: ArenaCall) -> void:
	var target := _exploration.find_next_target(
		get_ground_position(), action.params.get("direction", ""), agent
	)
	if target.is_finite():
		_start_action(action, target, 0, action.done)
	else:
		action.fail("No unseen ground can be reached that way. Try another direction, or move_to.")


func _idle(action: ArenaCall) -> void:
	_start_action(action, get_ground_position(), IDLE_TICKS, action.done)


func _start_action(
	action: ArenaCall, target: Vector2, work_ticks: int, on_work_done: Callable
) -> void:
	_call = action
	_work_ticks = work_ticks
	_on_work_done = on_work_done
	waypoints = []
	if not target.is_equal_approx(get_ground_position()):
		waypoints = _world.plan_route(get_ground_position(), target)


func _walk() -> void:
	var ground_position := get_ground_position()
	var remaining_distance := _speed * TICK_SECONDS
	while waypoints and ground_position.distance_to(waypoints[0]) <= remaining_distance:
		remaining_distance -= ground_position.distance_to(waypoints[0])
		ground_position = waypoints.pop_front()
	if waypoints:
		ground_position = ground_position.move_toward(waypoints[0], remaining_distance)
	position = Vector3(ground_position.x, 0.0, ground_position.y)
	_exploration.record_position(ground_position)


func _pick_up(item: Entity) -> void:
	_add_to_inventory(item.perceivable.type, 1)
	collected.emit(item)
	_world.remove_child(item)
	item.queue_free()
	_call.done()


func _complete_recipe(recipe: Dictionary) -> void:
	for item: String in recipe.inputs:
		_add_to_inventory(item, -int(recipe.inputs[item]))
	_add_to_inventory(recipe.item, 1)
	agent.view_radius = recipe.effect.get("view_radius", agent.view_radius)
	agent.sees_concealed = recipe.effect.get("reveals_hidden", agent.sees_concealed)
	_speed = recipe.effect.get("speed", _speed)
	crafted.emit(recipe)
	_call.done()


func _add_to_inventory(item: String, count: int) -> void:
	agent.inventory[item] = agent.inventory.get(item, 0) + count
	if agent.inventory[item] == 0:
		agent.inventory.erase(item)


func _is_near_station(station_type: String) -> bool:
	for station in _world.stations:
		if (
			station.spec.type == station_type
			and get_ground_position().distance_to(station.get_ground_position()) <= CRAFT_RANGE
		):
			return true
	return false


func _apply_hazard_damage() -> void:
	var hazard := _world.find_hazard_at(get_ground_position())
	var is_entering := hazard != _current_hazard
	_current_hazard = hazard
	if not hazard:
		return
	var damage: float = hazard.spec.damage_per_second * TICK_SECONDS
	damage = minf(damage + (hazard.spec.damage if is_entering else 0.0), agent.health)
	if damage > 0.0:
		agent.health -= damage
		damage_taken += damage
		agent.report_damage(damage, hazard.spec.type, is_entering)
		damaged.emit(damage)
