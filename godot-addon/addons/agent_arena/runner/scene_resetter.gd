extends RefCounted
## Puts a game back in its initial state, and notices when the game changes its own scene.

const _StateSnapshot := preload("state_snapshot.gd")

## The times that the game has loaded its current scene again since the last `reset`.
var reload_count := 0

var _tree: SceneTree
var _packed_scene: PackedScene
var _snapshot: _StateSnapshot
## The root's children that are not part of any scene.
var _permanent_nodes: Array[Node]
var _scene_id := 0
var _scene_path := ""


## Call after the autoloads' `_ready` and before that of the first scene.
func _init(tree: SceneTree, autoloads: Array[Node]) -> void:
	_tree = tree
	_packed_scene = load(tree.current_scene.scene_file_path)
	_snapshot = _StateSnapshot.new(autoloads, tree.current_scene)
	_permanent_nodes = tree.root.get_children()
	_permanent_nodes.erase(tree.current_scene)


func reset(random_seed: int) -> void:
	_tree.paused = false
	# A game may add its bullets or its next level directly to the root.
	for node in _tree.root.get_children():
		if is_instance_valid(node) and node not in _permanent_nodes:
			node.free()
	_replace_worlds()
	Engine.time_scale = 1.0
	_snapshot.restore()
	seed(random_seed)
	var scene := _packed_scene.instantiate()
	_snapshot.relink(scene)
	# As in a normal start, `current_scene` is set before the scene's `_ready`.
	scene.tree_entered.connect(_tree.set_current_scene.bind(scene), CONNECT_ONE_SHOT)
	_tree.root.add_child(scene)
	_scene_path = ""
	check_reload()
	reload_count = 0


## Returns true once for each reload.
func check_reload() -> bool:
	var scene := _tree.current_scene
	if not scene or scene.get_instance_id() == _scene_id:
		return false
	var is_reload := scene.scene_file_path == _scene_path
	_scene_id = scene.get_instance_id()
	_scene_path = scene.scene_file_path
	reload_count += int(is_reload)
	return is_reload


## A physics space that has held bodies reports contacts in another order, so positions would drift.
func _replace_worlds() -> void:
	# The renderer uses the previous world until the new one is set.
	var previous := _tree.root.world_3d
	var world := World3D.new()
	world.fallback_environment = previous.fallback_environment
	_tree.root.world_3d = world
	_tree.root.world_2d = World2D.new()
