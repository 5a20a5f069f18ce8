class_name ArenaBridge
extends Node
## Connects the game to agent-arena-bridge. Add one to the scene, or make it an autoload.
##
## On [signal episode_requested], set the world up and call [method start_episode]. From then on
## each physics frame is one tick, until [method end_episode].

## [param config] holds the bridge's game settings, such as the seed.
signal connected(config: Dictionary)
## The connection closed or failed. The node reconnects automatically.
signal disconnected(reason: String)
## The previous episode is stored. [param episode] counts from 1 and continues across runs.
signal episode_requested(episode: int)
## Lockstep is about to redraw the window while it waits for the bridge. For visual feedback only:
## no frame passes, so deferred calls and [method CanvasItem.queue_redraw] take effect later.
signal waiting(elapsed_seconds: float)

enum Clock {
	LOCKSTEP,  ## No frame passes during a decision, so a run repeats exactly.
	REALTIME,  ## The game keeps running during a decision.
}
enum Cause {
	OBJECTIVE,  ## The goal was reached.
	DEATH,  ## Memory marks the source of the last damage as lethal.
	TIME,  ## Time ran out. With a score above 0, this is a partial success.
	DEFEAT,  ## The game was lost in another way.
	INTERRUPTED,  ## The episode was aborted, so memory does not rate the agent's strategy.
}

const _BridgeConnection := preload("internal/bridge_connection.gd")
const _AgentEpisode := preload("internal/agent_episode.gd")
const _AgentRegistry := preload("internal/agent_registry.gd")
const _BlockingWait := preload("internal/blocking_wait.gd")
const _EpisodeInfo := preload("internal/episode_info.gd")
const _EpisodeRequester := preload("internal/episode_requester.gd")
const _FrameTiming := preload("internal/frame_timing.gd")
const _GamePause := preload("internal/game_pause.gd")
const _Lifetime := preload("internal/lifetime.gd")
const _Screenshot := preload("internal/screenshot.gd")
const _LOCKSTEP_SETTINGS: JSON = preload("internal/lockstep_settings.json")
const GROUP := &"arena_bridge"

## These outlive a bridge whose scene is reloaded.
static var _is_first_instance := true
static var _expects_bridge := false

## Whether the world waits for decisions. The bridge's [code]--clock[/code] overrides this.
@export var clock := ArenaBridge.Clock.LOCKSTEP
## The delay between episodes. Ignored when headless.
@export_range(0.0, 60.0, 0.1, "suffix:s") var rest_seconds := 0.0
## The receive timeout. Heartbeats reset it while an agent decides.
@export_range(2.0, 600.0, 1.0, "suffix:s") var silence_seconds := 60.0:
	set(value):
		silence_seconds = value
		_connection.silence_seconds = value
## The game's name in memory. Defaults to the project's name.
@export var game_name := "":
	set(value):
		game_name = value
		_connection.game_name = value

## Pauses the game and its agents. Under [member SceneTree.paused] alone, agents are still asked.
var paused := false:
	set(value):
		paused = value
		_wait.is_interrupted = value

var _connection := _BridgeConnection.new()
var _registry := _AgentRegistry.new(_connection)
var _requester := _EpisodeRequester.new(_connection, _registry)
var _wait := _BlockingWait.new(_connection)
var _frame_timing := _FrameTiming.new()
var _game_pause := _GamePause.new()
var _tree: SceneTree
## Empty between episodes.
var _episode_info := {}
## Kept after the episode ends, for `ArenaAgent.start_episode`.
var _latest_episode_info := {}
var _is_reply_pending := false
## Set when a poll in the next frame could find nothing that matters.
var _skips_poll := false
var _owns_pause := false
var _is_paused_by_input := false
var _quits_on_disconnect := false
var _last_disconnect_reason := ""


## Runs as the scene loads, so before its navigation regions and maps read these settings. Built on
## a thread, they would be ready in a tick that depends on the agent's speed.
static func _static_init() -> void:
	for setting: String in _LOCKSTEP_SETTINGS.data:
		ProjectSettings.set_setting(setting, _LOCKSTEP_SETTINGS.data[setting])


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	# Runs first in each frame, so a tick observes the complete previous frame.
	process_physics_priority = -1_000_000
	process_priority = -1_000_000
	_connection.opened.connect(_on_opened)
	_connection.closed.connect(_on_closed)
	_connection.message_received.connect(_on_message)
	_wait.redrawing.connect(_on_redrawing)
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--arena-url="):
			_connection.url = argument.trim_prefix("--arena-url=")
		elif argument.begins_with("--arena-seed=") and _is_first_instance:
			seed(argument.trim_prefix("--arena-seed=").to_int())
		elif argument == "--arena-pace" and _is_first_instance:
			_FrameTiming.start_pacing(Engine.get_main_loop() as SceneTree)
		elif argument == "--arena-quit":
			_quits_on_disconnect = true
			_expects_bridge = true
			# No timeout: the parent process closes the socket on exit, and may stop at a breakpoint.
			_connection.silence_seconds = INF
	_is_first_instance = false


func _enter_tree() -> void:
	_tree = get_tree()
	_tree.root.close_requested.connect(_on_close_requested)
	for other in _tree.get_nodes_in_group(GROUP):
		if other != self and not _Lifetime.is_pending_deletion(other):
			push_error(
				(
					"Agent Arena: %s and %s are both ArenaBridge nodes. Remove one."
					% [other.get_path(), get_path()]
				)
			)
	add_to_group(GROUP)
	for agent: ArenaAgent in _tree.get_nodes_in_group(ArenaAgent.GROUP):
		_add_agent(agent)
	for perceivable: ArenaPerceivable in _tree.get_nodes_in_group(ArenaPerceivable.GROUP):
		_add_perceivable(perceivable)


func _exit_tree() -> void:
	_tree.root.close_requested.disconnect(_on_close_requested)
	_set_tree_paused(false)
	_frame_timing.set_single_step(false)
	_registry.send_last_rows(_registry.episodes)
	_connection.close()
	_reset()
	for agent: ArenaAgent in _registry.agents.duplicate():
		if is_instance_valid(agent):
			_resume_handlers(agent)


func _physics_process(_delta: float) -> void:
	# Each poll is a system call.
	if not _skips_poll:
		_connection.send_held_ticks()
		_connection.poll()
	_skips_poll = false
	if paused:
		_set_tree_paused(true)
		return
	if _is_paused_by_input:
		if _tree.paused:
			return
		_is_paused_by_input = false
		_wait.is_interrupted = false
	if (_registry.pending_agents or not _registry.episodes) and not _prepare_episodes():
		_set_tree_paused(true)
	elif _registry.episodes:
		_step()
	else:
		_idle()


func _process(_delta: float) -> void:
	_requester.update_due()
	if _connection.has_display:
		# A reset world is drawn before its first decision, and a wait causes no burst of ticks.
		var is_starting := _requester.is_due and clock == Clock.LOCKSTEP and _connection.is_open()
		_frame_timing.set_single_step(is_starting or _wait.has_redrawn)
		_wait.has_redrawn = false
	elif _registry.episodes:
		# Saves a script call in each tick. It is enabled again when the episodes end.
		set_process(false)


## Starts an episode for every agent. [param scenario] names the rules and [param map] the layout:
## strategies are remembered by scenario and places by map. [param details] may hold
## [code]needs[/code] (item counts that win), [code]max_ticks[/code], [code]bounds[/code]
## (a [Rect2] of the ground), [code]recipes[/code] and, in 2D, [code]perspective[/code]
## ("side_view" or "top_down"). The game must end the episode, also at [code]max_ticks[/code].
func start_episode(scenario: String, map: String, goal: String, details: Dictionary = {}) -> void:
	end_episode(Cause.INTERRUPTED, "the game started another episode")
	_registry.remove_pending_deletions()
	_episode_info = _EpisodeInfo.build(scenario, map, goal, details)
	_latest_episode_info = _episode_info
	_is_reply_pending = false
	_registry.perception.invalidate_all()
	for agent in _registry.agents:
		if agent._slot >= 0:
			_registry.start_episode(agent, _episode_info)


## Ends the episode for every agent that is still playing.
func end_episode(cause: ArenaBridge.Cause, detail: String = "") -> void:
	_episode_info = {}
	_end_episodes(_registry.episodes, cause, detail)


## Whether a bridge is connected.
func is_online() -> bool:
	return _connection.is_open()


## Connects, joins new agents and requests an episode. Returns false if the game must not advance.
func _prepare_episodes() -> bool:
	var is_lockstep := clock == Clock.LOCKSTEP
	# Only the first attempt is awaited, so that a game with no bridge stays playable.
	if is_lockstep and (_expects_bridge or _episode_info) and not _last_disconnect_reason:
		# An episode that starts in `_ready` is drawn once before its first decision.
		if _episode_info and Engine.get_process_frames() == 0:
			return false
		if _connection.is_connecting() and not _wait.wait_while(_connection.is_connecting):
			return false
	if not _connection.is_open():
		return true
	_join_pending_agents()
	_requester.request_if_due(episode_requested)
	if clock != Clock.LOCKSTEP:
		return true
	return _wait.wait_while(func() -> bool: return _requester.is_awaiting_episode)


func _step() -> void:
	var is_lockstep := clock == Clock.LOCKSTEP
	if not _is_reply_pending:
		if _owns_pause:
			_set_tree_paused(false)
		if _tree.paused:
			if not _game_pause.advance(_registry.episodes):
				return
		elif _game_pause.is_active:
			_game_pause.end(_registry.episodes)
		if is_lockstep:
			# A long wait would deliver these events, so a short one must too.
			Input.flush_buffered_events()
		_skips_poll = not _registry.send_tick(is_lockstep)
	if is_lockstep and not _skips_poll and _registry.is_awaiting_reply():
		_is_reply_pending = not _wait.wait_while(
			_registry.is_awaiting_reply, _registry.episodes.size()
		)
		if _is_reply_pending:
			_set_tree_paused(true)
			return
		_skips_poll = true
	elif _is_reply_pending:
		_is_reply_pending = false
		_wait.is_interrupted = false
	if _owns_pause:
		_set_tree_paused(false)
	_registry.act()


func _idle() -> void:
	_is_reply_pending = false
	_set_tree_paused(false)
	_game_pause.end([])
	_requester.advance_rest()
	if clock == Clock.LOCKSTEP and not _connection.has_display:
		OS.delay_usec(500)


func _set_tree_paused(should_pause: bool) -> void:
	# A pause that the game started is left for the game to end.
	if (
		(should_pause and not _tree.paused and is_inside_tree())
		or (_owns_pause and not should_pause)
	):
		_owns_pause = should_pause
		_tree.paused = should_pause


func _join_pending_agents() -> void:
	if _registry.pending_agents.is_empty():
		return
	_registry.remove_pending_deletions()
	if _registry.pending_agents.size() == _registry.agents.size():
		_requester.on_agents_replaced(not _episode_info.is_empty())
	for agent in _registry.join_pending_agents():
		if _episode_info:
			_registry.start_episode(agent, _episode_info)


## The bridge shows `text`, and ends a run that it started.
func _report_fault(text: String) -> void:
	_connection.send({"type": "fault", "text": text})


func _report_warning(text: String) -> void:
	_connection.send({"type": "warning", "text": text})


func _emit_episode_requested(episode: int) -> void:
	if not _episode_info and _connection.is_open():
		episode_requested.emit(episode)


func _add_agent(agent: ArenaAgent) -> void:
	if agent not in _registry.agents and not _Lifetime.is_pending_deletion(self):
		agent._bridge = self
		agent.tree_exiting.connect(_remove_agent.bind(agent), CONNECT_ONE_SHOT)
		_registry.add_agent(agent)


func _add_perceivable(perceivable: ArenaPerceivable) -> void:
	_registry.perception.add(perceivable)


func _remove_agent(agent: ArenaAgent) -> void:
	var was_playing := agent.is_playing()
	_registry.remove_agent(agent)
	if was_playing:
		_on_episode_ended()
	_resume_handlers(agent)


## Lets cancelled handlers return. Godot reports a coroutine suspended at exit as a leak.
func _resume_handlers(agent: ArenaAgent) -> void:
	agent.ticked.emit()


func _restart_episode(agent: ArenaAgent) -> void:
	if not _latest_episode_info:
		push_error(
			"Agent Arena: ArenaAgent.start_episode needs an earlier ArenaBridge.start_episode."
		)
		return
	agent.end_episode(Cause.INTERRUPTED, "the game started another episode")
	_episode_info = _latest_episode_info
	_registry.perception.invalidate_all()
	if agent._slot >= 0 and not agent.is_playing():
		_registry.start_episode(agent, _episode_info)


func _end_episodes(
	episodes: Array[_AgentEpisode], cause: ArenaBridge.Cause, detail: String
) -> void:
	# On an interruption, the game may already have reset its objects for the next episode.
	if episodes and cause != Cause.INTERRUPTED:
		_registry.perception.invalidate_all()
	for episode in episodes:
		# A `cancelled` listener may end other episodes, or start new ones.
		if not episode.has_ended:
			_registry.end_episode(episode.agent, Cause.find_key(cause).to_lower(), detail)
			_on_episode_ended()


func _on_episode_ended() -> void:
	if _registry.episodes.is_empty():
		_episode_info = {}
		set_process(true)
		_requester.on_episodes_ended(rest_seconds if _connection.has_display else 0.0)


## The engine quits, or the game shows its own dialog, only if frames pass.
func _on_close_requested() -> void:
	_wait.is_interrupted = true


func _on_redrawing(elapsed_seconds: float) -> void:
	# Only an input handler can have paused the tree during a wait. Its menu needs frames.
	if _tree.paused and not _game_pause.is_active and not _owns_pause and _registry.episodes:
		_is_paused_by_input = true
		_wait.is_interrupted = true
	waiting.emit(elapsed_seconds)


func _on_opened(welcome: Dictionary) -> void:
	_last_disconnect_reason = ""
	_expects_bridge = true
	_requester.on_connected()
	if welcome.get("clock") is String:
		clock = Clock.get(welcome.clock.to_upper(), clock)
	connected.emit(welcome.config)


func _reset() -> void:
	set_process(true)
	_requester.is_awaiting_episode = false
	# A game that handles `episode_requested` restarts on reconnection; any other resumes.
	if _registry.episodes and episode_requested.get_connections():
		_episode_info = {}
	_registry.reset()


func _on_closed(reason: String, is_clean: bool) -> void:
	_reset()
	if reason != _last_disconnect_reason:
		_last_disconnect_reason = reason
		if not is_clean:
			push_warning("Agent Arena: %s" % reason)
		disconnected.emit(reason)
	if _quits_on_disconnect:
		_tree.quit(0 if is_clean else 1)


func _on_message(message: Dictionary) -> void:
	match message.type:
		"next_episode":
			_requester.is_awaiting_episode = false
			# After every `_physics_process`: the reset world is then drawn before its first tick.
			_emit_episode_requested.call_deferred(message.episode)
		"reason":
			_registry.emit_reason(message.slot, message.serial, message.text)
		"markers":
			_registry.emit_markers(message.slot, message.markers)
		"take_screenshot":
			var reply := {"type": "screenshot", "id": message.id}
			_connection.send(reply.merged(_Screenshot.capture(_tree.root)))
