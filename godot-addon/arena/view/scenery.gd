extends Node3D
## Draws the ground and the entities, dimmed outside every forager's view radius.

const Character := preload("character.gd")
const Entity := preload("../entity.gd")
const Flag := preload("flag.gd")
const Forager := preload("../forager.gd")
const Models := preload("models.gd")
const Palette := preload("palette.gd")
const CapturePoint := preload("../capture_point.gd")
const NodeFactory := preload("node_factory.gd")
const World := preload("../world.gd")
const BORDER_WIDTH := 1.6
const MAX_GRASS_INSTANCES := 600
## The length of the shaders' `viewers` array.
const MAX_VIEWERS := 16

var model_material := ShaderMaterial.new()

var _ground_material := ShaderMaterial.new()
var _concealed_material := NodeFactory.create_transparent_material(Color(0.8, 0.8, 0.9, 0.2))
var _meshes: Dictionary[Array, Mesh] = {}
var _concealed: Dictionary[Entity, MeshInstance3D] = {}


func _init() -> void:
	model_material.shader = preload("model.gdshader")
	_ground_material.shader = preload("ground.gdshader")
	var grass := Palette.GRASS
	_ground_material.set_shader_parameter(&"grass", Vector3(grass.r, grass.g, grass.b))


func show_world(world: World, scenario: Dictionary) -> void:
	for child in get_children():
		child.queue_free()
	_concealed.clear()
	_add_ground(world.bounds)
	for entity: Entity in world.get_children():
		if entity is CapturePoint:
			add_child(Flag.new(entity as CapturePoint, scenario))
		else:
			_add_entity(entity)


func update_visibility(characters: Array[Character]) -> void:
	var viewers := PackedVector3Array()
	for character in characters:
		viewers.append(Vector3(character.position.x, character.position.z, character.view_radius))
	viewers.resize(MAX_VIEWERS)
	for material: ShaderMaterial in [model_material, _ground_material]:
		material.set_shader_parameter(&"viewers", viewers)
		material.set_shader_parameter(&"viewer_count", mini(characters.size(), MAX_VIEWERS))
	for entity: Entity in _concealed.keys():
		for character in characters:
			if _has_found(character.forager, entity):
				_concealed[entity].material_override = model_material
				_concealed.erase(entity)
				break


func _add_ground(bounds: Rect2) -> void:
	var plane := PlaneMesh.new()
	plane.size = bounds.grow(BORDER_WIDTH).size
	_ground_material.set_shader_parameter(&"half_size", bounds.end.x)
	NodeFactory.add_mesh(self, plane, _ground_material)
	var count := mini(int(bounds.get_area() / 14.0), MAX_GRASS_INSTANCES)
	var grass_instances := NodeFactory.add_multimesh(
		self, Models.build_grass_mesh(), model_material, count
	)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for index in count:
		var point := bounds.position + bounds.size * Vector2(random.randf(), random.randf())
		var orientation := Basis(Vector3.UP, random.randf_range(-1.0, 1.0))
		grass_instances.set_instance_transform(
			index, Transform3D(orientation, Vector3(point.x, 0.0, point.y))
		)


func _add_entity(entity: Entity) -> void:
	var kind := entity.perceivable.kind
	var key := [kind, entity.spec.type]
	if key not in _meshes:
		_meshes[key] = Models.build_entity_mesh(entity)
	var node := NodeFactory.add_mesh(self, _meshes[key], model_material)
	node.position = entity.position
	if kind == ArenaPerceivable.Kind.OBSTACLE:
		node.scale = Vector3.ONE * (0.45 + entity.perceivable.radius * 0.8)
	elif kind == ArenaPerceivable.Kind.RESOURCE:
		node.rotation.y = sin(entity.position.x * 7.0)
		entity.tree_exiting.connect(node.queue_free)
	if entity.perceivable.concealed:
		node.material_override = _concealed_material
		_concealed[entity] = node


static func _has_found(forager: Forager, entity: Entity) -> bool:
	# `find_visible` returns null once the hazard has ended the forager's episode.
	var is_inside := (
		forager.get_ground_position().distance_to(entity.get_ground_position())
		< entity.perceivable.radius
	)
	return is_inside or forager.agent.find_visible(entity.perceivable.object_name) != null
