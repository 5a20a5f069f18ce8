@tool
class_name ArenaMoveAction
extends "internal/agent_component.gd"
## Gives its parent [ArenaAgent] a ready-made [code]move_to[/code], for a body that walks.
##
## The path comes from a [NavigationAgent2D] or [NavigationAgent3D] under the body, or else from the
## grid of a sibling [ArenaTerrainSensor], or else it is straight. The body is moved by
## [member direction_inputs], or else at [member speed], or else by the game's own code, which must
## follow the navigation agent's target.

const _CollisionBounds := preload("internal/collision_bounds.gd")
const _Coordinates := preload("internal/coordinates.gd")
const _PathFinder := preload("internal/path_finder.gd")
## The arrival distance, as a fraction of a cell or of the body's width.
const TOLERANCE := 0.2
const DEFAULT_WIDTH_2D := 32.0
const DEFAULT_WIDTH_3D := 1.0
## A body that has not moved for this long gets a new press, in case each press is one step.
const REPEAT_SECONDS := 0.25
## The sine of half the angle between two of the eight directions.
const MIN_AXIS_FRACTION := 0.38

## The inputs for left, right, up and down, which a sibling [ArenaInputActions] must have. In 3D,
## up is forward, and the directions are the camera's.
@export var direction_inputs := PackedStringArray()
## In units per second, with no [member direction_inputs].
@export_range(0.0, 1000.0, 0.1, "or_greater") var speed := 0.0
## The call fails after this long with no progress.
@export_range(0.1, 10.0, 0.1, "suffix:s") var stuck_seconds := 1.0

var _call: ArenaCall
var _body: Node
var _navigator: Node
## From the body's origin to its center. All positions below are of the center, on the ground.
var _offset: Vector2
## Last first.
var _waypoints: Array[Vector2] = []
var _position: Vector2
var _width := 0.0
var _tolerance := 0.0
var _is_goal_blocked := false
var _is_path_short := false
var _min_distance := INF
var _stuck_ticks := 0


func _attach() -> void:
	_agent._add_action(
		"move_to",
		"Walk to a position, around walls. It walks into what stands there, and fails if stuck.",
		[ArenaParam.position("target_position", "Where to go.")],
		_start,
		{"role": "move_to"}
	)


func _sense(_changes: Dictionary, _numbers: PackedFloat64Array) -> void:
	_agent._set_built_in_enabled("move_to", _agent.get_body() != null)


func _start(action: ArenaCall) -> void:
	_call = action
	_body = _agent.get_body()
	if not _body:
		action.fail("The agent has no body now.")
		return
	var navigators := _body.find_children("*", "NavigationAgent2D", true, false)
	navigators += _body.find_children("*", "NavigationAgent3D", true, false)
	_navigator = navigators[0] if navigators else null
	if not (direction_inputs or speed or _navigator):
		action.fail("The game's move_to has no direction inputs, speed or navigation agent.")
		return
	var target: Variant = action.params.target_position
	_plan_path(_Coordinates.to_3d(target) if target is Vector2 else target)
	if _waypoints.is_empty():
		action.fail("There is no path to that position.")
		return
	if _navigator:
		_navigator.target_position = target
	_position = _get_position()
	_min_distance = INF
	_stuck_ticks = 0
	if not _agent.ticked.is_connected(_advance):
		_agent.ticked.connect(_advance)
	_advance()


func _plan_path(target: Vector3) -> void:
	var box := _CollisionBounds.new(_body).box
	_offset = Vector2.ZERO if _navigator else _Coordinates.to_ground(box.get_center())
	_width = maxf(box.size.x, box.size.z)
	if not _width:
		_width = DEFAULT_WIDTH_2D if _body is Node2D else DEFAULT_WIDTH_3D
	var terrain: ArenaTerrainSensor = _find_sibling(ArenaTerrainSensor)
	var grid := terrain._get_current_grid() if terrain and not _navigator else null
	var from := _Coordinates.get_position(_body) + _Coordinates.to_3d(_offset)
	var path := PackedVector3Array([target])
	_is_goal_blocked = false
	if _navigator:
		path = _PathFinder.find_on_map(_navigator, from, target)
	elif grid:
		_width = minf(grid.cell_size.x, grid.cell_size.y)
		path = _PathFinder.find_on_grid(grid, from, target)
		var last_cell := grid.get_cell(path[-2] if path.size() > 1 else from)
		_is_goal_blocked = not grid.can_step(last_cell, grid.get_cell(target))
	_is_path_short = (
		_navigator and path and _Coordinates.to_ground(path[-1] - target).length() > _width
	)
	_tolerance = _width * TOLERANCE
	_waypoints.clear()
	for point in path:
		_waypoints.push_front(_Coordinates.to_ground(point))


func _advance() -> void:
	if _call.is_running() and (not is_instance_valid(_body) or _agent.get_body() != _body):
		_call.fail("The body left the scene on the way.")
	if _call.is_running():
		var previous := _position
		_position = _get_position()
		var step_length := previous.distance_to(_position)
		_update_progress(step_length)
		if _call.is_running():
			_steer(step_length)
	if not _call.is_running():
		_agent.ticked.disconnect(_advance)
		_stop()


func _update_progress(step_length: float) -> void:
	# A fast body would otherwise pass a waypoint between two ticks.
	var tolerance := clampf(step_length * 0.6, _tolerance, _width * 0.45)
	var is_self_driven := not (direction_inputs or speed)
	if is_self_driven and _navigator.is_navigation_finished():
		_waypoints.clear()
	while _waypoints and _position.distance_to(_waypoints.back()) <= tolerance:
		_waypoints.pop_back()
		_min_distance = INF
	if _waypoints.is_empty():
		if _is_path_short:
			_call.fail("That position cannot be reached. This is the nearest point.")
		_call.done()
		return
	var distance := _position.distance_to(_waypoints.back())
	_stuck_ticks += 1
	if distance < _min_distance - _tolerance / 4.0 or (is_self_driven and step_length > 0.0):
		_min_distance = distance
		_stuck_ticks = 0
	elif _stuck_ticks < _to_ticks(stuck_seconds):
		return
	elif _is_goal_blocked and _waypoints.size() == 1:
		_call.done({"is_target_blocked": true})
	else:
		_call.fail("The body is stuck: it made no progress for %s s." % stuck_seconds)


func _steer(step_length: float) -> void:
	var offset: Vector2 = _waypoints.back() - _position
	if direction_inputs:
		var has_jumped := step_length > _width / 2.0
		var is_repeat_due := _stuck_ticks and _stuck_ticks % _to_ticks(REPEAT_SECONDS) == 0
		_hold_direction(Vector2.ZERO if has_jumped or is_repeat_due else offset.normalized())
	elif speed:
		var rate := Engine.physics_ticks_per_second
		_move_body(offset.limit_length(speed / rate) * rate)


func _hold_direction(direction: Vector2) -> void:
	var camera := _body.get_viewport().get_camera_3d() if _body is Node3D else null
	if camera:
		direction = direction.rotated(-_Coordinates.to_ground(camera.global_basis.x).angle())
	var strengths := {}
	# Against a corner, even a small offset from the path must be corrected.
	var min_fraction := 0.001 if _stuck_ticks > 1 and _is_touching_wall() else MIN_AXIS_FRACTION
	for axis in 2:
		if absf(direction[axis]) > min_fraction:
			strengths[direction_inputs[2 * axis + int(direction[axis] > 0.0)]] = 1.0
	(_find_sibling(ArenaInputActions) as ArenaInputActions).hold_inputs(strengths)


func _is_touching_wall() -> bool:
	if _body is CharacterBody2D:
		return _body.get_slide_collision_count() > 0
	return _body is CharacterBody3D and _body.is_on_wall()


func _move_body(velocity: Vector2) -> void:
	if _body is CharacterBody2D:
		_body.velocity = velocity
		_body.move_and_slide()
	elif _body is CharacterBody3D:
		_body.velocity = Vector3(velocity.x, _body.velocity.y, velocity.y)
		_body.move_and_slide()
	elif _body is Node2D:
		_body.global_position += velocity / Engine.physics_ticks_per_second
	else:
		_body.global_position += _Coordinates.to_3d(velocity) / Engine.physics_ticks_per_second


## ArenaInputActions releases its inputs by itself.
func _stop() -> void:
	if direction_inputs or not is_instance_valid(_body) or not _body.is_inside_tree():
		return
	if speed and _body is CharacterBody2D:
		_body.velocity = Vector2.ZERO
	elif speed and _body is CharacterBody3D:
		_body.velocity *= Vector3.UP
	elif not speed:
		_navigator.target_position = _body.global_position


func _get_position() -> Vector2:
	return _Coordinates.to_ground(_Coordinates.get_position(_body)) + _offset
