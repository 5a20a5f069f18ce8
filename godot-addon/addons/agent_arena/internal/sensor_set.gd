extends RefCounted
## Writes what one agent senses in one episode, apart from objects. Only changes are sent.

const _AgentComponent := preload("agent_component.gd")
const _CollisionBounds := preload("collision_bounds.gd")
const _Perspective := preload("perspective.gd")
const _TickBuffer := preload("tick_buffer.gd")
const POLL_INTERVAL_SECONDS := 0.1
## How far below a rigid body its floor may be, as a fraction of its radius.
const FLOOR_MARGIN := 0.1

var has_actions := true

var _agent: ArenaAgent
var _buffer: _TickBuffer
var _perspective: String
var _poll_interval := _AgentComponent._to_ticks(POLL_INTERVAL_SECONDS)
var _changes := {}
var _disabled_actions := PackedStringArray()
var _body: Node
var _body_state := {}
var _is_body_new := true
## Set if the body has a floor to report.
var _grounded_body: Node
var _floor_probe: Variant
var _is_on_floor := false


## `perspective` is the episode's, or empty if the body is to decide it.
func _init(agent: ArenaAgent, buffer: _TickBuffer, perspective: String) -> void:
	_perspective = perspective
	_agent = agent
	_buffer = buffer
	for component in agent._components:
		component._begin_episode()


static func is_needed(agent: ArenaAgent) -> bool:
	return (
		agent.reports_body
		or agent.get_body() != agent.get_parent()
		or not agent._components.is_empty()
		or not agent._disabled_actions.is_empty()
	)


func update_body() -> void:
	_is_body_new = true


func end_episode() -> void:
	for component in _agent._components:
		component._end_episode(_changes)


## Call before the agent's row. Returns true if a sensor requests a decision.
func update(tick: int, is_deciding: bool, can_request: bool) -> bool:
	if _is_body_new:
		_describe_body()
	if _grounded_body and _check_floor() != _is_on_floor:
		_is_on_floor = not _is_on_floor
		_set_body_field("on_floor", _is_on_floor)
	var is_requested := false
	if not is_deciding and tick % _poll_interval == 0:
		for component in _agent._components:
			is_requested = component._poll() or is_requested
	if is_deciding or (is_requested and can_request):
		_sense()
	if _agent._disabled_actions != _disabled_actions:
		_disabled_actions = _agent._disabled_actions.duplicate()
		_changes.unavailable_actions = _disabled_actions
		has_actions = _disabled_actions.size() < _agent._actions.size()
	if _changes:
		_changes.merge({"type": "sense", "slot": _agent._slot})
		_buffer.notes.append(_changes)
		_changes = {}
	return is_requested


func _sense() -> void:
	for component in _agent._components:
		component._sense(_changes, _buffer.agents)
	if not _body or not _agent.reports_body:
		return
	var angle: float = _body.global_rotation if _body is Node2D else _body.global_rotation.y
	_set_body_field("rotation_degrees", roundi(rad_to_deg(angle)))
	var camera := _body.get_viewport().get_camera_3d() if _body is Node3D else null
	if camera:
		# From its right vector, which stays horizontal when the camera looks straight down.
		var forward := Vector3.UP.cross(camera.global_basis.x).normalized()
		_set_body_field("camera_direction", forward.snappedf(0.001))


func _describe_body() -> void:
	_is_body_new = false
	_body = _agent.get_body()
	_grounded_body = null
	_body_state = {"present": _body != null}
	_changes.body = _body_state
	if not _body or not _agent.reports_body:
		return
	var bounds := _CollisionBounds.new(_body)
	_body_state.merge(bounds.describe())
	var is_side_view := (
		_body is Node2D
		and (_perspective == "side_view" if _perspective else _Perspective.is_side_view(_body))
	)
	if is_side_view:
		_body_state.perspective = "side_view"
	_floor_probe = null
	if _body is RigidBody3D:
		_floor_probe = Vector3.DOWN * bounds.radius * FLOOR_MARGIN
	elif _body is RigidBody2D and is_side_view:
		_floor_probe = Vector2.DOWN * bounds.radius * FLOOR_MARGIN
	elif _body is CharacterBody3D:
		if _body.motion_mode == CharacterBody3D.MOTION_MODE_FLOATING:
			return
	elif not (_body is CharacterBody2D and is_side_view):
		return
	_grounded_body = _body
	_is_on_floor = _check_floor()
	_body_state.on_floor = _is_on_floor


func _check_floor() -> bool:
	if not _floor_probe:
		return _grounded_body.is_on_floor()
	var is_3d := _grounded_body is Node3D
	var motion: Object = (
		PhysicsTestMotionParameters3D.new() as Object
		if is_3d
		else PhysicsTestMotionParameters2D.new()
	)
	motion.from = _grounded_body.global_transform
	motion.motion = _floor_probe
	# `test_move` ignores a separation ray, on which many rigid characters stand.
	motion.collide_separation_ray = true
	var server: Object = PhysicsServer3D if is_3d else PhysicsServer2D
	return server.body_test_motion(_grounded_body.get_rid(), motion)


func _set_body_field(key: String, value: Variant) -> void:
	if _body_state.get(key) != value:
		_body_state[key] = value
		_changes.body = _body_state
