extends Node3D
## The scene that both sides play. Each walker has its own ring of ten objects, all in view.

const RING_SIZE := 10
const RING_RADIUS := 4.0
const RING_SPACING := 30.0
const VIEW_RADIUS := 10.0
const STEP := 5.0 / 60.0

var walkers: Array[Node3D] = []
## The first ten belong to the first walker, and so on. Any others form rings with no walker.
var objects: Array[Node3D] = []

## If not 0, each walker has four walls around it, and casts this many rays.
var ray_count := 0

var _is_moving := false
var _frame := 0
## Two games share the machine: one runs in the even time slices, and one in the odd.
var _slice_parity := 0
var _slice_msec := 0


func build(setup: Dictionary) -> void:
	_is_moving = setup.get("moving", false)
	_slice_parity = setup.get("slice_parity", 0)
	_slice_msec = setup.get("slice_ms", 0)
	ray_count = setup.get("rays", 0)
	for index: int in int(setup.agents):
		walkers.append(_add_body("walker_%d" % index, _get_ring_centre(index)))
		for side in 4 if ray_count else 0:
			_add_wall(_get_ring_centre(index), side * PI / 2.0)
	for index: int in int(setup.get("objects", walkers.size() * RING_SIZE)):
		var offset := Vector3.RIGHT.rotated(Vector3.UP, TAU * index / RING_SIZE) * RING_RADIUS
		objects.append(_add_body("object_%d" % index, _get_ring_centre(index / RING_SIZE) + offset))


func get_object_type(index: int) -> String:
	return "type_%d" % (index % RING_SIZE)


func _physics_process(_delta: float) -> void:
	if _slice_msec:
		var now := int(Time.get_unix_time_from_system() * 1000.0)
		if now / _slice_msec % 2 != _slice_parity:
			OS.delay_msec(_slice_msec - now % _slice_msec)
	if _is_moving:
		_frame += 1
		var displacement := Vector3.RIGHT.rotated(Vector3.UP, _frame * TAU / 60.0) * STEP
		for object in objects:
			object.position += displacement


func _get_ring_centre(ring: int) -> Vector3:
	return Vector3(ring % 10, 0, ring / 10) * RING_SPACING


func _add_wall(centre: Vector3, angle: float) -> void:
	var wall := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = Vector3(8, 2, 1)
	wall.add_child(collider)
	wall.position = centre + Vector3.BACK.rotated(Vector3.UP, angle) * 6.0
	wall.rotation.y = angle
	add_child(wall)


func _add_body(body_name: String, location: Vector3) -> Node3D:
	var body := Node3D.new()
	body.name = body_name
	body.position = location
	add_child(body)
	return body
