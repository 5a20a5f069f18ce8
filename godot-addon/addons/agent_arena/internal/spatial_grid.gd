extends RefCounted
## A uniform grid of objects, so that a query's cost depends only on the nearby objects.
##
## Cells are vertical columns, and distances include height.
## A query reads only packed arrays, by object index. Reading the objects is five times slower.

const _TrackedObject := preload("tracked_object.gd")
## A query covers this multiple of the view radius, to compute `safe_distance`.
const QUERY_RADIUS_FACTOR := 1.25
## Cells are updated once a moving object may be this fraction of a cell outside its own.
const MAX_CELL_ERROR := 0.2

var cell_size := 1.0
## Set by `query`: how far the origin can move without changing the result.
var safe_distance := 0.0
## By index. The index of a removed object is reused.
var objects: Array[_TrackedObject] = []
## By index, as of the last tick.
var positions := PackedVector3Array()
## By index: the maximum distance at which an agent without `sees_concealed` sees the object.
var detection_radii := PackedFloat64Array()

var _free_indexes: Array[int] = []
var _cells: Dictionary[Vector2i, PackedInt32Array] = {}
## An upper bound on how far any object has moved since its cell was updated.
var _cell_error := 0.0


func add(tracked: _TrackedObject) -> void:
	tracked.index = _free_indexes.pop_back() if _free_indexes else objects.size()
	if tracked.index == objects.size():
		objects.append(null)
		positions.resize(objects.size())
		detection_radii.resize(objects.size())
	objects[tracked.index] = tracked
	positions[tracked.index] = Vector3.ZERO


func remove(tracked: _TrackedObject) -> void:
	# The observer may notify once more, after the index has been reused.
	if objects[tracked.index] != tracked:
		return
	remove_from_cell(tracked)
	objects[tracked.index] = null
	_free_indexes.append(tracked.index)


## Puts the object in the cell of its current position.
func insert_into_cell(tracked: _TrackedObject) -> void:
	var cell := _get_cell(positions[tracked.index])
	if not tracked.is_in_grid or cell != tracked.cell:
		remove_from_cell(tracked)
		tracked.is_in_grid = true
		tracked.cell = cell
		_cells.get_or_add(cell, PackedInt32Array()).append(tracked.index)


func remove_from_cell(tracked: _TrackedObject) -> void:
	if tracked.is_in_grid:
		tracked.is_in_grid = false
		var indexes := _cells[tracked.cell]
		indexes.remove_at(indexes.find(tracked.index))


func update_cell(tracked: _TrackedObject) -> void:
	if tracked and tracked.is_in_grid:
		insert_into_cell(tracked)


## Records that none of the objects at `indexes` moved further than `max_distance`.
func add_displacement(indexes: PackedInt32Array, max_distance: float) -> void:
	_cell_error += max_distance
	if _cell_error > MAX_CELL_ERROR * cell_size:
		_cell_error = 0.0
		for index in indexes:
			update_cell(objects[index])


## Returns the indexes of the objects in view.
func query(origin: Vector3, view_radius: float, sees_concealed: bool) -> PackedInt32Array:
	var query_radius := view_radius * QUERY_RADIUS_FACTOR
	if query_radius > cell_size:
		cell_size = query_radius
		for tracked in objects:
			update_cell(tracked)
	safe_distance = query_radius - view_radius
	var indexes_in_view := PackedInt32Array()
	var extent := Vector3.ONE * (query_radius + _cell_error)
	var first_cell := _get_cell(origin - extent)
	var last_cell := _get_cell(origin + extent)
	for x in range(first_cell.x, last_cell.x + 1):
		for y in range(first_cell.y, last_cell.y + 1):
			if not _cells.has(Vector2i(x, y)):
				continue
			for index in _cells[Vector2i(x, y)]:
				var detection_radius := (
					view_radius if sees_concealed else minf(detection_radii[index], view_radius)
				)
				var excess_distance := origin.distance_to(positions[index]) - detection_radius
				safe_distance = minf(safe_distance, absf(excess_distance))
				if excess_distance <= 0.0:
					indexes_in_view.append(index)
	return indexes_in_view


func _get_cell(point: Vector3) -> Vector2i:
	return Vector2i(floori(point.x / cell_size), floori(point.z / cell_size))
