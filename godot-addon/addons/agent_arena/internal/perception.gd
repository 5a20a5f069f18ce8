extends RefCounted
## Tracks the perceivable objects as they are added, moved, changed and removed.

const _SpatialGrid := preload("spatial_grid.gd")
const _Lifetime := preload("lifetime.gd")
const _Coordinates := preload("coordinates.gd")
const _PositionPoller := preload("position_poller.gd")
const _TrackedObject := preload("tracked_object.gd")
const _TickBuffer := preload("tick_buffer.gd")

## Grows by the largest distance that any object moves, and by a whole cell on any other change.
## A view is valid until this growth plus the agent's own movement exceeds its safe distance.
var total_displacement := 0.0
## Incremented whenever an object's description may be out of date.
var version := 0
var grid := _SpatialGrid.new()

var _objects: Dictionary[ArenaPerceivable, _TrackedObject] = {}
var _objects_by_name: Dictionary[String, _TrackedObject] = {}
var _last_suffixes: Dictionary[String, int] = {}
var _update_queue: Array[_TrackedObject] = []
## Their transform changed, which may be a rotation or a scale alone.
var _transformed_objects: Dictionary[_TrackedObject, bool] = {}
var _poller := _PositionPoller.new(grid)
var _last_handle := 0


func add(perceivable: ArenaPerceivable) -> void:
	if _objects.has(perceivable):
		return
	if not _Coordinates.is_spatial(perceivable.get_parent()):
		push_error(
			"Agent Arena: the parent of %s must be a Node2D or Node3D." % perceivable.get_path()
		)
		return
	_last_handle += 1
	var tracked := _TrackedObject.new(
		_last_handle, perceivable, grid.positions, _poller.wire_handles
	)
	grid.add(tracked)
	_poller.add(tracked)
	_objects[perceivable] = tracked
	perceivable.changed.connect(_on_changed.bind(tracked))
	perceivable.tree_exiting.connect(_on_exiting.bind(tracked), CONNECT_ONE_SHOT)
	_enqueue(tracked)


## Transform notifications arrive at the end of the frame, after the first tick of a reset.
func invalidate_all() -> void:
	for tracked: _TrackedObject in _objects.values():
		_enqueue(tracked)


## A new connection needs every object described again.
func reset_sent_state() -> void:
	for tracked: _TrackedObject in _objects.values():
		tracked.was_sent = false
		tracked.is_description_current = false
	for tracked in _update_queue:
		if tracked.is_removed:
			grid.remove(tracked)
	_update_queue = _update_queue.filter(
		func(tracked: _TrackedObject) -> bool: return not tracked.is_removed
	)


## Applies the changes since the last tick, and writes moves and removals to `tick`.
func refresh(tick: _TickBuffer) -> void:
	if _poller.moving_indexes:
		total_displacement += _poller.poll(tick.moved)
	if _transformed_objects:
		for tracked in _transformed_objects:
			if _poller.has_moved(tracked) or _Lifetime.is_pending_deletion(tracked.perceivable):
				_enqueue(tracked)
		_transformed_objects.clear()
	if _update_queue.is_empty():
		return
	total_displacement += grid.cell_size
	version += 1
	# Removals come first, so that an object's replacement can reuse its name.
	for tracked in _update_queue:
		if not tracked.is_removed and _Lifetime.is_pending_deletion(tracked.perceivable):
			tracked.perceivable.tree_exiting.disconnect(_on_exiting)
			_on_exiting(tracked)
	for tracked in _update_queue:
		if tracked.is_removed:
			grid.remove(tracked)
			if tracked.was_sent:
				tick.notes.append({"type": "gone", "handle": tracked.handle})
		else:
			_update_object(tracked, tick)
		tracked.is_queued = false
	_update_queue.clear()


func _update_object(tracked: _TrackedObject, tick: _TickBuffer) -> void:
	if not tracked.observer:
		tracked.attach_observer(_on_transformed.bind(tracked), _enqueue.bind(tracked))
		_assign_name(tracked)
	grid.detection_radii[tracked.index] = (
		tracked.perceivable.radius if tracked.perceivable.concealed else INF
	)
	_poller.update(tracked, tick.moved)
	if tracked.observer.call(&"is_visible_in_tree"):
		grid.insert_into_cell(tracked)
	else:
		grid.remove_from_cell(tracked)


func _assign_name(tracked: _TrackedObject) -> void:
	var base_name := String(tracked.body.name)
	# Godot's generated names hold a counter that differs between episodes.
	if base_name.begins_with("@") and tracked.perceivable.type:
		base_name = tracked.perceivable.type
	tracked.name = base_name
	# The suffix restarts once the base name is free, so a rebuilt scene gets the same names.
	if not _objects_by_name.has(base_name):
		_last_suffixes.erase(base_name)
	while _objects_by_name.has(tracked.name):
		_last_suffixes[base_name] = _last_suffixes.get(base_name, 1) + 1
		tracked.name = "%s_%d" % [base_name, _last_suffixes[base_name]]
	_objects_by_name[tracked.name] = tracked
	tracked.perceivable.object_name = tracked.name


func _enqueue(tracked: _TrackedObject) -> void:
	if not tracked.is_queued:
		tracked.is_queued = true
		_update_queue.append(tracked)


func _on_transformed(tracked: _TrackedObject) -> void:
	if not tracked.is_removed:
		_transformed_objects[tracked] = true


func _on_changed(tracked: _TrackedObject) -> void:
	tracked.is_description_current = false
	_enqueue(tracked)


func _on_exiting(tracked: _TrackedObject) -> void:
	tracked.is_removed = true
	_poller.remove(tracked)
	_transformed_objects.erase(tracked)
	tracked.perceivable.changed.disconnect(_on_changed)
	_objects.erase(tracked.perceivable)
	_objects_by_name.erase(tracked.name)
	if tracked.observer:
		tracked.observer.queue_free()
	_enqueue(tracked)
