extends RefCounted
## Finds waypoints to a position, on a navigation map or a terrain grid.

const _Coordinates := preload("coordinates.gd")
const _TerrainGrid := preload("terrain_grid.gd")
const MAX_SEARCHED_CELLS := 20_000
const DIRECTIONS: Array[Vector2i] = [Vector2i.RIGHT, Vector2i.LEFT, Vector2i.DOWN, Vector2i.UP]


## `navigator` is a NavigationAgent2D or 3D. The path ends as near to `to` as the map allows.
static func find_on_map(navigator: Node, from: Vector3, to: Vector3) -> PackedVector3Array:
	var map: RID = navigator.get_navigation_map()
	if navigator is NavigationAgent3D:
		return NavigationServer3D.map_get_path(map, from, to, true, navigator.navigation_layers)
	var path := PackedVector3Array()
	for point in NavigationServer2D.map_get_path(
		map,
		_Coordinates.to_ground(from),
		_Coordinates.to_ground(to),
		true,
		navigator.navigation_layers
	):
		path.append(_Coordinates.to_3d(point))
	return path


## Returns the centers of the cells after the one at `from`, or nothing if there is no path. The
## last cell may be blocked, as one that holds a door or a character is.
static func find_on_grid(grid: _TerrainGrid, from: Vector3, to: Vector3) -> PackedVector3Array:
	var start := grid.get_cell(from)
	var goal := grid.get_cell(to)
	var parents: Dictionary[Vector2i, Vector2i] = {start: start}
	var queue: Array[Vector2i] = [start]
	var index := 0
	while goal not in parents and index < mini(queue.size(), MAX_SEARCHED_CELLS):
		var cell := queue[index]
		index += 1
		for direction in DIRECTIONS:
			var next := cell + direction
			if next not in parents and (next == goal or grid.can_step(cell, next)):
				parents[next] = cell
				queue.append(next)
	var path := PackedVector3Array()
	if goal in parents:
		path.append(_Coordinates.to_3d(grid.get_center(goal)))
		while parents[goal] != start:
			goal = parents[goal]
			path.append(_Coordinates.to_3d(grid.get_center(goal)))
	path.reverse()
	return path
