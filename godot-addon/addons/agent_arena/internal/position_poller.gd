extends RefCounted
## Reads the positions of the moving objects in each tick, which costs less than a transform
## notification in each tick. Its arrays are by grid index, so the loop makes no script call.

const _Coordinates := preload("coordinates.gd")
const _SpatialGrid := preload("spatial_grid.gd")
const _TrackedObject := preload("tracked_object.gd")

## The grid indexes of the objects that are polled.
var moving_indexes := PackedInt32Array()
## An object's handle while the bridge has its current description, and otherwise 0.
var wire_handles := PackedFloat64Array()

var _grid: _SpatialGrid
## At most one is set for an object, and neither once it has left the tree.
var _nodes_3d: Array[Node3D] = []
var _nodes_2d: Array[Node2D] = []
var _stopped_indexes := PackedInt32Array()


func _init(grid: _SpatialGrid) -> void:
	_grid = grid


## Call once the grid has given the object its index.
func add(tracked: _TrackedObject) -> void:
	wire_handles.resize(_grid.objects.size())
	_nodes_3d.resize(_grid.objects.size())
	_nodes_2d.resize(_grid.objects.size())
	wire_handles[tracked.index] = 0.0


func remove(tracked: _TrackedObject) -> void:
	_nodes_3d[tracked.index] = null
	_nodes_2d[tracked.index] = null
	if tracked.is_polled:
		moving_indexes.remove_at(moving_indexes.find(tracked.index))


## Reads one object that has its observer, and starts polling it if it has moved.
func update(tracked: _TrackedObject, moved: PackedFloat64Array) -> void:
	_nodes_3d[tracked.index] = tracked.body as Node3D
	# Reading the observer's position, not the body's, re-arms a Node2D's transform notification.
	_nodes_2d[tracked.index] = tracked.observer as Node2D
	_read_positions([tracked.index], moved)
	if not _stopped_indexes and not tracked.is_polled:
		tracked.set_polled(true)
		moving_indexes.append(tracked.index)


func has_moved(tracked: _TrackedObject) -> bool:
	var index := tracked.index
	var node: Node = _nodes_3d[index] as Node if _nodes_3d[index] else _nodes_2d[index]
	return _Coordinates.get_position(node) != _grid.positions[index]


## Appends the changes to `moved`, and returns the largest distance, up to the grid's cell size.
func poll(moved: PackedFloat64Array) -> float:
	var max_distance := _read_positions(moving_indexes, moved)
	for index in _stopped_indexes:
		moving_indexes.remove_at(moving_indexes.find(index))
		_grid.objects[index].set_polled(false)
		_grid.update_cell(_grid.objects[index])
	_grid.add_displacement(moving_indexes, max_distance)
	return max_distance


## Leaves the objects that have not moved in `_stopped_indexes`.
func _read_positions(indexes: PackedInt32Array, moved: PackedFloat64Array) -> float:
	var positions := _grid.positions
	var max_distance := 0.0
	var position: Vector3
	_stopped_indexes.clear()
	for index in indexes:
		var node := _nodes_3d[index]
		if node:
			position = node.get_global_position()
		else:
			var point := _nodes_2d[index].get_global_position()
			position = Vector3(point.x, 0.0, point.y)
		var previous := positions[index]
		if position == previous:
			_stopped_indexes.append(index)
			continue
		positions[index] = position
		# Negated so that a NaN distance counts as a large one.
		if not position.distance_to(previous) <= max_distance:
			var distance := position.distance_to(previous)
			max_distance = distance if distance < _grid.cell_size else _grid.cell_size
		var handle := wire_handles[index]
		if handle:
			moved.append(handle)
			moved.append(position.x)
			moved.append(position.y)
			moved.append(position.z)
	return max_distance
