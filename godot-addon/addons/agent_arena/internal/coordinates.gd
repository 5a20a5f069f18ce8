extends RefCounted
## Converts between 2D and 3D. A 2D point (x, y) is (x, 0, y), so up the screen is north.


static func is_spatial(node: Node) -> bool:
	return node is Node3D or node is Node2D


static func get_position(node: Node) -> Vector3:
	if node is Node3D:
		return (node as Node3D).get_global_position()
	var point := (node as Node2D).get_global_position()
	return Vector3(point.x, 0.0, point.y)


static func get_transform(node: Node) -> Transform3D:
	if node is Node3D:
		return (node as Node3D).global_transform
	var transform := (node as Node2D).global_transform
	return Transform3D(to_3d(transform.x), Vector3.UP, to_3d(transform.y), to_3d(transform.origin))


## Positions are comparable only between nodes with the same id.
static func get_world_id(node: Node) -> int:
	if node is Node3D:
		return (node as Node3D).get_world_3d().get_instance_id()
	var layer := (node as Node2D).get_canvas_layer_node()
	# Such a layer, a HUD for example, is in screen coordinates.
	if layer and not layer.follow_viewport_enabled:
		return layer.get_instance_id()
	return (node as Node2D).get_world_2d().get_instance_id()


static func to_3d(point: Vector2) -> Vector3:
	return Vector3(point.x, 0.0, point.y)


static func to_ground(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z)
