extends RefCounted
## Tracks the objects that are visible to one agent in one episode.

const _Coordinates := preload("coordinates.gd")
const _Perception := preload("perception.gd")
const _Raycaster := preload("raycaster.gd")
const _TrackedObject := preload("tracked_object.gd")
const _TickBuffer := preload("tick_buffer.gd")

var visible: Array[_TrackedObject] = []
## Whether the last `update` found an object that justifies a new decision.
var has_new_sighting := false

var _seen_handles: Dictionary[int, bool] = {}
## Grid indexes, valid until the perception's `version` changes.
var _indexes_in_view := PackedInt32Array()
var _perception_version := -1
var _body: Node
var _world_id: int
var _raycaster: _Raycaster


func set_body(body: Node) -> void:
	_body = body
	_world_id = _Coordinates.get_world_id(body) if body else 0
	_raycaster = null
	_perception_version = -1


## Writes the list of visible objects to `tick` if it changed.
func update(agent: ArenaAgent, origin: Vector3, perception: _Perception, tick: _TickBuffer) -> void:
	has_new_sighting = false
	var indexes_in_view := PackedInt32Array()
	# The grid cannot index non-finite numbers; the bridge reports them as an error.
	if _body and origin.is_finite() and is_finite(agent.view_radius):
		indexes_in_view = perception.grid.query(origin, agent.view_radius, agent.sees_concealed)
		if agent.view_blocking_layers:
			indexes_in_view = _filter_occluded(indexes_in_view, agent, perception)
	if indexes_in_view == _indexes_in_view and perception.version == _perception_version:
		return
	_indexes_in_view = indexes_in_view
	_perception_version = perception.version
	var previously_visible := visible
	visible = []
	for index in indexes_in_view:
		var tracked := perception.grid.objects[index]
		if tracked.is_removed or tracked.body == _body or tracked.world_id != _world_id:
			continue
		visible.append(tracked)
		if not tracked.is_description_current:
			tick.notes.append(tracked.build_description())
		if not _seen_handles.has(tracked.handle):
			_seen_handles[tracked.handle] = true
			has_new_sighting = has_new_sighting or _is_new_sighting(tracked, previously_visible)
	if visible != previously_visible:
		tick.agents.append_array([_TickBuffer.VIEW, visible.size()])
		for tracked in visible:
			tick.agents.append(tracked.handle)


func _filter_occluded(
	indexes: PackedInt32Array, agent: ArenaAgent, perception: _Perception
) -> PackedInt32Array:
	if not _raycaster:
		_raycaster = _Raycaster.new(_body)
	_raycaster.set_layers(agent.view_blocking_layers)
	var origin := _raycaster.get_center()
	var unoccluded := PackedInt32Array()
	for index in indexes:
		var tracked := perception.grid.objects[index]
		if (
			not tracked.is_removed
			and _raycaster.can_see(origin, tracked.body, tracked.get_center())
		):
			unoccluded.append(index)
	return unoccluded


## Another object of a type that is already visible counts only if it is a hazard.
func _is_new_sighting(tracked: _TrackedObject, previously_visible: Array[_TrackedObject]) -> bool:
	match tracked.perceivable.kind:
		ArenaPerceivable.Kind.OBSTACLE:
			return false
		ArenaPerceivable.Kind.HAZARD:
			return true
	for other in previously_visible:
		if not other.is_removed and other.get_type() == tracked.get_type():
			return false
	return true
