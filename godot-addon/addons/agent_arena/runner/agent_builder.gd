extends RefCounted
## Builds the agent that arena.json describes, from the addon's public nodes.

const _Raycaster := preload("../internal/raycaster.gd")
const DEFAULT_VIEW_RADIUS_3D := 20.0
const DEFAULT_GRID_RADIUS_3D := 5
const DEFAULT_RAY_COUNT_3D := 8

var agent := ArenaAgent.new()
var screen := ArenaScreenReader.new()
## Null if it is turned off.
var terrain: ArenaTerrainSensor

var _config: Dictionary


func _init(config: Dictionary) -> void:
	_config = config
	var settings: Dictionary = config.get("agent", {})
	agent.agent_id = config.agent_id
	agent.reports_body = true
	agent.allows_screenshots = config.screenshots
	agent.interrupt_on_sighting = settings.get("interrupt_on_sighting", false)
	if config.get("inputs") != [] or config.mouse:
		var inputs := ArenaInputActions.new()
		inputs.inputs = config.get("inputs", ["mouse:left"] if "inputs" in config else [])
		inputs.uses_mouse = config.mouse
		inputs.uses_strengths = config.analog
		agent.add_child(inputs)
	if config.move_to:
		var move := ArenaMoveAction.new()
		move.direction_inputs = config.move_to if config.move_to is Array else []
		agent.add_child(move)
	screen.settle_seconds = config.settle_seconds
	screen.excluded_buttons = config.excluded_buttons
	agent.add_child(screen)
	if "terrain" in config and settings:
		terrain = ArenaTerrainSensor.new()
		terrain.cell_size = config.terrain.get("cell_size", 0.0)
		terrain.layers = _to_mask(config.terrain.get("layers", []))
		agent.add_child(terrain)


## Some defaults depend on whether the body is 2D or 3D.
func set_body(body: Node) -> void:
	agent.set_body(body)
	if not body:
		return
	var settings: Dictionary = _config.agent
	var is_3d := body is Node3D
	var view_size := body.get_viewport().get_visible_rect().size
	var default_radius := DEFAULT_VIEW_RADIUS_3D if is_3d else maxf(view_size.x, view_size.y)
	agent.view_radius = settings.get("view_radius", default_radius)
	if settings.walls_block_view:
		var layers := terrain.layers if terrain else 0
		agent.view_blocking_layers = layers if layers else _Raycaster.get_blocking_layers(body)
	if terrain:
		var grid_radius := DEFAULT_GRID_RADIUS_3D if is_3d else terrain.grid_radius
		terrain.grid_radius = _config.terrain.get("grid_radius", grid_radius)
		terrain.ray_count = _config.terrain.get("rays", DEFAULT_RAY_COUNT_3D if is_3d else 0)


static func _to_mask(layer_numbers: Array) -> int:
	var mask := 0
	for number: int in layer_numbers:
		mask |= 1 << (number - 1)
	return mask
