extends RefCounted
## Restores the game state that outlives a scene: autoloads, static variables, the resources that
## scripts share, and saved games.

const ADDON_PATH := "res://addons/agent_arena/"
## The launcher's `user://`. No file is deleted from any other.
const SCRATCH_DIRECTORY := "agent-arena-bridge/saves/"
const ENGINE_DIRECTORIES: Array[String] = ["logs", "shader_cache", "vulkan"]
const STATE_USAGE := PROPERTY_USAGE_SCRIPT_VARIABLE

## By object: the values of its script variables.
var _values: Dictionary[Object, Dictionary] = {}
## A dictionary key does not keep a resource loaded.
var _references: Array[RefCounted] = []
## Each is `[object, variable, path within the scene]`.
var _scene_links: Array[Array] = []
## By autoload node.
var _children: Dictionary[Node, Array] = {}
var _files: Dictionary[String, PackedByteArray] = {}
var _scene: Node


## Call after the autoloads' `_ready` and before that of `scene`.
func _init(autoloads: Array[Node], scene: Node) -> void:
	_scene = scene
	for autoload in autoloads:
		_children[autoload] = autoload.get_children()
		for node: Node in [autoload] + autoload.find_children("*", "", true, false):
			_capture(node)
	for entry in ProjectSettings.get_global_class_list():
		if not entry.path.begins_with(ADDON_PATH) and ResourceLoader.has_cached(entry.path):
			_capture(load(entry.path))
	for node: Node in [scene] + scene.find_children("*", "", true, false):
		if node.get_script():
			_capture(node.get_script())
			for variable in _list_variables(node):
				var value: Variant = node.get(variable)
				if value is Resource and value is not PackedScene:
					_capture(value)
	for path in list_saved_files():
		_files[path] = FileAccess.get_file_as_bytes(path)


static func list_saved_files(directory: String = "user://") -> PackedStringArray:
	var paths := PackedStringArray()
	if SCRATCH_DIRECTORY not in OS.get_user_data_dir():
		return paths
	for file in DirAccess.get_files_at(directory):
		paths.append(directory.path_join(file))
	for child in DirAccess.get_directories_at(directory):
		if child not in ENGINE_DIRECTORIES:
			paths.append_array(list_saved_files(directory.path_join(child)))
	return paths


static func delete_saved_files() -> void:
	for path in list_saved_files():
		DirAccess.remove_absolute(path)


## Call between freeing the old scene and creating the new one.
func restore() -> void:
	for object: Variant in _values.keys():
		if not is_instance_valid(object):
			continue
		for variable: String in _values[object]:
			var value: Variant = _values[object][variable]
			# A setter may have side effects, so an unchanged variable is left alone.
			var is_freed := typeof(value) == TYPE_OBJECT and not is_instance_valid(value)
			if not is_freed and not _is_equal(object.get(variable), value):
				object.set(variable, _copy(value))
	for autoload: Variant in _children.keys():
		for child: Node in autoload.get_children() if is_instance_valid(autoload) else []:
			# Only a scene's instance: other nodes may be a pool that the autoload still refers to.
			if child not in _children[autoload] and child.scene_file_path:
				child.free()
	delete_saved_files()
	for path in _files:
		FileAccess.open(path, FileAccess.WRITE).store_buffer(_files[path])


## Points the variables that referred to nodes of the first scene at those of `scene`.
func relink(scene: Node) -> void:
	for link in _scene_links:
		if is_instance_valid(link[0]):
			link[0].set(link[1], scene.get_node_or_null(link[2]))


func _capture(object: Object) -> void:
	if object in _values or not (object is Script or object.get_script()):
		return
	_values[object] = {}
	if object is RefCounted:
		_references.append(object)
	for variable in _list_variables(object):
		var value: Variant = object.get(variable)
		if value is Node and (value == _scene or _scene.is_ancestor_of(value)):
			_scene_links.append([object, variable, _scene.get_path_to(value)])
		else:
			_values[object][variable] = _copy(value)
			_capture_contents(value)


func _capture_contents(value: Variant) -> void:
	if value is RefCounted:
		_capture(value)
	elif value is Array or value is Dictionary:
		for item: Variant in value.values() if value is Dictionary else value:
			_capture_contents(item)


## For a script, these are its static variables.
static func _list_variables(object: Object) -> PackedStringArray:
	var names := PackedStringArray()
	for property in object.get_property_list():
		if property.usage & STATE_USAGE:
			names.append(property.name)
	return names


static func _is_equal(a: Variant, b: Variant) -> bool:
	return typeof(a) == typeof(b) and a == b


static func _copy(value: Variant) -> Variant:
	if value is Array or value is Dictionary:
		return value.duplicate(true)
	return value.duplicate() if typeof(value) > TYPE_ARRAY else value
