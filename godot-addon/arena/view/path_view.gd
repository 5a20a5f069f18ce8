extends Node3D
## Draws one forager's trail in this episode, and its planned route.

const Forager := preload("../forager.gd")
const NodeFactory := preload("node_factory.gd")
const MeshBuilder := preload("mesh_builder.gd")
const SPACING := 0.8
const MAX_TRAIL_DOTS := 1000
const MAX_ROUTE_DOTS := 200
const HEIGHT := 0.11

var trail := PackedVector2Array()

var _forager: Forager
var _trail_dots: MultiMesh
var _route_dots: MultiMesh
var _target_marker: MeshInstance3D
var _trail_dot_count := 0


func _init(forager: Forager, color: Color) -> void:
	_forager = forager
	var route_material := NodeFactory.create_transparent_material(color.lightened(0.7))
	var trail_material := NodeFactory.create_transparent_material(Color(1.0, 0.95, 0.8, 0.3))
	_trail_dots = NodeFactory.add_multimesh(
		self, _build_ring_mesh(0.0, 0.13), trail_material, MAX_TRAIL_DOTS
	)
	_route_dots = NodeFactory.add_multimesh(
		self, _build_ring_mesh(0.0, 0.14), route_material, MAX_ROUTE_DOTS
	)
	_target_marker = NodeFactory.add_mesh(self, _build_ring_mesh(0.42, 0.6), route_material)
	begin_episode()


# Sampled per tick, so that a low frame rate does not skip corners.
func _physics_process(_delta: float) -> void:
	var point := _forager.get_ground_position()
	if trail and trail[-1].distance_to(point) < SPACING * 0.9:
		return
	trail.append(point)
	if trail.size() > MAX_TRAIL_DOTS:
		trail.remove_at(0)
	_trail_dots.set_instance_transform(
		_trail_dot_count % MAX_TRAIL_DOTS, _get_ground_transform(point)
	)
	_trail_dots.visible_instance_count = trail.size()
	_trail_dot_count += 1


func _process(_delta: float) -> void:
	var count := 0
	_target_marker.visible = _forager.agent.is_playing() and not _forager.waypoints.is_empty()
	if _target_marker.visible:
		# Placed from the target backwards, so that the dots do not move with the forager.
		var corners := _forager.waypoints.duplicate()
		corners.push_front(_forager.get_ground_position())
		var point: Vector2 = corners.pop_back()
		_target_marker.transform = _get_ground_transform(point)
		while corners and count < MAX_ROUTE_DOTS:
			point = point.move_toward(corners[-1], SPACING)
			if point.is_equal_approx(corners[-1]):
				corners.pop_back()
			_route_dots.set_instance_transform(count, _get_ground_transform(point))
			count += 1
	_route_dots.visible_instance_count = count


func begin_episode() -> void:
	trail.clear()
	_trail_dot_count = 0
	_trail_dots.visible_instance_count = 0


static func _get_ground_transform(point: Vector2) -> Transform3D:
	return Transform3D(Basis.IDENTITY, Vector3(point.x, HEIGHT, point.y))


static func _build_ring_mesh(inner: float, outer: float) -> Mesh:
	var builder := MeshBuilder.new()
	builder.add_ring(Color.WHITE, Vector3.ZERO, inner, outer)
	return builder.commit()
