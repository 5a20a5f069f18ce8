@tool
extends RefCounted
## The configuration warnings that the scene dock shows.

const _CollisionBounds := preload("collision_bounds.gd")
const _Coordinates := preload("coordinates.gd")
const NO_BODY := "Put this node under the Node2D or Node3D that it represents."
const NO_BRIDGE := "Add an ArenaBridge node to this scene, or make one an autoload."
const SMALL_VIEW_RADIUS := "View Radius is in pixels in 2D, and this one is very small. Try 200."
const DUPLICATE_ID := "Another agent in this scene has the same id. Give each its own Agent Id."
const NO_TYPE := "Set Type, or agents will know this only as its parent's name."
const NO_RADIUS := "Set Radius to this hazard's damage range, or agents will not avoid it."
const MIN_VIEW_RADIUS_2D := 16.0


static func get_agent_warnings(agent: ArenaAgent) -> PackedStringArray:
	var warnings := PackedStringArray()
	if agent.get_parent() is Node2D and agent.view_radius < MIN_VIEW_RADIUS_2D:
		warnings.append(SMALL_VIEW_RADIUS)
	if not agent.owner:
		return warnings
	var nodes := agent.owner.find_children("*", "", true, false)
	for node in nodes:
		if node is ArenaAgent and node != agent and _get_agent_id(node) == _get_agent_id(agent):
			warnings.append(DUPLICATE_ID)
			break
	# Any other scene may be instantiated under a bridge, and an autoload may create one.
	if _is_main_scene(agent.owner) and not _has_autoloads() and not nodes.any(_is_bridge):
		if not _is_bridge(agent.owner):
			warnings.append(NO_BRIDGE)
	return warnings


static func get_perceivable_warnings(perceivable: ArenaPerceivable) -> PackedStringArray:
	var warnings := PackedStringArray()
	if not _Coordinates.is_spatial(perceivable.get_parent()):
		warnings.append(NO_BODY)
	if not perceivable.type:
		warnings.append(NO_TYPE)
	var is_hazard := perceivable.kind == ArenaPerceivable.Kind.HAZARD
	var has_shape := _CollisionBounds.has_shapes(perceivable.get_parent())
	if is_hazard and perceivable.radius <= 0.0 and (perceivable.concealed or not has_shape):
		warnings.append(NO_RADIUS)
	return warnings


static func _get_agent_id(agent: ArenaAgent) -> String:
	return agent.agent_id if agent.agent_id else String(agent.get_parent().name)


static func _is_bridge(node: Node) -> bool:
	return node is ArenaBridge


static func _is_main_scene(root: Node) -> bool:
	var main_scene: String = ProjectSettings.get_setting("application/run/main_scene", "")
	var id := ResourceUID.text_to_id(main_scene)
	return (
		root.scene_file_path
		== (ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else main_scene)
	)


static func _has_autoloads() -> bool:
	return ProjectSettings.get_property_list().any(
		func(setting: Dictionary) -> bool: return setting.name.begins_with("autoload/")
	)
