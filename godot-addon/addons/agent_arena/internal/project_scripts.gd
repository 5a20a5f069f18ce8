extends RefCounted
## The source code of the game's own scripts. It is empty in an exported game.

const ADDON_DIRECTORY := "res://addons/agent_arena"

static var _source := ""


static func has_match(pattern: String) -> bool:
	if not _source:
		_source = "\n" + _read_directory("res://")
	return RegEx.create_from_string(pattern).search(_source) != null


static func _read_directory(path: String) -> String:
	var sources := PackedStringArray()
	for file in DirAccess.get_files_at(path):
		if file.get_extension() in ["gd", "cs"]:
			sources.append(FileAccess.get_file_as_string(path.path_join(file)))
	for directory in DirAccess.get_directories_at(path):
		if path.path_join(directory) != ADDON_DIRECTORY and not directory.begins_with("."):
			sources.append(_read_directory(path.path_join(directory)))
	return "\n".join(sources)
