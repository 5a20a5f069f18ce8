extends RefCounted
## Makes the plain nodes that the view is built from.

const Palette := preload("palette.gd")


static func add_mesh(parent: Node, mesh: Mesh, material: Material) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = mesh
	node.material_override = material
	parent.add_child(node)
	return node


## Adds `count` instances of `mesh` that take one draw call.
static func add_multimesh(parent: Node, mesh: Mesh, material: Material, count: int) -> MultiMesh:
	var node := MultiMeshInstance3D.new()
	node.multimesh = MultiMesh.new()
	node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	# Without instance colours, the mesh's vertex colours are lost.
	node.multimesh.use_colors = true
	node.multimesh.mesh = mesh
	node.multimesh.instance_count = count
	for index in count:
		node.multimesh.set_instance_color(index, Color.WHITE)
	node.material_override = material
	parent.add_child(node)
	return node.multimesh


## Adds a billboard label with a fixed size on screen.
static func add_label_3d(parent: Node, text: String, color: Color, size: int) -> Label3D:
	var label := Label3D.new()
	label.text = text
	label.modulate = color
	label.outline_modulate = Color(Palette.NIGHT, color.a)
	label.font_size = size * 2
	label.outline_size = 10
	label.pixel_size = 0.0005
	label.fixed_size = true
	label.no_depth_test = true
	# Drawn over the transparent ground markers.
	label.render_priority = 2
	label.outline_render_priority = 1
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	parent.add_child(label)
	return label


## An unshaded material, which is not dimmed outside the view radius.
static func create_transparent_material(tint: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.vertex_color_use_as_albedo = true
	material.albedo_color = tint
	return material
