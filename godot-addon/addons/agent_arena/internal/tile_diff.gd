extends RefCounted
## Finds the area in which two values of a TileMapLayer's `tile_map_data` differ.

## The data is a header and then one entry for each tile, which starts with its x and y as int16s.
const HEADER_BYTES := 2
const TILE_BYTES := 12
## Comparing more tiles one by one costs more than sampling the terrain again.
const MAX_COMPARED_BYTES := 512 * TILE_BYTES


## Returns a Rect2 in global coordinates, or null if the change may have an effect anywhere.
static func get_changed_rect(
	layer: TileMapLayer, previous: PackedByteArray, current: PackedByteArray
) -> Variant:
	# A tile's collision polygon may extend beyond its cell.
	if not layer.tile_set or layer.tile_set.get_physics_layers_count() > 0:
		return null
	var start := HEADER_BYTES + _count_equal_tiles(previous, current) * TILE_BYTES
	if maxi(previous.size(), current.size()) - start > MAX_COMPARED_BYTES:
		return null
	var changed_tiles: Dictionary[PackedByteArray, bool] = {}
	for data: PackedByteArray in [previous, current]:
		for offset in range(start, data.size(), TILE_BYTES):
			var tile := data.slice(offset, offset + TILE_BYTES)
			if not changed_tiles.erase(tile):
				changed_tiles[tile] = true
	var rect: Variant = null
	var size := Vector2(layer.tile_set.tile_size)
	for tile in changed_tiles:
		var center := layer.map_to_local(Vector2i(tile.decode_s16(0), tile.decode_s16(2)))
		var tile_rect := layer.global_transform * Rect2(center - size / 2.0, size)
		rect = tile_rect if rect == null else tile_rect.merge(rect)
	return rect


## Returns the length of the common prefix, by binary search.
static func _count_equal_tiles(previous: PackedByteArray, current: PackedByteArray) -> int:
	var low := 0
	@warning_ignore("integer_division")
	var high := mini(previous.size(), current.size()) / TILE_BYTES
	while low < high:
		var middle := (low + high + 1) >> 1
		var start := HEADER_BYTES + low * TILE_BYTES
		var end := HEADER_BYTES + middle * TILE_BYTES
		if previous.slice(start, end) == current.slice(start, end):
			low = middle
		else:
			high = middle - 1
	return low
