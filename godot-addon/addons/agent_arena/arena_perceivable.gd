@tool
class_name ArenaPerceivable
extends Node
## Lets agents see its parent, a [Node2D] or [Node3D], while that is visible and in range.

## A property that agents observe has changed.
signal changed

enum Kind {
	RESOURCE,  ## A collectible item.
	HAZARD,  ## Causes damage within [member radius].
	STATION,  ## A crafting station.
	OBSTACLE,  ## Blocks movement. Seeing one does not interrupt an agent.
	AGENT,  ## Another player. Its position is not remembered.
	OTHER,  ## Anything else, such as a door, a lever or an exit.
}

const _ConfigurationWarnings := preload("internal/configuration_warnings.gd")
const GROUP := &"arena_perceivables"

## The object type, such as "coin". Memory identifies objects by type and position.
@export var type := "":
	set(value):
		type = value
		changed.emit()
		update_configuration_warnings()
## How memory and the default agent treat it.
@export var kind := Kind.OTHER:
	set(value):
		kind = value
		changed.emit()
		update_configuration_warnings()
## The object's radius, or the damage radius of a hazard. With 0, the parent's collision shapes
## give its radius and size.
@export_range(0.0, 100.0, 0.1, "or_greater") var radius := 0.0:
	set(value):
		radius = value
		changed.emit()
		update_configuration_warnings()
## Seen only within [member radius], or by an agent with [member ArenaAgent.sees_concealed].
@export var concealed := false:
	set(value):
		concealed = value
		changed.emit()
## Additional properties. Assign a new dictionary to change them.
@export var fields := {}:
	set(value):
		fields = value
		changed.emit()

## The name that agents see: the parent's, with a numeric suffix if it is not unique.
var object_name := ""


func _enter_tree() -> void:
	if not Engine.is_editor_hint():
		add_to_group(GROUP)
		get_tree().call_group(ArenaBridge.GROUP, &"_add_perceivable", self)


func _get_configuration_warnings() -> PackedStringArray:
	return _ConfigurationWarnings.get_perceivable_warnings(self)
