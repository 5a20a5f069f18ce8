extends RefCounted
## Generates one episode's map. The seed fixes the layout; the episode only shifts clusters.
## For two teams, each entity is mirrored through the centre, so that neither side is favoured.

const Entity := preload("entity.gd")
const CapturePoint := preload("capture_point.gd")
const Kind := ArenaPerceivable.Kind
const ITEM_RADIUS := 0.3
const STATION_RADIUS := 0.8
## The free distance around each entity, so that no detour around an obstacle enters a hazard.
const CLEARANCE := 2.0
const START_CLEARANCE := 4.0
## The additional free distance around a capture point.
const POINT_CLEARANCE := 3.0
const MAX_PLACEMENT_ATTEMPTS := 400

var entities: Array[Entity] = []
## The types that could not be placed because the map is full.
var unplaced_types := PackedStringArray()

var _half_size: float
var _random := RandomNumberGenerator.new()
var _episode_random := RandomNumberGenerator.new()
## Each is (x, z, radius).
var _reserved_circles: Array[Vector3] = []
var _is_mirrored: bool


func _init(
	scenario: Dictionary, map_seed: int, episode: int, start_positions: Array[Vector2]
) -> void:
	_is_mirrored = scenario.has("capture")
	for start in start_positions:
		_reserved_circles.append(Vector3(start.x, start.y, START_CLEARANCE))
	_half_size = scenario.map.size / 2.0
	var layout_index: int = (
		episode - 1
		if scenario.map.new_each_episode
		else (
			scenario
			. map
			. changes_at
			. filter(func(position: float) -> bool: return position <= episode)
			. size()
		)
	)
	_random.seed = ("%d/%d" % [map_seed, layout_index]).md5_buffer().decode_s64(0)
	_episode_random.seed = ("%d/%d/%d" % [map_seed, layout_index, episode]).md5_buffer().decode_s64(
		0
	)
	if _is_mirrored:
		for _index in int(scenario.capture.points):
			for position in _reserve_positions(
				CapturePoint.TYPE, scenario.capture.radius + POINT_CLEARANCE
			):
				entities.append(CapturePoint.new(scenario.capture, position))
	for resource: Dictionary in scenario.resources:
		_place_resource(resource)
	for station: Dictionary in scenario.stations:
		for _index in int(station.count):
			_place_entity(station, Kind.STATION, STATION_RADIUS)
	for hazard: Dictionary in scenario.hazards:
		for index in int(hazard.visible + hazard.hidden):
			_place_entity(hazard, Kind.HAZARD, hazard.radius, index >= hazard.visible)
	for _index in int(scenario.map.obstacles):
		_place_entity({"type": "tree"}, Kind.OBSTACLE, _random.randf_range(0.4, 0.8))


func _place_resource(resource: Dictionary) -> void:
	var clusters := int(resource.clusters)
	# One cluster always appears, so that every episode has every resource.
	var guaranteed_cluster := _episode_random.randi_range(0, clusters - 1)
	for cluster in clusters:
		var base_position := _reserve_position(
			resource.type, resource.spread + resource.shift, _half_size * 0.4
		)
		var centre := base_position + _get_random_offset(resource.shift)
		if _episode_random.randf() >= resource.appear_chance and cluster != guaranteed_cluster:
			continue
		var start_angle := _episode_random.randf() * TAU
		for index in int(resource.per_cluster):
			var angle: float = start_angle + TAU * index / resource.per_cluster
			var distance: float = resource.spread * _episode_random.randf_range(0.6, 1.0)
			var position := centre + Vector2.from_angle(angle) * distance
			entities.append(Entity.new(resource, Kind.RESOURCE, position, ITEM_RADIUS))


func _place_entity(spec: Dictionary, kind: Kind, radius: float, concealed: bool = false) -> void:
	for position in _reserve_positions(spec.type, radius):
		var entity := Entity.new(spec, kind, position, radius)
		entity.perceivable.concealed = concealed
		entities.append(entity)


func _reserve_positions(type: String, radius: float) -> Array[Vector2]:
	if not _is_mirrored:
		return [_reserve_position(type, radius, 0.0)]
	var position := _reserve_position(type, radius, radius + CLEARANCE)
	_reserved_circles.append(Vector3(-position.x, -position.y, radius))
	return [position, -position]


func _reserve_position(type: String, radius: float, min_centre_distance: float) -> Vector2:
	var limit := _half_size - radius - 1.0
	for _attempt in MAX_PLACEMENT_ATTEMPTS:
		var position := Vector2(
			_random.randf_range(-limit, limit), _random.randf_range(-limit, limit)
		)
		if position.length() >= min_centre_distance and _is_free(position, radius):
			_reserved_circles.append(Vector3(position.x, position.y, radius))
			return position
	if type not in unplaced_types:
		unplaced_types.append(type)
	return Vector2.ZERO


func _is_free(position: Vector2, radius: float) -> bool:
	for circle in _reserved_circles:
		if position.distance_to(Vector2(circle.x, circle.y)) < radius + circle.z + CLEARANCE:
			return false
	return true


func _get_random_offset(radius: float) -> Vector2:
	return (
		Vector2.from_angle(_episode_random.randf() * TAU) * radius * sqrt(_episode_random.randf())
	)
