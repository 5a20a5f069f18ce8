extends Node3D
## Draws the locations that one agent remembers. Opacity shows confidence.

const Character := preload("character.gd")
const Palette := preload("palette.gd")
const NodeFactory := preload("node_factory.gd")
const MeshBuilder := preload("mesh_builder.gd")
const PIN_HEIGHT := 3.0
const PIN_SIZE := 1.15
const HAZARD_LABEL_RANGE := 50.0

var markers: Array[Dictionary] = []

var _character: Character
var _scenario: Dictionary
## By marker.
var _pins: Dictionary[Dictionary, Node3D] = {}
var _pin_meshes: Dictionary[String, Mesh] = {}
var _ring_mesh: Mesh
var _time := 0.0


func _init(character: Character, scenario: Dictionary) -> void:
	_character = character
	_scenario = scenario
	var ring := MeshBuilder.new()
	ring.add_ring(Color.WHITE, Vector3.ZERO, 0.93, 1.0, true)
	ring.add_ring(Color(1.0, 1.0, 1.0, 0.16), Vector3.ZERO, 0.01, 0.93)
	_ring_mesh = ring.commit()
	character.forager.agent.remembered.connect(_update_markers)


func _process(delta: float) -> void:
	_time += delta
	for pin: Node3D in _pins.values():
		pin.position.y = PIN_HEIGHT + sin(_time * 2.0 + pin.position.x) * 0.18
		# A pin shrinks as the character approaches, so that it does not occlude the character.
		var scale_factor := smoothstep(3.5, 6.0, pin.position.distance_to(_character.position))
		pin.visible = scale_factor > 0.1
		pin.scale = Vector3.ONE * maxf(scale_factor, 0.1) * PIN_SIZE


static func get_marker_color(marker: Dictionary) -> Color:
	var color := Palette.BAD.lightened(0.2) if marker.kind == "hazard" else Palette.MEMORY
	return Color(color, lerpf(0.12, 1.0, marker.confidence))


## The list arrives with every decision and rarely changes, so only changed markers are rebuilt.
func _update_markers(remembered: Array[Dictionary]) -> void:
	markers = remembered
	var stale_pins := _pins
	_pins = {}
	for marker in markers:
		if marker not in _pins:
			_pins[marker] = stale_pins[marker] if marker in stale_pins else _add_marker(marker)
			stale_pins.erase(marker)
	for pin: Node in stale_pins.values():
		pin.get_parent().queue_free()


## Returns the pin, whose parent is the root of the marker.
func _add_marker(marker: Dictionary) -> Node3D:
	if marker.type not in _pin_meshes:
		_pin_meshes[marker.type] = _build_pin_mesh(Palette.get_type_color(_scenario, marker.type))
	var color := get_marker_color(marker)
	var group := Node3D.new()
	add_child(group)
	var ring := NodeFactory.add_mesh(
		group, _ring_mesh, NodeFactory.create_transparent_material(color)
	)
	ring.position = marker.position + Vector3.UP * 0.12
	ring.scale = Vector3.ONE * (maxf(marker.radius, 1.0) + 0.6)
	var pin_material := NodeFactory.create_transparent_material(Color(Color.WHITE, color.a * 0.8))
	var pin := NodeFactory.add_mesh(group, _pin_meshes[marker.type], pin_material)
	pin.position = marker.position
	# Tilted to face the camera.
	pin.rotation.x = -0.85
	var text := "%s %d%%" % [marker.type, roundi(marker.confidence * 100.0)]
	var label := NodeFactory.add_label_3d(pin, text, Color(color, sqrt(color.a)), 12)
	label.position.y = 0.45
	label.offset.y = 22.0
	if marker.kind == "hazard":
		label.visibility_range_end = HAZARD_LABEL_RANGE
	return pin


## A ghost shape with a sphere in `color`, the colour of the object type.
static func _build_pin_mesh(color: Color) -> Mesh:
	var builder := MeshBuilder.new()
	var base_color := Palette.MEMORY.lightened(0.7)
	builder.add_sphere(base_color, Vector3.ZERO, Vector3.ONE * 0.45, 10)
	builder.add_cone(base_color, Vector3.DOWN * 0.3, Vector3(0.54, 0.6, 0.45), 10)
	for x: float in [-0.36, 0.0, 0.36]:
		builder.add_sphere(base_color, Vector3(x, -0.62, 0.2), Vector3.ONE * 0.2)
	builder.add_sphere(color, Vector3(0.0, -0.33, 0.5), Vector3.ONE * 0.17)
	for side: float in [-1.0, 1.0]:
		builder.add_sphere(
			Palette.NIGHT, Vector3(side * 0.17, 0.07, 0.41), Vector3(0.08, 0.12, 0.08), 6
		)
	return builder.commit()
