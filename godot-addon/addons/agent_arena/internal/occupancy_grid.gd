extends "terrain_grid.gd"
## The terrain of a 2D game: what occupies each cell.

## In wire order.
enum _Cell { FREE, PARTIAL, ONE_WAY, SOLID }

## The probe is this fraction of a cell, so that it misses the tiles next to it.
const PROBE_SCALE := 0.9
const MAX_HITS := 16
const FALLBACK_CELL_SIZE := 32.0

var _solid_tiles: Array[TileMapLayer] = []
var _floor_tiles: Array[TileMapLayer] = []
var _space: PhysicsDirectSpaceState2D
var _shape_query := PhysicsShapeQueryParameters2D.new()
var _point_query := PhysicsPointQueryParameters2D.new()


## For a game that keeps its walls in tile maps with no collision.
func set_tiles(solid_tiles: Array[TileMapLayer], floor_tiles: Array[TileMapLayer]) -> void:
	if solid_tiles != _solid_tiles or floor_tiles != _floor_tiles:
		_solid_tiles = solid_tiles
		_floor_tiles = floor_tiles
		_is_layout_stale = true
	for layer in solid_tiles + floor_tiles:
		_watcher.add(layer)


func can_step(_from: Vector2i, to: Vector2i) -> bool:
	return get_sample(to) == _Cell.FREE


func _is_collider(node: Node) -> bool:
	if node is TileMapLayer:
		return node.tile_set != null and node.tile_set.get_physics_layers_count() > 0
	return node is PhysicsBody2D and _Raycaster.is_terrain(node)


func _update_layout() -> void:
	var layers := _solid_tiles + _floor_tiles + _watcher.nodes.keys()
	layers = layers.filter(func(node: Node) -> bool: return node is TileMapLayer and node.tile_set)
	origin = layers[0].global_position if layers else Vector2.ZERO
	if _requested_cell_size:
		cell_size = Vector2.ONE * _requested_cell_size
	elif layers:
		cell_size = Vector2(layers[0].tile_set.tile_size) * layers[0].global_scale.abs()
	else:
		var side := ceilf(maxf(_body_size.x, _body_size.z))
		cell_size = Vector2.ONE * (side if side else FALLBACK_CELL_SIZE)
	_space = _body.get_world_2d().direct_space_state
	var probe := RectangleShape2D.new()
	probe.size = cell_size * PROBE_SCALE
	_shape_query.shape = probe
	_shape_query.collision_mask = _layers
	_point_query.collision_mask = _layers
	var own_rids: Array[RID] = []
	if _body is CollisionObject2D:
		own_rids.append(_body.get_rid())
	_shape_query.exclude = own_rids
	_point_query.exclude = own_rids


func _sample(cell: Vector2i) -> float:
	var center := get_center(cell)
	if _solid_tiles and _has_tile(_solid_tiles, center):
		return _Cell.SOLID
	if _floor_tiles and not _has_tile(_floor_tiles, center):
		return _Cell.SOLID
	_shape_query.transform = Transform2D(0.0, center)
	var value := _Cell.FREE
	for hit in _space.intersect_shape(_shape_query, MAX_HITS):
		if not _Raycaster.is_terrain(hit.collider):
			continue
		if _is_one_way(hit, center):
			value = _Cell.ONE_WAY
		elif _is_solid_at(center):
			return _Cell.SOLID
		elif value == _Cell.FREE:
			value = _Cell.PARTIAL
	return value


func _is_solid_at(point: Vector2) -> bool:
	_point_query.position = point
	for hit in _space.intersect_point(_point_query, MAX_HITS):
		if _Raycaster.is_terrain(hit.collider) and not _is_one_way(hit, point):
			return true
	return false


static func _has_tile(layers: Array[TileMapLayer], point: Vector2) -> bool:
	for layer in layers:
		if layer.get_cell_source_id(layer.local_to_map(layer.to_local(point))) >= 0:
			return true
	return false


static func _is_one_way(hit: Dictionary, point: Vector2) -> bool:
	var collider: Object = hit.collider
	if collider is CollisionObject2D:
		return collider.is_shape_owner_one_way_collision_enabled(
			collider.shape_find_owner(hit.shape)
		)
	# A TileMap, which keeps its layers as internal children.
	var layers: Array = collider.get_children(true) if collider is TileMap else [collider]
	for layer: Object in layers:
		if layer is not TileMapLayer:
			continue
		var tile: TileData = layer.get_cell_tile_data(layer.local_to_map(layer.to_local(point)))
		for index: int in layer.tile_set.get_physics_layers_count() if tile else 0:
			if tile.get_collision_polygons_count(index):
				return tile.is_collision_polygon_one_way(index, 0)
	return false
