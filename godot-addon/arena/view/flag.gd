extends Node3D
## Draws a capture point: a flag in its owner's colour, and a disc that shows capture progress.

const Palette := preload("palette.gd")
const CapturePoint := preload("../capture_point.gd")
const NodeFactory := preload("node_factory.gd")
const MeshBuilder := preload("mesh_builder.gd")
const POLE_HEIGHT := 4.6

var _point: CapturePoint
var _scenario: Dictionary
var _owner_material := NodeFactory.create_transparent_material(Color.WHITE)
var _challenger_material := NodeFactory.create_transparent_material(Color.WHITE)
var _disc: MeshInstance3D


func _init(point: CapturePoint, scenario: Dictionary) -> void:
	_point = point
	_scenario = scenario
	position = point.position
	var radius := point.perceivable.radius
	var builder := MeshBuilder.new()
	builder.add_ring(Color(Color.WHITE, 0.25), Vector3.UP * 0.04, 0.01, radius)
	builder.add_ring(Color.WHITE, Vector3.UP * 0.06, radius - 0.25, radius)
	builder.add_cone(
		Color.LIGHT_GRAY, Vector3.UP * POLE_HEIGHT / 2.0, Vector3(0.1, POLE_HEIGHT, 0.1)
	)
	builder.add_box(Color.WHITE, Vector3(1.1, POLE_HEIGHT - 0.9, 0.0), Vector3(2.1, 1.8, 0.06))
	NodeFactory.add_mesh(self, builder.commit(), _owner_material)
	var disc := MeshBuilder.new()
	disc.add_ring(Color(Color.WHITE, 0.75), Vector3.ZERO, 0.01, radius)
	_disc = NodeFactory.add_mesh(self, disc.commit(), _challenger_material)
	_disc.position.y = 0.09
	NodeFactory.add_label_3d(self, point.name, Palette.TEXT, 12).position.z = radius + 1.0


func _process(_delta: float) -> void:
	_owner_material.albedo_color = Palette.get_team_color(_scenario, _point.owner_team)
	_challenger_material.albedo_color = Palette.get_team_color(_scenario, _point.challenger)
	_disc.scale = Vector3.ONE * maxf(_point.progress, 0.001)
