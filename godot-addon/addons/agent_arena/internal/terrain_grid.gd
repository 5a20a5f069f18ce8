extends RefCounted
## A world-aligned grid of terrain samples. A sample is kept until a collider near it changes.
##
## Sampling a whole window costs as much as dozens of frames of a light game.

const _CollisionBounds := preload("collision_bounds.gd")
const _Coordinates := preload("coordinates.gd")
const _NodeWatcher := preload("node_watcher.gd")
const _Raycaster := preload("raycaster.gd")
const _TileDiff := preload("tile_diff.gd")
## A change to a larger area discards all samples.
const MAX_INVALIDATED_CELLS := 1024
const MAX_CACHED_CELLS := 200_000
## A larger tile map costs more to compare with its last state than to sample again.
const MAX_COMPARED_TILES := 40_000

## On the ground plane. `origin` is the corner of cell (0, 0).
var origin := Vector2.ZERO
var cell_size := Vector2.ONE

var _body: Node
var _body_size: Vector3
var _layers := 0
var _requested_cell_size := 0.0
var _is_layout_stale := true
var _watcher := _NodeWatcher.new(_is_collider)
## By collider: `[signature, ground rectangle]`. The rectangle is null for a map.
var _states: Dictionary[Node, Array] = {}
var _samples: Dictionary[Vector2i, float] = {}
## The latest result of `read_window`, and its cells. The rectangle is empty if it is out of date.
var _window := PackedFloat64Array()
var _window_rect := Rect2i()


func _init(tree: SceneTree) -> void:
	_watcher.removed.connect(_on_removed)
	_watcher.start(tree)


## Call before reading cells. Returns false if the world has no terrain.
func refresh(body: Node, layers: int, requested_cell_size: float) -> bool:
	if body != _body or layers != _layers or requested_cell_size != _requested_cell_size:
		_body = body
		_body_size = _CollisionBounds.new(body).box.size
		_layers = layers
		_requested_cell_size = requested_cell_size
		_is_layout_stale = true
	for node in _watcher.nodes:
		if node == body:
			continue
		var signature := _get_signature(node)
		var state: Array = _states.get(node, [])
		if state and state[0] == signature:
			continue
		var rect: Variant = _get_rect(node)
		_states[node] = [signature, rect]
		_is_layout_stale = _is_layout_stale or (rect == null and not state)
		if state and node is TileMapLayer and state[0].slice(0, -1) == signature.slice(0, -1):
			_invalidate(_TileDiff.get_changed_rect(node, state[0].back(), signature.back()))
			continue
		_invalidate(rect)
		if state:
			_invalidate(state[1])
	if _is_layout_stale or _samples.size() > MAX_CACHED_CELLS:
		_is_layout_stale = false
		_clear()
		_update_layout()
	return not _watcher.nodes.is_empty()


func get_cell(position: Vector3) -> Vector2i:
	return Vector2i(((_Coordinates.to_ground(position) - origin) / cell_size).floor())


func get_center(cell: Vector2i) -> Vector2:
	return origin + (Vector2(cell) + Vector2(0.5, 0.5)) * cell_size


func get_sample(cell: Vector2i) -> float:
	if cell not in _samples:
		_samples[cell] = _sample(cell)
	return _samples[cell]


## Returns the samples within `radius` cells of `center`, row by row.
func read_window(center: Vector2i, radius: int) -> PackedFloat64Array:
	var side := 2 * radius + 1
	var rect := Rect2i(center - Vector2i.ONE * radius, Vector2i.ONE * side)
	if rect == _window_rect:
		return _window
	var overlap := rect.intersection(_window_rect)
	var values := PackedFloat64Array()
	while values.size() < side * side:
		@warning_ignore("integer_division")
		var cell := rect.position + Vector2i(values.size() % side, values.size() / side)
		if overlap.has_point(cell):
			var offset := cell - _window_rect.position
			var start := offset.y * _window_rect.size.x + offset.x
			values.append_array(_window.slice(start, start + overlap.size.x))
		else:
			var value: Variant = _samples.get(cell)
			values.append(get_sample(cell) if value == null else value)
	_window = values
	_window_rect = rect
	return values


## Whether the body can walk from a cell to the adjacent one.
func can_step(_from: Vector2i, _to: Vector2i) -> bool:
	return false


func _sample(_cell: Vector2i) -> float:
	return 0.0


func _update_layout() -> void:
	pass


func _is_collider(_node: Node) -> bool:
	return false


## The tile data of a TileMapLayer is last.
func _get_signature(node: Node) -> Array:
	var signature := [node.global_transform]
	if node is TileMapLayer:
		var is_large: bool = node.get_used_rect().get_area() > MAX_COMPARED_TILES
		signature.append(node.enabled and node.collision_enabled)
		signature.append(Engine.get_physics_frames() if is_large else 0)
		signature.append(PackedByteArray() if is_large else node.tile_map_data)
	elif node is GridMap:
		signature.append(hash(node.get(&"data")))
	elif node is CSGShape3D:
		signature.append_array([node.use_collision, node.collision_layer, node.get_aabb()])
	else:
		signature.append(node.collision_layer)
		for shape_owner: int in node.get_shape_owners():
			signature.append(node.is_shape_owner_disabled(shape_owner))
	return signature


func _get_rect(node: Node) -> Variant:
	if node is TileMapLayer or node is GridMap:
		return null
	var box: AABB
	if node is CSGShape3D:
		box = node.global_transform * node.get_aabb()
	else:
		box = _CollisionBounds.new(node).box
		box.position += _Coordinates.get_position(node)
	return Rect2(_Coordinates.to_ground(box.position), _Coordinates.to_ground(box.size))


func _invalidate(rect: Variant) -> void:
	if rect == null or not rect.is_finite():
		_clear()
		return
	var first := get_cell(_Coordinates.to_3d(rect.position))
	var last := get_cell(_Coordinates.to_3d(rect.end))
	if float(last.x - first.x + 1) * (last.y - first.y + 1) > MAX_INVALIDATED_CELLS:
		_clear()
		return
	if _window_rect.intersects(Rect2i(first, last - first + Vector2i.ONE)):
		_window_rect = Rect2i()
	for row in range(first.y, last.y + 1):
		for column in range(first.x, last.x + 1):
			_erase(Vector2i(column, row))


func _clear() -> void:
	_samples.clear()
	_window_rect = Rect2i()


func _erase(cell: Vector2i) -> void:
	_samples.erase(cell)


func _on_removed(node: Node) -> void:
	if node in _states:
		_is_layout_stale = _is_layout_stale or _states[node][1] == null
		_invalidate(_states[node][1])
		_states.erase(node)
