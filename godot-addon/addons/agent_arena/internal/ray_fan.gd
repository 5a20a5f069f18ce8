extends RefCounted
## Casts evenly spaced horizontal rays from a body's center.
##
## It reuses one ray node, because a direct space query allocates a dictionary for each hit.

const _Raycaster := preload("raycaster.gd")
const _TickBuffer := preload("tick_buffer.gd")
const HEADER_SIZE := 2

var _raycaster: _Raycaster
## One of these is set. It is an internal child of the body, so that it is in the body's world.
var _node_2d: RayCast2D
var _node_3d: RayCast3D
var _node: Node


func _init(body: Node, raycaster: _Raycaster) -> void:
	_raycaster = raycaster
	_node = RayCast3D.new() as Node if body is Node3D else RayCast2D.new()
	_node_2d = _node as RayCast2D
	_node_3d = _node as RayCast3D
	_node.enabled = false
	_node.visible = false
	_node.top_level = true
	body.add_child(_node, false, Node.INTERNAL_MODE_BACK)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_node):
		_node.queue_free()


## Returns the wire entry: `ray_count` distances, clockwise from north. -1 is no hit.
func cast(origin: Vector3, length: float, ray_count: int) -> PackedFloat64Array:
	var entry := PackedFloat64Array()
	entry.resize(HEADER_SIZE + ray_count)
	entry[0] = _TickBuffer.RAYS
	entry[1] = ray_count
	var ray := Vector3.FORWARD * length
	var rotation := Basis(Vector3.DOWN, TAU / ray_count)
	var origin_2d := Vector2(origin.x, origin.z)
	var collider: Object = null
	var terrain: Object = null
	var distance: float
	if _node_3d:
		_node_3d.set_collision_mask(_raycaster.layers)
		_node_3d.set_position(origin)
	else:
		_node_2d.set_collision_mask(_raycaster.layers)
		_node_2d.set_position(origin_2d)
	for index in range(HEADER_SIZE, HEADER_SIZE + ray_count):
		distance = -1.0
		if _node_3d:
			_node_3d.set_target_position(ray)
			_node_3d.force_raycast_update()
			if _node_3d.is_colliding():
				collider = _node_3d.get_collider()
				distance = origin.distance_to(_node_3d.get_collision_point())
		else:
			_node_2d.set_target_position(Vector2(ray.x, ray.z))
			_node_2d.force_raycast_update()
			if _node_2d.is_colliding():
				collider = _node_2d.get_collider()
				distance = origin_2d.distance_to(_node_2d.get_collision_point())
		if distance >= 0.0 and collider != terrain:
			if collider is StaticBody3D or _Raycaster.is_terrain(collider):
				terrain = collider
			else:
				distance = _raycaster.cast(origin, origin + ray)
		entry[index] = distance
		ray = rotation * ray
	return entry
