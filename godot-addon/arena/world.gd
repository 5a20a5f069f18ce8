extends Node3D
## The map bounds and entities of one episode.

const Entity := preload("entity.gd")
const CapturePoint := preload("capture_point.gd")
const Kind := ArenaPerceivable.Kind
const BODY_RADIUS := 0.4

var bounds: Rect2
var hazards: Array[Entity] = []
var stations: Array[Entity] = []
var obstacles: Array[Entity] = []
var points: Array[CapturePoint] = []


func _init(size: float, entities: Array[Entity]) -> void:
	bounds = Rect2(-size / 2.0, -size / 2.0, size, size)
	var counts: Dictionary[String, int] = {}
	for entity in entities:
		var type := entity.perceivable.type
		counts[type] = counts.get(type, 0) + 1
		entity.name = "%s_%d" % [type, counts[type]]
		add_child(entity)
		match entity.perceivable.kind:
			Kind.HAZARD:
				hazards.append(entity)
			Kind.STATION:
				stations.append(entity)
			Kind.OBSTACLE:
				obstacles.append(entity)
			Kind.OTHER:
				points.append(entity as CapturePoint)


func find_hazard_at(point: Vector2) -> Entity:
	for hazard in hazards:
		if point.distance_to(hazard.get_ground_position()) < hazard.perceivable.radius:
			return hazard
	return null


## Returns waypoints on the straight line, with a local detour around each obstacle, so that an
## agent can predict which positions a move crosses.
func plan_route(from: Vector2, target: Vector2) -> Array[Vector2]:
	var to := _find_nearest_free_position(target.clamp(bounds.position, bounds.end))
	var length := from.distance_to(to)
	var direction := from.direction_to(to)
	var normal := direction.orthogonal()
	# Each is (distance along the line, offset from the line).
	var detour_points: Array[Vector2] = []
	for obstacle in obstacles:
		var offset := obstacle.get_ground_position() - from
		var forward_offset := offset.dot(direction)
		var lateral_offset := offset.dot(normal)
		var clearance := obstacle.perceivable.radius + BODY_RADIUS
		if absf(lateral_offset) >= clearance or forward_offset <= 0.0 or forward_offset >= length:
			continue
		var detour_offset := (
			lateral_offset - clearance if lateral_offset > 0.0 else lateral_offset + clearance
		)
		detour_points.append(Vector2(maxf(forward_offset - clearance * 1.4, 0.0), 0.0))
		detour_points.append(Vector2(maxf(forward_offset - clearance * 0.6, 0.001), detour_offset))
		detour_points.append(
			Vector2(minf(forward_offset + clearance * 0.6, length - 0.001), detour_offset)
		)
		detour_points.append(Vector2(minf(forward_offset + clearance * 1.4, length), 0.0))
	detour_points.sort()
	var waypoints: Array[Vector2] = []
	for detour_point in detour_points:
		waypoints.append(from + direction * detour_point.x + normal * detour_point.y)
	waypoints.append(to)
	return waypoints


func _find_nearest_free_position(point: Vector2) -> Vector2:
	for obstacle in obstacles:
		var clearance := obstacle.perceivable.radius + BODY_RADIUS
		var offset := point - obstacle.get_ground_position()
		if offset.length() < clearance:
			return obstacle.get_ground_position() + Vector2.from_angle(offset.angle()) * clearance
	return point
