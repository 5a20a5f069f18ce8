extends Node3D
## The base class of the arena's rule sets: the map, the tick counter and the episodes.

signal episode_started
signal episode_ended(cause: ArenaBridge.Cause, detail: String)

const Forager := preload("forager.gd")
const Layout := preload("layout.gd")
const World := preload("world.gd")

var scenario: Dictionary
var foragers: Array[Forager] = []
var world: World
var episode := 0
var tick := 0

var _bridge: ArenaBridge
var _config: Dictionary


func _init(bridge: ArenaBridge, config: Dictionary) -> void:
	_bridge = bridge
	_config = config
	scenario = config.scenario
	bridge.episode_requested.connect(_start_episode)


func _physics_process(_delta: float) -> void:
	if not foragers[0].agent.is_playing():
		return
	tick += 1
	for forager in foragers:
		forager.step()
	_apply_rules()


## Called in each tick, after every forager has moved.
func _apply_rules() -> void:
	pass


## Resets the rules for a new world, and returns the goal text.
func _start_rules() -> String:
	return ""


func _add_forager(forager: Forager) -> void:
	foragers.append(forager)
	add_child(forager)


func _start_episode(episode_number: int) -> void:
	episode = episode_number
	tick = 0
	if world:
		remove_child(world)
		world.queue_free()
	var start_positions: Array[Vector2] = []
	for forager in foragers:
		start_positions.append(forager.start_position)
	var layout := Layout.new(scenario, int(_config.seed), episode, start_positions)
	world = World.new(scenario.map.size, layout.entities)
	add_child(world)
	if layout.unplaced_types:
		var types := ", ".join(layout.unplaced_types)
		printerr("The map has no room for all of: %s. Raise map.size or lower the counts." % types)
		get_tree().quit(1)
		return
	for forager in foragers:
		forager.reset(world)
	var map: String = _config.map
	if scenario.map.new_each_episode:
		map += "-%d" % episode
	var details := {
		"needs": scenario.objective,
		"max_ticks": int(scenario.max_ticks),
		"bounds": world.bounds,
		"recipes": scenario.recipes.map(_get_public_recipe),
	}
	_bridge.start_episode(scenario.name, map, _start_rules(), details)
	episode_started.emit()


func _get_public_recipe(recipe: Dictionary) -> Dictionary:
	var public_recipe := {"item": recipe.item}
	if recipe.description:
		public_recipe.description = recipe.description
	if recipe.known:
		public_recipe.merge({"inputs": recipe.inputs, "station": recipe.station})
	return public_recipe


static func _round_score(points: float) -> float:
	return roundf(clampf(points, 0.0, 100.0) * 10.0) / 10.0
