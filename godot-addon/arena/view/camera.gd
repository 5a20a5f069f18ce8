extends Camera3D
## Follows a character from the south, or shows the whole map.

const Character := preload("character.gd")
const PITCH := deg_to_rad(-52.0)

var is_overview := false

var _focus := Vector3.ZERO
var _distance := 60.0


func _init() -> void:
	fov = 40.0
	near = 4.0
	far = 2000.0
	rotation.x = PITCH


func snap_to(character: Character) -> void:
	if not is_overview:
		_focus = character.position


func follow(character: Character, map_size: float, delta: float) -> void:
	var focus := character.position + Vector3.BACK
	var distance := 19.0 + 1.7 * character.forager.agent.view_radius
	var overview_distance := map_size * 1.6
	if is_overview or distance > overview_distance:
		focus = Vector3.BACK * map_size * 0.17
		distance = overview_distance
	var viewport_size := get_viewport().get_visible_rect().size
	distance *= maxf(1.0, 1.3 / viewport_size.aspect())
	var weight := 1.0 - exp(-4.0 * delta)
	_focus = _focus.lerp(focus, weight)
	_distance = lerpf(_distance, distance, weight)
	position = _focus + basis.z * _distance
