@tool
extends Node
## The base of the nodes that give their parent ArenaAgent ready-made actions or senses.

const _NO_AGENT := "Put this node under an ArenaAgent."

var _agent: ArenaAgent


func _enter_tree() -> void:
	if Engine.is_editor_hint() or _agent:
		return
	_agent = get_parent() as ArenaAgent
	if _agent:
		_agent._components.append(self)
		_attach()
	else:
		push_error("Agent Arena: the parent of %s must be an ArenaAgent." % get_path())


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_agent):
		_agent._components.erase(self)


func _get_configuration_warnings() -> PackedStringArray:
	return [] if get_parent() is ArenaAgent else [_NO_AGENT]


## Declares the actions.
func _attach() -> void:
	pass


## Called at the first tick of each episode, before `_sense`.
func _begin_episode() -> void:
	pass


## Called before the last row, which includes `changes`.
func _end_episode(_changes: Dictionary) -> void:
	pass


## Called between decisions, ten times in a second. Returns true to request a decision.
func _poll() -> bool:
	return false


## Called before each decision, to add to `changes` or to write entries to `numbers`.
func _sense(_changes: Dictionary, _numbers: PackedFloat64Array) -> void:
	pass


func _find_sibling(script: Script) -> Node:
	for component in _agent._components:
		if is_instance_of(component, script):
			return component
	return null


static func _to_ticks(seconds: float) -> int:
	return maxi(roundi(seconds * Engine.physics_ticks_per_second), 1)
