extends RefCounted
## Tracks the area that one forager has seen in this episode, for the `explore` action.

const World := preload("world.gd")
const CELL_SIZE := 4.0
const DIRECTIONS: Dictionary[String, Vector2] = {
	"north": Vector2.UP, "east": Vector2.RIGHT, "south": Vector2.DOWN, "west": Vector2.LEFT
}

var _world: World
var _visited_positions := PackedVector2Array()


func _init(world: World) -> void:
	_world = world


func record_position(point: Vector2) -> void:
	if _visited_positions.is_empty() or point.distance_to(_visited_positions[-1]) > CELL_SIZE / 2.0:
		_visited_positions.append(point)


## Returns the nearest unseen cell centre in `direction`, or Vector2.INF if there is none.
func find_next_target(from: Vector2, direction: String, agent: ArenaAgent) -> Vector2:
	var candidates: Array[Vector2] = []
	var cell_counts := Vector2i(_world.bounds.size / CELL_SIZE)
	for index in cell_counts.x * cell_counts.y:
		var cell := Vector2(index % cell_counts.x, floorf(index / float(cell_counts.x)))
		var candidate := _world.bounds.position + (cell + Vector2(0.5, 0.5)) * CELL_SIZE
		if not direction or from.direction_to(candidate).dot(DIRECTIONS[direction]) > 0.7:
			candidates.append(candidate)
	candidates.sort_custom(
		func(a: Vector2, b: Vector2) -> bool: return from.distance_to(a) < from.distance_to(b)
	)
	for candidate in candidates:
		if (
			not _has_seen(candidate, agent.view_radius)
			and not _crosses_hazard(from, candidate, agent)
		):
			return candidate
	return Vector2.INF


func _has_seen(candidate: Vector2, view_radius: float) -> bool:
	for point in _visited_positions:
		if point.distance_to(candidate) <= view_radius:
			return true
	return false


## Only visible hazards count, so that `explore` uses no information that the agent lacks.
func _crosses_hazard(from: Vector2, to: Vector2, agent: ArenaAgent) -> bool:
	for hazard in _world.hazards:
		var nearest := Geometry2D.get_closest_point_to_segment(
			hazard.get_ground_position(), from, to
		)
		if (
			not nearest.is_equal_approx(from)
			and nearest.distance_to(hazard.get_ground_position()) < hazard.perceivable.radius + 0.5
			and agent.find_visible(hazard.perceivable.object_name)
		):
			return true
	return false
