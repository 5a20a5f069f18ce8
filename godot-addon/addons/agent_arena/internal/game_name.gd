extends RefCounted
## The name that memory knows a game by. The launcher computes the same one.

## What the project manager proposes, in each language of the editor.
const DEFAULT_NAMES: JSON = preload("default_project_names.json")


## A hash of the path distinguishes projects that have no name of their own.
static func get_project_name() -> String:
	var project_name: String = ProjectSettings.get_setting("application/config/name", "")
	if project_name and project_name not in DEFAULT_NAMES.data:
		return project_name
	# An exported game has no project directory.
	var directory := ProjectSettings.globalize_path("res://").trim_suffix("/")
	var path_hash := (directory if directory else OS.get_executable_path()).sha256_text().left(12)
	return "%s %s" % [project_name if project_name else "Unnamed game", path_hash]
