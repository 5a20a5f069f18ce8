extends RefCounted
## Builds the meshes of the map's entities.

const Entity := preload("../entity.gd")
const Palette := preload("palette.gd")
const MeshBuilder := preload("mesh_builder.gd")
const Kind := ArenaPerceivable.Kind
const HORIZONTAL_ROTATION := Vector3(0.0, 0.0, PI / 2.0)
## The model shader animates vertices with this alpha as flames.
const FLAME_ALPHA := 0.8
const FLAME_CORE := Color(1.0, 0.9, 0.45, FLAME_ALPHA)


static func build_entity_mesh(entity: Entity) -> Mesh:
	var builder := MeshBuilder.new()
	var color := Color(entity.spec.get("color", Palette.LEAVES))
	match entity.spec.get("shape", entity.perceivable.kind):
		"bush":
			_add_bush(builder, color)
		"log":
			_add_logs(builder, color)
		"flame":
			_add_fire(builder, color, entity.perceivable.radius)
		"hole":
			_add_hole(builder, color, entity.perceivable.radius)
		"bench":
			_add_bench(builder, color)
		"furnace":
			_add_furnace(builder, color)
		"anvil":
			_add_anvil(builder, color)
		Kind.OBSTACLE:
			_add_tree(builder, color)
		_:
			_add_rock(builder, color)
	return builder.commit()


static func build_grass_mesh() -> Mesh:
	var builder := MeshBuilder.new()
	for tilt: float in [-0.45, 0.35]:
		var position := Vector3(-tilt * 0.4, 0.2, 0.0)
		builder.add_cone(
			Palette.GRASS.lightened(0.2), position, Vector3(0.11, 0.5, 0), 4, Vector3(0, 0, tilt)
		)
	return builder.commit()


static func add_shadow(builder: MeshBuilder, radius: float) -> void:
	var position := Vector3(radius * 0.2, 0.02, -radius * 0.05)
	builder.add_ring(Palette.GRASS.darkened(0.22), position, 0.0, radius)


static func add_flame(builder: MeshBuilder, color: Color, position: Vector3, height: float) -> void:
	builder.add_cone(
		Color(color, FLAME_ALPHA),
		position + Vector3.UP * height / 2.0,
		Vector3(0.32, 1, 0) * height,
		5
	)
	var core_position := position + Vector3(0.0, 0.3, 0.14) * height
	builder.add_cone(FLAME_CORE, core_position, Vector3(0.24, 0.6, 0.0) * height, 5)


static func _add_bush(builder: MeshBuilder, color: Color) -> void:
	add_shadow(builder, 0.7)
	builder.add_sphere(Palette.LEAVES, Vector3(0.0, 0.38, 0.0), Vector3(0.6, 0.48, 0.6))
	builder.add_sphere(color, Vector3(0.0, 0.88, 0.0), Vector3.ONE * 0.21, 6)
	for index in 5:
		builder.add_sphere(
			color, _get_circle_point(index, 5, 0.47) + Vector3.UP * 0.6, Vector3.ONE * 0.2, 6
		)


static func _add_logs(builder: MeshBuilder, color: Color) -> void:
	add_shadow(builder, 0.7)
	for position: Vector3 in [
		Vector3(0, 0.22, 0.23), Vector3(0.1, 0.22, -0.23), Vector3(0, 0.58, 0)
	]:
		builder.add_cone(color, position, Vector3(0.23, 1.2, 0.23), 7, HORIZONTAL_ROTATION)
		builder.add_cone(
			color.lightened(0.55), position, Vector3(0.16, 1.24, 0.16), 7, HORIZONTAL_ROTATION
		)


static func _add_rock(builder: MeshBuilder, color: Color) -> void:
	add_shadow(builder, 0.68)
	builder.add_sphere(color, Vector3(0.0, 0.28, 0.0), Vector3(0.6, 0.48, 0.5), 6)
	builder.add_sphere(color.darkened(0.15), Vector3(0.48, 0.14, 0.3), Vector3(0.3, 0.24, 0.3), 6)


static func _add_fire(builder: MeshBuilder, color: Color, radius: float) -> void:
	builder.add_ring(Color("3b2520"), Vector3.UP * 0.02, 0.0, radius)
	builder.add_ring(Color(color.darkened(0.35), FLAME_ALPHA), Vector3.UP * 0.06, 0.0, radius * 0.8)
	add_flame(builder, color, Vector3.ZERO, radius * 1.25)
	for index in 5:
		add_flame(
			builder,
			color,
			_get_circle_point(index, 5, radius * 0.55),
			radius * (0.5 + 0.15 * (index % 2))
		)


static func _add_hole(builder: MeshBuilder, color: Color, radius: float) -> void:
	builder.add_ring(Palette.BARK, Vector3.UP * 0.02, 0.0, radius)
	builder.add_ring(color.lerp(Palette.BARK, 0.4), Vector3.UP * 0.05, 0.0, radius * 0.86)
	builder.add_ring(color, Vector3.UP * 0.08, 0.0, radius * 0.68)
	for index in 9:
		var size := Vector3(0.22, 0.14, 0.2) * (1.0 + 0.3 * (index % 2))
		builder.add_sphere(
			Palette.BARK.lightened(0.2), _get_circle_point(index, 9, radius * 0.97), size, 5
		)


static func _add_bench(builder: MeshBuilder, color: Color) -> void:
	add_shadow(builder, 1.15)
	builder.add_box(color, Vector3(0.0, 0.85, 0.0), Vector3(1.9, 0.2, 1.1))
	for x: float in [-0.75, 0.75]:
		builder.add_box(color.darkened(0.35), Vector3(x, 0.4, 0.0), Vector3(0.2, 0.8, 0.9))
	builder.add_box(Color("66738a"), Vector3(-0.45, 1.05, 0.0), Vector3(0.3, 0.25, 0.3))
	builder.add_box(Color("8794ab"), Vector3(-0.45, 1.25, 0.0), Vector3(0.7, 0.18, 0.38))
	builder.add_box(Palette.BARK, Vector3(0.45, 1.0, 0.1), Vector3(0.1, 0.1, 0.65))
	builder.add_box(Color("8794ab"), Vector3(0.45, 1.04, -0.22), Vector3(0.4, 0.18, 0.18))


static func _add_furnace(builder: MeshBuilder, color: Color) -> void:
	add_shadow(builder, 1.3)
	builder.add_box(color, Vector3(0.0, 0.7, 0.0), Vector3(1.8, 1.4, 1.4))
	builder.add_cone(color.darkened(0.25), Vector3(0.0, 1.95, -0.1), Vector3(0.7, 1.1, 0.4), 6)
	builder.add_box(Palette.NIGHT, Vector3(0.0, 0.55, 0.68), Vector3(1.0, 0.9, 0.1))
	add_flame(builder, Color.DARK_ORANGE, Vector3(0.0, 0.1, 0.8), 0.9)
	add_flame(builder, Color.DARK_ORANGE, Vector3(0.0, 2.45, -0.1), 0.7)


static func _add_anvil(builder: MeshBuilder, color: Color) -> void:
	add_shadow(builder, 1.05)
	builder.add_cone(Palette.BARK, Vector3.UP * 0.25, Vector3(0.8, 0.5, 0.7), 8)
	builder.add_box(color.darkened(0.3), Vector3.UP * 0.75, Vector3(0.55, 0.5, 0.45))
	builder.add_box(color, Vector3(0.1, 1.15, 0.0), Vector3(1.3, 0.35, 0.65))
	builder.add_cone(
		color, Vector3(-0.9, 1.15, 0.0), Vector3(0.22, 0.7, 0.0), 6, HORIZONTAL_ROTATION
	)


static func _add_tree(builder: MeshBuilder, color: Color) -> void:
	add_shadow(builder, 1.25)
	builder.add_cone(Palette.BARK, Vector3.UP * 0.45, Vector3(0.3, 0.9, 0.22), 5)
	for tier in 3:
		var size := Vector3(1.15 - 0.27 * tier, 1.35, 0.0)
		builder.add_cone(color.lightened(0.08 * tier), Vector3.UP * (1.4 + 0.65 * tier), size)


static func _get_circle_point(index: int, count: int, radius: float) -> Vector3:
	return Vector3.BACK.rotated(Vector3.UP, TAU * index / count) * radius
