extends "terrain_grid.gd"
## The terrain of a 3D game: the height of the ground in each cell, as seen from the body's storey.

## The wire's value for a cell with no ground in range.
const NO_GROUND := -1e30
## The range of the downward rays around the body, in cells.
const CELLS_ABOVE := 4.0
const CELLS_BELOW := 12.0
## The highest step that a body can walk, in cells.
const MAX_STEP := 0.6
## In cells: ground this far above the feet, with room below it, is another storey.
const MIN_STOREY_HEIGHT := 2.5
const MAX_SLAB_THICKNESS := 1.5
const FALLBACK_CELL_SIZE := 1.0
const EPSILON := 0.02

var _raycaster: _Raycaster
## Where the rays start.
var _top := NAN
var _samples_by_top: Dictionary[float, Dictionary] = {}
var _next_storey_height := INF
## By cell, and then by the height of a sample: the floor below it, or else that height.
var _lower_floors: Dictionary[Vector2i, Dictionary] = {}


func refresh(body: Node, layers: int, requested_cell_size: float) -> bool:
	var has_terrain := super(body, layers, requested_cell_size)
	var center := _raycaster.get_center()
	var step := cell_size.x
	var previous_top := _top
	_next_storey_height = center.y - _body_size.y / 2.0 + MIN_STOREY_HEIGHT * step
	# Rays that started above a ceiling would report the roof.
	var headroom := _raycaster.cast(center, center + Vector3.UP * step * CELLS_ABOVE)
	if headroom < 0.0:
		_top = (snappedf(center.y / step, 2.0) + CELLS_ABOVE - 1.0) * step
	else:
		_top = snappedf(center.y + headroom - step * 0.05, step * 0.05)
	if _top != previous_top:
		_window_rect = Rect2i()
	var samples: Dictionary[Vector2i, float] = {}
	_samples = _samples_by_top.get_or_add(_top, samples)
	return has_terrain


func read_window(center: Vector2i, radius: int) -> PackedFloat64Array:
	var heights := super(center, radius).duplicate()
	var side := 2 * radius + 1
	for index in heights.size():
		if heights[index] >= _next_storey_height:
			@warning_ignore("integer_division")
			var offset := Vector2i(index % side - radius, index / side - radius)
			heights[index] = _get_floor(center + offset)
	return heights


func can_step(from: Vector2i, to: Vector2i) -> bool:
	var height := _get_floor(to)
	return height != NO_GROUND and absf(height - _get_floor(from)) <= cell_size.x * MAX_STEP


## From above, a balcony or a bridge looks like a solid block.
func _get_floor(cell: Vector2i) -> float:
	var height := get_sample(cell)
	if height < _next_storey_height:
		return height
	var floors: Dictionary = _lower_floors.get_or_add(cell, {})
	if height not in floors:
		floors[height] = _sample_below(cell, height)
	return floors[height]


func _sample_below(cell: Vector2i, height: float) -> float:
	var center := get_center(cell)
	var step := cell_size.x
	var from := Vector3(center.x, height - MAX_SLAB_THICKNESS * step, center.y)
	var depth := _raycaster.cast(from, from + Vector3.DOWN * step * CELLS_BELOW, true)
	if depth < (MIN_STOREY_HEIGHT - MAX_SLAB_THICKNESS) * step:
		return height
	# A ray from inside a concave shape finds no ceiling.
	var headroom := _raycaster.cast(from, Vector3(center.x, height - EPSILON, center.y))
	var has_room := headroom >= 0.0 and headroom + depth >= _body_size.y
	return snappedf(from.y - depth, 0.01) if has_room else height


func _is_collider(node: Node) -> bool:
	if node is PhysicsBody3D:
		return _Raycaster.is_terrain(node)
	return node is GridMap or node is CSGShape3D


func _update_layout() -> void:
	var maps := _watcher.nodes.keys().filter(func(node: Node) -> bool: return node is GridMap)
	origin = _Coordinates.to_ground(maps[0].global_position) if maps else Vector2.ZERO
	if _requested_cell_size:
		cell_size = Vector2.ONE * _requested_cell_size
	elif maps:
		cell_size = _Coordinates.to_ground(maps[0].cell_size * maps[0].global_basis.get_scale())
	else:
		var side := snappedf(maxf(_body_size.x, _body_size.z), 0.5)
		cell_size = Vector2.ONE * maxf(side, FALLBACK_CELL_SIZE)
	_raycaster = _Raycaster.new(_body)
	_raycaster.set_layers(_layers)


func _sample(cell: Vector2i) -> float:
	var center := get_center(cell)
	var top := Vector3(center.x, _top, center.y)
	var sky := top + Vector3.UP * cell_size.x * CELLS_BELOW
	var bottom := top + Vector3.DOWN * cell_size.x * (CELLS_ABOVE + CELLS_BELOW)
	var from := sky
	var depth := _raycaster.cast(sky, bottom, true)
	if depth >= 0.0 and sky.y - depth > _top + EPSILON:
		if _is_inside_concave(top, sky):
			return snappedf(_top, 0.01)
		from = top
		depth = _raycaster.cast(top, bottom, true)
	return NO_GROUND if depth < 0.0 else snappedf(from.y - depth, 0.01)


## A ray hits only the front of a concave shape, so one that starts in a tall wall misses it.
func _is_inside_concave(point: Vector3, sky: Vector3) -> bool:
	var headroom := _raycaster.cast(point, sky)
	var ceiling := sky if headroom < 0.0 else point + Vector3.UP * (headroom - EPSILON)
	if _raycaster.cast(ceiling, point) < 0.0:
		return false
	# A one-sided roof has no underside either, but no wall hides what is below it.
	return _raycaster.cast(_raycaster.get_center(), point) >= 0.0


func _clear() -> void:
	super()
	_samples_by_top.clear()
	_lower_floors.clear()


func _erase(cell: Vector2i) -> void:
	_lower_floors.erase(cell)
	for samples: Dictionary in _samples_by_top.values():
		samples.erase(cell)
