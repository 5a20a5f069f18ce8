@tool
class_name ArenaAgent
extends Node
## Lets an AI agent control a body: its parent [Node2D] or [Node3D], another node, or none.
##
## Declare what the agent can do with [method add_action], and keep [member health],
## [member score] and [member inventory] up to date. An [ArenaBridge] sends the rest.
## Leaving the scene tree, even to change parent, interrupts the agent's episode. To outlive a
## scene, put the agent under an autoload and call [method set_body].

## The reason for the agent's latest decision, for display. Not sent to a headless game.
@warning_ignore("unused_signal")
signal decided(reason: String)
## The remembered locations, for display. Each marker has [code]type[/code], [code]kind[/code],
## [code]position[/code], [code]radius[/code] and [code]confidence[/code].
@warning_ignore("unused_signal")
signal remembered(markers: Array[Dictionary])
## Emitted once per tick, before the game's [method Node._physics_process]. Await it in handlers:
## unlike [signal SceneTree.physics_frame], it suspends movement while the game is paused.
@warning_ignore("unused_signal")
signal ticked

const _Action := preload("internal/action.gd")
const _AgentEpisode := preload("internal/agent_episode.gd")
const _AgentComponent := preload("internal/agent_component.gd")
const _Coordinates := preload("internal/coordinates.gd")
const _ConfigurationWarnings := preload("internal/configuration_warnings.gd")
const GROUP := &"arena_agents"

## The key of the agent's memory. Defaults to the parent's name.
@export var agent_id := "":
	set(value):
		agent_id = value
		update_configuration_warnings()
## The view distance in the game's units (pixels in 2D), height included.
@export_range(0.0, 1000.0, 0.1, "or_greater") var view_radius := 10.0:
	set(value):
		view_radius = value
		_mark_state_dirty()
		update_configuration_warnings()
## Whether it sees [member ArenaPerceivable.concealed] objects outside their radius.
@export var sees_concealed := false:
	set(value):
		sees_concealed = value
		_mark_state_dirty()
## The physics layers on which static bodies and tiles hide the objects behind them.
@export_flags_2d_physics var view_blocking_layers := 0:
	set(value):
		view_blocking_layers = value
		_mark_state_dirty()
## Reports the body's size and rotation, whether it is on a floor, and a 3D camera's direction.
@export var reports_body := false
## Offers the query tool [code]take_screenshot[/code], for models that accept images.
@export var allows_screenshots := false
## The maximum of [member health].
@export var max_health := 100.0:
	set(value):
		max_health = value
		_mark_state_dirty()
## Requests a decision when a new object comes into view, even during an action.
@export var interrupt_on_sighting := true
## The maximum number of ticks between decisions. With 0, only triggers request one.
@export_range(0, 600, 1, "or_greater") var decide_every_ticks := 0
## A call with a position parameter fails after this many ticks with no change in the agent's
## position, score or inventory. Any other call gets 12 times as long. 0 disables the timeout.
@export_range(0, 3600, 1, "or_greater") var stall_timeout_ticks := 300

## Optional for a game without health.
var health := 100.0:
	set(value):
		if _episode and value != health:
			_episode.is_dirty = true
		health = value
## Higher is better. Memory compares episodes by it.
var score := 0.0:
	set(value):
		if _episode and value != score:
			_episode.is_dirty = true
		score = value
## Item names to counts.
var inventory := {}:
	set(value):
		inventory = value
		_mark_state_dirty()
## Additional agent state, as JSON-like values.
var fields := {}:
	set(value):
		fields = value
		_mark_state_dirty()

var _actions: Array[_Action] = []
var _bridge: ArenaBridge
var _slot := -1
var _episode: _AgentEpisode
@warning_ignore("unused_private_class_variable")
var _components: Array[_AgentComponent] = []
var _disabled_actions := PackedStringArray()
var _assigned_body: Node
var _has_assigned_body := false
## Null while the body is absent from the tree.
var _active_body: Node
## Where the body was when it became absent.
var _last_body_position := Vector3.ZERO


func _enter_tree() -> void:
	if not Engine.is_editor_hint():
		if not _has_assigned_body:
			_active_body = get_parent() if _Coordinates.is_spatial(get_parent()) else null
		add_to_group(GROUP)
		get_tree().call_group(ArenaBridge.GROUP, &"_add_agent", self)


func _get_configuration_warnings() -> PackedStringArray:
	return _ConfigurationWarnings.get_agent_warnings(self)


## Declares an action. Call it in [method Node._ready] or earlier. [param params] is a list of
## [ArenaParam]. [param handler] is given an [ArenaCall] each time that the action is chosen.
func add_action(action_name: String, description: String, params: Array, handler: Callable) -> void:
	_add_action(action_name, description, params, handler)


## Offers or withdraws a declared action, as the game's mode changes. A running call continues.
## An agent with no enabled action is not asked for decisions.
func set_action_enabled(action_name: String, is_enabled: bool) -> void:
	if not _find_action(action_name):
		push_error("Agent Arena: set_action_enabled('%s') names no declared action." % action_name)
	elif is_enabled == (action_name in _disabled_actions):
		if is_enabled:
			_disabled_actions.remove_at(_disabled_actions.find(action_name))
		else:
			_disabled_actions.append(action_name)
		_mark_state_dirty()


## Makes [param node], a [Node2D] or [Node3D], the body in place of the parent. While it is null or
## outside the tree, the episode goes on: the agent keeps its last position and sees no objects.
func set_body(node: Node) -> void:
	if node and not _Coordinates.is_spatial(node):
		push_error("Agent Arena: set_body needs a Node2D or Node3D; got %s." % node)
		return
	if is_instance_valid(_assigned_body):
		_assigned_body.tree_entered.disconnect(_activate_body)
		_assigned_body.tree_exiting.disconnect(_activate_body)
	_has_assigned_body = true
	_assigned_body = node
	if node:
		node.tree_entered.connect(_activate_body.bind(node))
		node.tree_exiting.connect(_activate_body.bind(null))
	_activate_body(node if node and node.is_inside_tree() else null)


## Returns the body, or null while there is none in the tree.
func get_body() -> Node:
	return _active_body


## Reports an event at the agent's position.
func report(event: String, text: String, interrupts: bool = true) -> void:
	_report({"event": event, "text": text}, interrupts)


## Reports damage at the agent's position. Does not change [member health].
## [param source] is the object type that caused it, if the agent can know that.
func report_damage(amount: float, source: String = "", interrupts: bool = true) -> void:
	var event := {"event": "damage", "amount": amount}
	if source:
		event.source = source
	_report(event, interrupts)


## Ends the episode for this agent alone. Its last position and [member score] are sent at once,
## so the game may move or reset it straight after.
func end_episode(cause: ArenaBridge.Cause, detail: String = "") -> void:
	if _episode:
		_bridge._end_episodes([_episode], cause, detail)


## Starts a new episode for this agent alone, as after a respawn, while the others play on. It has
## the scenario, map and goal of the latest [method ArenaBridge.start_episode].
func start_episode() -> void:
	if _bridge:
		_bridge._restart_episode(self)


## Whether it is in an episode now.
func is_playing() -> bool:
	return _episode != null


## Returns the visible node named [param object_name], or null.
func find_visible(object_name: String) -> Node:
	if _episode:
		for tracked in _episode.visibility.visible:
			if tracked.name == object_name and not tracked.is_removed:
				return tracked.body
	return null


## A built-in action has `traits`, and yields its name to an action of the game's own.
func _add_action(
	action_name: String, description: String, params: Array, handler: Callable, traits := {}
) -> void:
	if _slot >= 0:
		push_error(
			(
				"Agent Arena: add_action('%s') ran after the agent joined. Call it in _ready."
				% action_name
			)
		)
		return
	var existing := _find_action(action_name)
	if existing and traits:
		return
	if existing and existing.is_built_in():
		_actions.erase(existing)
	# An `Array[ArenaParam]` parameter would reject the untyped arrays that games pass.
	var typed_params: Array[ArenaParam] = []
	typed_params.assign(params)
	_actions.append(_Action.new(action_name, description, typed_params, handler))
	_actions.back().spec.merge(traits)


func _find_action(action_name: String) -> _Action:
	for action in _actions:
		if action.name == action_name:
			return action
	return null


func _set_built_in_enabled(action_name: String, is_enabled: bool) -> void:
	var action := _find_action(action_name)
	if action and action.is_built_in():
		set_action_enabled(action_name, is_enabled)


func _activate_body(node: Node) -> void:
	if node == _active_body:
		return
	_last_body_position = _get_body_position()
	_active_body = node
	if node:
		for action in _actions:
			action.set_position_encoding(node)
	if _episode:
		_episode.update_body()


func _get_body_position() -> Vector3:
	if is_instance_valid(_active_body) and _active_body.is_inside_tree():
		return _Coordinates.get_position(_active_body)
	return _last_body_position


func _mark_state_dirty() -> void:
	if _episode:
		_episode.mark_state_dirty()


func _report(event: Dictionary, interrupts: bool) -> void:
	if _episode:
		event.position = _get_body_position()
		_episode.report(event, interrupts)
