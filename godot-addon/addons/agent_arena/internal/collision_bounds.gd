@tool
extends RefCounted
## Measures a node by its collision shapes, in the bridge's coordinates.

const _Coordinates := preload("coordinates.gd")
const PRECISION := 0.001

## Aligned with the world's axes, and relative to the node's position. Zero with no shape.
var box := AABB()
## Half the longest side, which does not depend on the node's rotation.
var radius := 0.0


func _init(node: Node) -> void:
	var origin := _Coordinates.get_position(node)
	for shape in _find_shapes(node):
		var local_box := _get_local_box(shape)
		if local_box.size == Vector3.ZERO:
			continue
		var transform := _Coordinates.get_transform(shape)
		var shape_box := transform * local_box
		var sides := local_box.size * transform.basis.get_scale().abs()
		if _is_round(shape):
			shape_box = AABB(transform.origin - sides / 2.0, sides)
		shape_box.position -= origin
		box = box.merge(shape_box) if radius else shape_box
		var longest_side := box.get_longest_axis_size() if radius else sides[sides.max_axis_index()]
		radius = snappedf(longest_side / 2.0, PRECISION)


static func has_shapes(node: Node) -> bool:
	return node != null and not _find_shapes(node).is_empty()


## Returns `size`, and `offset` unless the box is centered on the node.
func describe() -> Dictionary:
	if not radius:
		return {}
	var offset := box.get_center().snappedf(PRECISION)
	var description := {"size": box.size.snappedf(PRECISION)}
	if offset:
		description.offset = offset
	return description


## The nearest shapes win, so that a body's own shape is not merged with its detection area.
static func _find_shapes(node: Node) -> Array[Node]:
	var level := node.get_children()
	while level:
		var shapes := level.filter(_is_shape)
		if shapes:
			var enabled := shapes.filter(func(shape: Node) -> bool: return not shape.disabled)
			return enabled if enabled else shapes
		var next_level: Array[Node] = []
		for child in level:
			next_level.append_array(child.get_children())
		level = next_level
	return []


static func _is_shape(node: Node) -> bool:
	return (
		node is CollisionShape2D
		or node is CollisionPolygon2D
		or node is CollisionShape3D
		or node is CollisionPolygon3D
	)


static func _is_round(node: Node) -> bool:
	var shape: Variant = node.get(&"shape")
	return shape is CircleShape2D or shape is SphereShape3D


static func _get_local_box(node: Node) -> AABB:
	if node is CollisionShape3D:
		return node.shape.get_debug_mesh().get_aabb() if node.shape else AABB()
	var rect := Rect2()
	if node is CollisionShape2D:
		rect = node.shape.get_rect() if node.shape else rect
	elif node.polygon:
		rect.position = node.polygon[0]
		for point: Vector2 in node.polygon:
			rect = rect.expand(point)
	if node is CollisionPolygon3D:
		var corner := Vector3(rect.position.x, rect.position.y, -node.depth / 2.0)
		return AABB(corner, Vector3(rect.size.x, rect.size.y, node.depth))
	return AABB(_Coordinates.to_3d(rect.position), _Coordinates.to_3d(rect.size))
