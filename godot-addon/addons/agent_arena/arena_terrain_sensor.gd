@tool
class_name ArenaTerrainSensor
extends "internal/agent_component.gd"
## Lets its parent [ArenaAgent] see the terrain around its body at each decision.
##
## Terrain is static bodies, platforms, tile maps, grid maps and CSG. In 2D the grid tells what
## occupies each cell, and in 3D how high the ground is.

const _HeightGrid := preload("internal/height_grid.gd")
const _OccupancyGrid := preload("internal/occupancy_grid.gd")
const _Raycaster := preload("internal/raycaster.gd")
const _RayFan := preload("internal/ray_fan.gd")
const _TerrainGrid := preload("internal/terrain_grid.gd")
const _TickBuffer := preload("internal/tick_buffer.gd")

## The cells on each side of the body. 0 turns the grid off.
@export_range(0, 32) var grid_radius := 7
## With 0, the size of a tile, or else of the body.
@export_range(0.0, 256.0, 0.1, "or_greater") var cell_size := 0.0
## Horizontal rays as long as the view radius, evenly spaced clockwise from north.
@export_range(0, 128) var ray_count := 0
## The physics layers of the terrain. With none, those that the body collides with.
@export_flags_2d_physics var layers := 0
## Tile maps with no collision, in which a tile is a wall.
@export var solid_tiles: Array[TileMapLayer] = []
## Tile maps with no collision, in which a missing tile is a wall.
@export var floor_tiles: Array[TileMapLayer] = []

var _no_grid: PackedFloat64Array = [_TickBuffer.TERRAIN, 0.0]
var _no_rays: PackedFloat64Array = [_TickBuffer.RAYS, 0.0]
var _body: Node
var _grid: _TerrainGrid
var _raycaster: _Raycaster
var _ray_fan: _RayFan
## The body's center at the latest `_update_body`.
var _center: Vector3
var _last_sent_grid := PackedFloat64Array()
var _last_sent_rays := PackedFloat64Array()


func _begin_episode() -> void:
	_last_sent_grid = _no_grid
	_last_sent_rays = _no_rays


func _sense(_changes: Dictionary, numbers: PackedFloat64Array) -> void:
	var has_body := _update_body()
	var grid := _read_grid() if has_body and grid_radius else _no_grid
	if grid != _last_sent_grid:
		_last_sent_grid = grid
		numbers.append_array(grid)
	var rays := _no_rays
	if has_body and ray_count:
		if not _ray_fan:
			_ray_fan = _RayFan.new(_body, _raycaster)
		rays = _ray_fan.cast(_center, _agent.view_radius, ray_count)
	if rays != _last_sent_rays:
		_last_sent_rays = rays
		numbers.append_array(rays)


func _read_grid() -> PackedFloat64Array:
	var grid := _get_current_grid()
	if not grid:
		return _no_grid
	var cell := grid.get_cell(_center)
	var first := grid.get_center(cell - Vector2i.ONE * grid_radius)
	var entry: PackedFloat64Array = [_TickBuffer.TERRAIN, 2 * grid_radius + 1, _body is Node3D]
	entry.append_array([first.x, first.y, grid.cell_size.x, grid.cell_size.y])
	entry.append_array(grid.read_window(cell, grid_radius))
	return entry


## Returns null with no body or no terrain.
func _get_current_grid() -> _TerrainGrid:
	if not _update_body():
		return null
	if not _grid or (_grid is _HeightGrid) != (_body is Node3D):
		var script: GDScript = _HeightGrid if _body is Node3D else _OccupancyGrid
		_grid = script.new(get_tree())
	if _grid is _OccupancyGrid:
		_grid.set_tiles(_filter_present(solid_tiles), _filter_present(floor_tiles))
	return _grid if _grid.refresh(_body, _raycaster.layers, cell_size) else null


## Returns false if there is no body, or its position is not finite.
func _update_body() -> bool:
	var body := _agent._active_body
	if not body:
		return false
	if body != _body:
		_body = body
		_raycaster = _Raycaster.new(body)
		_ray_fan = null
	_raycaster.set_layers(layers if layers else _Raycaster.get_blocking_layers(body))
	_center = _raycaster.get_center()
	return _center.is_finite()


static func _filter_present(tile_maps: Array[TileMapLayer]) -> Array[TileMapLayer]:
	var present: Array[TileMapLayer] = []
	for index in tile_maps.size():
		if is_instance_valid(tile_maps[index]) and tile_maps[index].is_inside_tree():
			present.append(tile_maps[index])
	return present
