extends RefCounted
## Decides when to ask the bridge for the next episode, and detects a game that never adds an agent.

const _AgentRegistry := preload("agent_registry.gd")
const _BridgeConnection := preload("bridge_connection.gd")
const NO_AGENT_TIMEOUT_SECONDS := 3.0

## Whether `request_if_due` will send a request.
var is_due := false
## Whether a request has been sent and not yet answered.
var is_awaiting_episode := false

var _connection: _BridgeConnection
var _registry: _AgentRegistry
var _is_sent := false
var _rest_frame_count := 0
var _idle_since_msec := 0
var _has_requested_without_agent := false
## Whether the game added its agents in response to a request.
var _spawns_agents := false


func _init(connection: _BridgeConnection, registry: _AgentRegistry) -> void:
	_connection = connection
	_registry = registry


## Call in each process frame, so that one passes between an episode's end and the request.
func update_due() -> void:
	is_due = not _registry.episodes and not _is_sent and _rest_frame_count == 0


## Call in each physics frame with no episode.
func advance_rest() -> void:
	_rest_frame_count = maxi(_rest_frame_count - 1, 0)


## With no agent, a listener of `episode_requested` gets one request in which to add one.
func request_if_due(episode_requested: Signal) -> void:
	if not is_due or _is_sent or _registry.episodes:
		return
	is_awaiting_episode = false
	if _registry.agents.is_empty():
		var idle_seconds := (Time.get_ticks_msec() - _idle_since_msec) / 1000.0
		var is_overdue := idle_seconds > NO_AGENT_TIMEOUT_SECONDS
		if not is_overdue and (_has_requested_without_agent or not _spawns_agents):
			return
		if _has_requested_without_agent or not episode_requested.get_connections():
			_is_sent = true
			_report_missing_agent()
			return
		_has_requested_without_agent = true
		_idle_since_msec = Time.get_ticks_msec()
	is_awaiting_episode = true
	_is_sent = not _has_requested_without_agent
	_connection.send({"type": "ready"})


## Call when every agent is new: any earlier request was for other agents, or for none.
func on_agents_replaced(has_episode: bool) -> void:
	_is_sent = false
	_spawns_agents = _has_requested_without_agent and has_episode
	_has_requested_without_agent = false


## The next request is due after `rest_seconds`.
func on_episodes_ended(rest_seconds: float) -> void:
	is_due = false
	_is_sent = false
	_idle_since_msec = Time.get_ticks_msec()
	_rest_frame_count = roundi(rest_seconds * Engine.physics_ticks_per_second)


func on_connected() -> void:
	_is_sent = false
	_idle_since_msec = Time.get_ticks_msec()
	_rest_frame_count = 0
	_has_requested_without_agent = false


func _report_missing_agent() -> void:
	var text := "The scene has no agent. Add an ArenaAgent node under a body."
	push_warning("Agent Arena: " + text)
	_connection.send({"type": "fault", "text": text})
