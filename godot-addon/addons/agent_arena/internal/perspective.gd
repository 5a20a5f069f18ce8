extends RefCounted
## Detects a side-view 2D game from evidence that gravity acts on the agent's body.
##
## CharacterBody2D's default motion mode is no evidence, since many top-down games leave it on.
## Neither is a variable named gravity, which they keep from the template or use for a fake height.

enum _Evidence {
	GRAVITY_ON_VELOCITY = 1,
	FLOOR_CHECK = 2,
	JUMP = 4,
	ENGINE_GRAVITY = 8,
	DOWNWARD_ACCELERATION = 16,
	UPWARD_IMPULSE = 32,
}

const _ProjectScripts := preload("project_scripts.gd")
const PATTERNS: Dictionary[int, String] = {
	_Evidence.GRAVITY_ON_VELOCITY:
	r"(?i)(vel|motion|move|speed)\w*(\.y\s*[+-]?=.*grav|\s*\+=.*(get_?gravity|total_?gravity))",
	_Evidence.FLOOR_CHECK: r"(?i)is_?on_?floor",
	_Evidence.JUMP: r"(?i)jump",
	_Evidence.ENGINE_GRAVITY: r"(?i)(get|default|total)_?gravity",
	_Evidence.DOWNWARD_ACCELERATION: r"(?im)^\s*[\w.]*(vel|motion)\w*\.y\s*\+=",
	_Evidence.UPWARD_IMPULSE: r"(?i)(vel|motion)\w*\.y\s*=\s*-\s*\d",
}
const SCRIPT_PATH_PATTERN := r"res://[^\"'\n]+\.gd\b"
const COMMENT_PATTERN := r"(?m)(#|\s//).*$"

## By script instance id.
static var _evidence_cache: Dictionary[int, int] = {}


static func is_side_view(node: Node) -> bool:
	if node is not Node2D:
		return false
	var body := _find_physics_body(node)
	var has_engine_gravity := _has_engine_gravity()
	if body is CharacterBody2D and body.motion_mode == CharacterBody2D.MOTION_MODE_FLOATING:
		return false
	if body is RigidBody2D and not body.freeze and not body.custom_integrator:
		if body.gravity_scale > 0.0 and has_engine_gravity:
			return true
	var evidence := _collect_evidence(body)
	if evidence & _Evidence.ENGINE_GRAVITY and not has_engine_gravity:
		return false
	var has_floor := evidence & _Evidence.FLOOR_CHECK != 0
	var has_impulse := evidence & _Evidence.UPWARD_IMPULSE != 0
	var is_falling := evidence & _Evidence.DOWNWARD_ACCELERATION != 0
	var is_jumper := has_floor and (has_impulse or evidence & _Evidence.JUMP)
	return (
		is_jumper
		or (is_falling and (has_floor or has_impulse))
		or evidence & _Evidence.GRAVITY_ON_VELOCITY
	)


## Returns the nearest physics body at or above `node`, or else `node`.
static func _find_physics_body(node: Node) -> Node:
	var candidate := node
	while candidate and candidate is not PhysicsBody2D:
		candidate = candidate.get_parent()
	return candidate if candidate else node


static func _has_engine_gravity() -> bool:
	var direction: Vector2 = ProjectSettings.get_setting("physics/2d/default_gravity_vector")
	return direction.y * ProjectSettings.get_setting("physics/2d/default_gravity") > 0.0


## Movement code may be in the body, in a state machine below it, or in a scene script above it.
static func _collect_evidence(body: Node) -> int:
	var nodes := body.find_children("*", "", true, false)
	var ancestor := body
	while ancestor:
		nodes.append(ancestor)
		ancestor = ancestor.get_parent()
	var evidence := 0
	for node in nodes:
		evidence |= _read_evidence(node.get_script())
	return evidence


## Includes the script's base classes, and the helpers that it names, such as a machine's states.
static func _read_evidence(script: Script) -> int:
	if not script:
		return 0
	var id := script.get_instance_id()
	if id not in _evidence_cache:
		var code := RegEx.create_from_string(COMMENT_PATTERN).sub(script.source_code, "", true)
		_evidence_cache[id] = 0
		for flag in PATTERNS:
			if RegEx.create_from_string(PATTERNS[flag]).search(code):
				_evidence_cache[id] |= flag
		for other: Script in [script.get_base_script()] + _list_helpers(code):
			var evidence := _read_evidence(other)
			_evidence_cache[id] |= evidence
	return _evidence_cache[id]


## The scripts that `code` names by path or by class, and that belong to no node.
static func _list_helpers(code: String) -> Array:
	var paths := RegEx.create_from_string(SCRIPT_PATH_PATTERN).search_all(code).map(
		func(found: RegExMatch) -> String: return found.get_string()
	)
	for global_class in ProjectSettings.get_global_class_list():
		if code.contains("%s." % global_class.class):
			paths.append(global_class.path)
	return paths.filter(ResourceLoader.exists).map(ResourceLoader.load).filter(_is_helper)


static func _is_helper(script: Script) -> bool:
	return (
		script != null
		and not script.resource_path.begins_with(_ProjectScripts.ADDON_DIRECTORY)
		and not ClassDB.is_parent_class(script.get_instance_base_type(), &"Node")
	)
