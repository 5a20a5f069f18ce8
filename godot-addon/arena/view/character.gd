extends Node3D
## One forager's animated model. It interpolates towards the forager's per-tick position.

const Entity := preload("../entity.gd")
const Forager := preload("../forager.gd")
const Models := preload("models.gd")
const Palette := preload("palette.gd")
const NodeFactory := preload("node_factory.gd")
const MeshBuilder := preload("mesh_builder.gd")
const MODEL_SCALE := 1.35
const FUR_COLOR := Color("ffe9c4")
const DAMAGE_LABEL_INTERVAL_SECONDS := 0.4

var forager: Forager
var color: Color
var view_radius := 0.0
var is_thinking := false

var _model: MeshInstance3D
var _torch: MeshInstance3D
var _feet: Array[MeshInstance3D] = []
var _thinking_dots: Array[MeshInstance3D] = []
var _crafting_label: Label3D
var _damage_overlay := NodeFactory.create_transparent_material(Palette.BAD)
var _base_view_radius := 0.0
var _time := 0.0
var _walk_blend := 0.0
var _pending_damage := 0.0
var _last_damage_label_time := 0.0


func _init(source_forager: Forager, hat_color: Color, material: Material) -> void:
	forager = source_forager
	color = hat_color
	var shadow := MeshBuilder.new()
	shadow.add_ring(Color.BLACK, Vector3.UP * 0.1, 0.0, 0.85)
	NodeFactory.add_mesh(
		self, shadow.commit(), NodeFactory.create_transparent_material(Color(1.0, 1.0, 1.0, 0.2))
	)
	_model = NodeFactory.add_mesh(self, _build_model_mesh(), material)
	_model.scale = Vector3.ONE * MODEL_SCALE
	_torch = NodeFactory.add_mesh(_model, _build_torch_mesh(), material)
	for side: float in [-1.0, 1.0]:
		var foot := MeshBuilder.new()
		foot.add_sphere(Palette.BARK, Vector3(side * 0.25, 0.1, 0.1), Vector3(0.17, 0.12, 0.25))
		_feet.append(NodeFactory.add_mesh(_model, foot.commit(), material))
	_damage_overlay.vertex_color_use_as_albedo = false
	_damage_overlay.albedo_color.a = 0.0
	_model.material_overlay = _damage_overlay
	# Meshes, because a label's text does not update while lockstep waits.
	for x: float in [-0.55, 0.0, 0.55]:
		var dot := MeshBuilder.new()
		dot.add_sphere(Palette.GOLD, Vector3(x, 4.1, 0.0), Vector3.ONE * 0.19, 10)
		var dot_material := NodeFactory.create_transparent_material(Color.WHITE)
		_thinking_dots.append(NodeFactory.add_mesh(self, dot.commit(), dot_material))
	_crafting_label = NodeFactory.add_label_3d(self, "", Palette.GOLD, 16)
	_crafting_label.position.z = 1.8
	forager.collected.connect(_on_collected)
	forager.crafted.connect(_on_crafted)
	forager.damaged.connect(_on_damaged)


func _process(delta: float) -> void:
	_time += delta
	var offset := forager.position - position
	var is_walking := offset.length() > 0.05
	position += offset * _get_smoothing_weight(22.0, delta)
	view_radius = lerpf(view_radius, forager.agent.view_radius, _get_smoothing_weight(6.0, delta))
	_torch.visible = forager.agent.view_radius > _base_view_radius or forager.agent.sees_concealed
	if is_walking or is_thinking or not forager.agent.is_playing():
		var heading := atan2(offset.x, offset.z) if is_walking else 0.0
		_model.rotation.y = lerp_angle(
			_model.rotation.y, heading, _get_smoothing_weight(12.0, delta)
		)
	_walk_blend = move_toward(_walk_blend, float(is_walking), delta * 8.0)
	var swing := sin(_time * 15.0) * _walk_blend
	var is_dead := forager.agent.health <= 0.0
	_model.position.y = absf(swing) * 0.22 + (0.6 if is_dead else 0.0)
	_model.rotation.z = PI / 2.0 if is_dead else swing * 0.08 + sin(_time * 2.5) * 0.05
	_feet[0].position.z = swing * 0.3
	_feet[1].position.z = -swing * 0.3
	for index in _thinking_dots.size():
		_thinking_dots[index].visible = is_thinking and index <= int(_time * 3.0) % 3
	_crafting_label.text = forager.describe_crafting()
	_damage_overlay.albedo_color.a = move_toward(_damage_overlay.albedo_color.a, 0.0, delta * 2.0)
	if _pending_damage >= 1.0 and _time > _last_damage_label_time + DAMAGE_LABEL_INTERVAL_SECONDS:
		_show_floating_text("-%d" % roundi(_pending_damage), Palette.BAD)
		_pending_damage = 0.0
		_last_damage_label_time = _time


func begin_episode() -> void:
	position = forager.position
	view_radius = 0.0
	_base_view_radius = forager.agent.view_radius


func _on_collected(item: Entity) -> void:
	_show_floating_text("+1 %s" % item.spec.type, Color(item.spec.color).lightened(0.5))


func _on_crafted(recipe: Dictionary) -> void:
	_show_floating_text("Made %s!" % recipe.item, Palette.GOLD)


func _on_damaged(amount: float) -> void:
	_pending_damage += amount
	_damage_overlay.albedo_color.a = 0.75


func _show_floating_text(text: String, tint: Color) -> void:
	var label := NodeFactory.add_label_3d(self, text, tint, 20)
	label.top_level = true
	label.position = position + Vector3.UP * 3.0
	var tween := label.create_tween().set_parallel()
	tween.tween_property(label, "position:y", 7.0, 1.1)
	for property: String in ["modulate:a", "outline_modulate:a"]:
		tween.tween_property(label, property, 0.0, 0.4).set_delay(0.7)
	tween.finished.connect(label.queue_free)


func _build_model_mesh() -> Mesh:
	var builder := MeshBuilder.new()
	builder.add_sphere(FUR_COLOR, Vector3(0.0, 0.75, 0.0), Vector3(0.6, 0.64, 0.56), 16)
	builder.add_box(
		Palette.BARK.lightened(0.15), Vector3(0.0, 0.65, -0.58), Vector3(0.62, 0.6, 0.32)
	)
	builder.add_cone(
		color, Vector3(0.0, 1.58, -0.22), Vector3(0.44, 0.7, 0.03), 10, Vector3(-0.4, 0, 0)
	)
	builder.add_sphere(Color.WHITE, Vector3(0.0, 1.92, -0.36), Vector3.ONE * 0.13)
	builder.add_sphere(Color("e8875f"), Vector3(0.0, 0.84, 0.56), Vector3(0.08, 0.06, 0.07))
	for side: float in [-1.0, 1.0]:
		builder.add_sphere(
			Palette.NIGHT, Vector3(side * 0.21, 1.0, 0.45), Vector3(0.09, 0.12, 0.08)
		)
		builder.add_sphere(
			Color.WHITE, Vector3(side * 0.21 - 0.02, 1.07, 0.5), Vector3.ONE * 0.035, 6
		)
		builder.add_sphere(
			Color("ff9f9a"), Vector3(side * 0.37, 0.82, 0.41), Vector3(0.11, 0.08, 0.06)
		)
		builder.add_sphere(FUR_COLOR, Vector3(side * 0.63, 0.6, 0.1), Vector3.ONE * 0.16, 10)
	return builder.commit()


func _build_torch_mesh() -> Mesh:
	var builder := MeshBuilder.new()
	builder.add_cone(Palette.BARK, Vector3(0.75, 0.9, 0.2), Vector3(0.05, 0.9, 0.09))
	Models.add_flame(builder, Color.DARK_ORANGE, Vector3(0.75, 1.3, 0.2), 0.65)
	return builder.commit()


static func _get_smoothing_weight(rate: float, delta: float) -> float:
	return 1.0 - exp(-rate * delta)
