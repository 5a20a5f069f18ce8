extends RefCounted
## Matches nodes by `name:`, `group:`, `class:` or `scene:`.

const _Suggestions := preload("../internal/suggestions.gd")

static var _root_names: Dictionary[String, String] = {}

var text: String
var kind: String
var value: String
var has_matched := false
## The matches that are in the tree, oldest first.
var nodes: Array[Node] = []
## Called with each node when it first matches, and again if it re-enters the tree.
var on_match: Callable


func _init(selector_text: String) -> void:
	text = selector_text
	kind = text.get_slice(":", 0)
	value = text.substr(kind.length() + 1).strip_edges()
	if kind == "scene" and not value.begins_with("res://"):
		value = "*/" + value
	elif kind == "name" and "/" in value:
		value = "*/" + value.trim_prefix("/")


func matches(node: Node) -> bool:
	match kind:
		"name":
			return str(node.get_path()).match(value) if "/" in value else _has_name(node)
		"group":
			return node.is_in_group(value)
		"class":
			return node.is_class(value) or _has_script_class(node)
	return node.scene_file_path.match(value)


func add(node: Node) -> void:
	has_matched = true
	nodes.append(node)
	node.tree_exiting.connect(_remove.bind(node), CONNECT_ONE_SHOT)
	if on_match:
		on_match.call(node)


## Returns "" unless this selects a class that does not exist.
func get_class_problem() -> String:
	if kind != "class" or ClassDB.class_exists(value):
		return ""
	var names := ProjectSettings.get_global_class_list().map(
		func(entry: Dictionary) -> String: return entry.class
	)
	if value in names:
		return ""
	var suggestion := _Suggestions.describe(value, names + Array(ClassDB.get_class_list()))
	return 'there is no class "%s".%s' % [value, suggestion]


## Suggests what in `tree` the selector may have meant.
func describe_near_matches(tree: SceneTree) -> String:
	var candidates := []
	for node in tree.root.find_children("*", "", true, false):
		match kind:
			"name":
				candidates.append(node.name)
			"group":
				candidates.append_array(node.get_groups())
			"class":
				candidates.append(node.get_script().get_global_name() if node.get_script() else "")
				candidates.append(node.get_class())
			_:
				candidates.append(node.scene_file_path.get_file())
	return _Suggestions.describe(value.get_file(), candidates)


func _remove(node: Node) -> void:
	nodes.erase(node)


## Godot renames a spawned node whose name is taken, so its scene's own name counts too.
func _has_name(node: Node) -> bool:
	var path := node.scene_file_path
	if not path or not node.name.begins_with("@"):
		return node.name.match(value)
	if path not in _root_names:
		_root_names[path] = (load(path) as PackedScene).get_state().get_node_name(0)
	return _root_names[path].match(value)


func _has_script_class(node: Node) -> bool:
	var script: Script = node.get_script()
	while script and script.get_global_name() != value:
		script = script.get_base_script()
	return script != null
