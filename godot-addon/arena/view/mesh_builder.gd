extends RefCounted
## Joins built-in meshes into one with vertex colours, so that a model is one draw call.

var _surface := SurfaceTool.new()


func _init() -> void:
	_surface.begin(Mesh.PRIMITIVE_TRIANGLES)


func add_sphere(color: Color, center: Vector3, radii: Vector3, sides: int = 8) -> void:
	var sphere := SphereMesh.new()
	sphere.radial_segments = sides
	sphere.rings = maxi((sides >> 1) - 1, 1)
	_add_primitive(sphere, color, Transform3D(Basis.from_scale(radii * 2.0), center), sides > 8)


## [param size] is the bottom radius, the height and the top radius.
func add_cone(
	color: Color,
	center: Vector3,
	size: Vector3,
	sides: int = 7,
	euler_angles: Vector3 = Vector3.ZERO
) -> void:
	var cylinder := CylinderMesh.new()
	cylinder.bottom_radius = size.x
	cylinder.height = size.y
	cylinder.top_radius = size.z
	cylinder.radial_segments = sides
	cylinder.rings = 0
	_add_primitive(cylinder, color, Transform3D(Basis.from_euler(euler_angles), center), false)


func add_box(color: Color, center: Vector3, size: Vector3) -> void:
	_add_primitive(BoxMesh.new(), color, Transform3D(Basis.from_scale(size), center), false)


## A flat ring around [param center], or a disc if [param inner_radius] is 0.
func add_ring(
	color: Color, center: Vector3, inner_radius: float, outer_radius: float, is_dashed: bool = false
) -> void:
	var sides := 32 if inner_radius else 14
	_surface.set_color(color)
	_surface.set_normal(Vector3.UP)
	for side in range(0, sides, 2 if is_dashed else 1):
		var a := Vector3.RIGHT.rotated(Vector3.UP, TAU * side / sides)
		var b := a.rotated(Vector3.UP, TAU / sides)
		var corners: Array[Vector3] = [a * inner_radius, b * outer_radius, a * outer_radius]
		if inner_radius:
			corners.append_array([a * inner_radius, b * inner_radius, b * outer_radius])
		for corner in corners:
			_surface.add_vertex(center + corner)


func commit() -> ArrayMesh:
	_surface.index()
	return _surface.commit()


func _add_primitive(
	mesh: PrimitiveMesh, color: Color, transform: Transform3D, is_smooth: bool
) -> void:
	var arrays := mesh.get_mesh_arrays()
	var points: PackedVector3Array = transform * (arrays[Mesh.ARRAY_VERTEX] as PackedVector3Array)
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	_surface.set_color(color)
	for first_index in range(0, indices.size(), 3):
		var a := points[indices[first_index]]
		var normal := (points[indices[first_index + 2]] - a).cross(
			points[indices[first_index + 1]] - a
		)
		if normal.length_squared() < 1e-12:
			continue
		for corner in 3:
			var point := points[indices[first_index + corner]]
			_surface.set_normal((point - transform.origin if is_smooth else normal).normalized())
			_surface.add_vertex(point)
