extends Node3D
## The character, memory markers and path of one forager.

const Character := preload("character.gd")
const Forager := preload("../forager.gd")
const MemoryMarkers := preload("memory_markers.gd")
const NodeFactory := preload("node_factory.gd")
const Teammate := preload("../teammate.gd")
const PathView := preload("path_view.gd")

var character: Character
var memory_markers: MemoryMarkers
var path_view: PathView


func _init(forager: Forager, scenario: Dictionary, color: Color, material: Material) -> void:
	character = Character.new(forager, color, material)
	if forager is Teammate:
		NodeFactory.add_label_3d(character, forager.name, color.lightened(0.45), 14).offset.y = -44.0
	memory_markers = MemoryMarkers.new(character, scenario)
	path_view = PathView.new(forager, color)
	for child: Node in [character, memory_markers, path_view]:
		add_child(child)


func begin_episode() -> void:
	character.begin_episode()
	path_view.begin_episode()
