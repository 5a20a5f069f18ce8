extends RefCounted
## The agents of one game: which have joined the bridge, and which are playing.

const _Action := preload("action.gd")
const _EpisodeInfo := preload("episode_info.gd")
const _EpisodeMonitor := preload("episode_monitor.gd")
const _Lifetime := preload("lifetime.gd")
const _BridgeConnection := preload("bridge_connection.gd")
const _Perception := preload("perception.gd")
const _AgentEpisode := preload("agent_episode.gd")
const _ReplyReader := preload("reply_reader.gd")
const _Coordinates := preload("coordinates.gd")
const _TickBuffer := preload("tick_buffer.gd")
## The bridge is idle until the first batch arrives, but each batch costs as much as ten rows.
const FIRST_BATCH_ROWS := 32
const LATER_BATCH_ROWS := 48

var perception := _Perception.new()
var agents: Array[ArenaAgent] = []
## Agents that have not joined. They wait one frame, to declare their actions.
var pending_agents: Array[ArenaAgent] = []
## Copy-on-write, because a handler may end or start an episode during iteration.
var episodes: Array[_AgentEpisode] = []

var _connection: _BridgeConnection
var _buffer: _TickBuffer
## By slot. An agent that left keeps its entry, which is needed to skip a late reply.
var _readers: Array[_ReplyReader] = []
var _agents_by_slot: Dictionary[int, ArenaAgent] = {}
var _last_serial := 0
## The number of leading `episodes` that have their reply to this tick.
var _answered_count := 0
var _ticks_until_check := 0


func _init(connection: _BridgeConnection) -> void:
	_connection = connection
	_buffer = connection.tick
	connection.replies_received.connect(_on_replies)


func add_agent(agent: ArenaAgent) -> void:
	agents.append(agent)
	pending_agents.append(agent)


func remove_agent(agent: ArenaAgent) -> void:
	agents.erase(agent)
	pending_agents.erase(agent)
	var episode := agent._episode
	var cancelled_call := _stop_episode(agent)
	if episode:
		send_last_rows([episode])
	if _agents_by_slot.erase(agent._slot):
		_connection.send({"type": "leave", "slot": agent._slot})
	agent._slot = -1
	_emit_cancelled(cancelled_call)


## Removes agents that are queued for deletion, so that their replacements can reuse their ids.
func remove_pending_deletions() -> void:
	for agent: ArenaAgent in agents.filter(_Lifetime.is_pending_deletion):
		remove_agent(agent)


## Returns the agents that joined.
func join_pending_agents() -> Array[ArenaAgent]:
	var joined_agents := pending_agents
	pending_agents = []
	for agent in joined_agents:
		agent._slot = _readers.size()
		_readers.append(_ReplyReader.new(agent._actions))
		for action in agent._actions:
			action.set_position_encoding(agent.get_body())
		_agents_by_slot[agent._slot] = agent
		var named_node := agent if agent.get_parent() is Window else agent.get_parent()
		var id := agent.agent_id if agent.agent_id else String(named_node.name)
		var specs := agent._actions.map(func(action: _Action) -> Dictionary: return action.spec)
		var message := {"type": "join", "slot": agent._slot, "agent_id": id, "actions": specs}
		if agent.allows_screenshots:
			message.screenshots = true
		_connection.send(message)
	return joined_agents


func start_episode(agent: ArenaAgent, info: Dictionary) -> void:
	if episodes.is_empty():
		_ticks_until_check = _EpisodeMonitor.CHECK_INTERVAL_TICKS
	info = _EpisodeInfo.add_perspective(info, agent.get_body())
	_last_serial += 1
	agent._episode = _AgentEpisode.new(agent, _last_serial, info, _buffer, perception)
	episodes = episodes.duplicate()
	episodes.append(agent._episode)
	_readers[agent._slot] = agent._episode
	_connection.send({"type": "start", "slot": agent._slot, "serial": _last_serial, "info": info})


func end_episode(agent: ArenaAgent, cause: String, detail: String) -> void:
	var episode := agent._episode
	if cause == "time":
		episode.check_at_timeout()
	var cancelled_call := _stop_episode(agent)
	perception.refresh(_buffer)
	send_last_rows([episode])
	_connection.send(
		{
			"type": "end",
			"slot": episode.slot,
			"cause": cause,
			"score": agent.score,
			"detail": detail
		}
	)
	_emit_cancelled(cancelled_call)


## Sends each episode's final row. Objects are not read, as their scene may be leaving the tree.
func send_last_rows(ending_episodes: Array[_AgentEpisode]) -> void:
	for episode in ending_episodes:
		episode.has_ended = true
		episode.write_row(perception.total_displacement)
	if ending_episodes:
		_connection.send_tick()


## Lockstep sends batches, so that the bridge decides for some agents while the rest are written.
## Returns false if the tick is held, in which case no reply is due.
func send_tick(is_lockstep: bool) -> bool:
	perception.refresh(_buffer)
	_answered_count = 0
	var total_displacement := perception.total_displacement
	var remaining_rows := FIRST_BATCH_ROWS if is_lockstep else episodes.size()
	var can_hold_tick := is_lockstep
	for episode in episodes:
		if remaining_rows == 0:
			_connection.send_tick()
			remaining_rows = LATER_BATCH_ROWS
		episode.write_row(total_displacement)
		remaining_rows -= 1
		if can_hold_tick and episode.is_awaiting_reply:
			can_hold_tick = false
	if can_hold_tick and not _connection.has_display and _buffer.hold_tick():
		return false
	_connection.send_tick(not is_lockstep)
	if is_lockstep:
		for episode in episodes:
			if not episode.is_call_prepared:
				episode.prepare_call()
	return true


## Also true while the socket has a backlog, which bounds how far the game runs ahead.
func is_awaiting_reply() -> bool:
	for index in range(_answered_count, episodes.size()):
		if episodes[index].is_awaiting_reply:
			_answered_count = index
			return true
	return _connection.is_congested()


func act() -> void:
	var active_episodes := episodes
	for episode in active_episodes:
		episode.act()
	_ticks_until_check -= 1
	if _ticks_until_check == 0:
		_ticks_until_check = _EpisodeMonitor.CHECK_INTERVAL_TICKS
		for episode in active_episodes:
			episode.check_progress()


func emit_reason(slot: int, serial: int, text: String) -> void:
	if _agents_by_slot.has(slot) and _readers[slot].serial == serial:
		_agents_by_slot[slot].decided.emit(text)


func emit_markers(slot: int, markers: Array) -> void:
	if not _agents_by_slot.has(slot):
		return
	var agent := _agents_by_slot[slot]
	var typed_markers: Array[Dictionary] = []
	for marker: Dictionary in markers:
		var position := Vector3(marker.position.x, marker.position.y, marker.position.z)
		marker.position = position
		if agent.get_body() is Node2D:
			marker.position = _Coordinates.to_ground(position)
		typed_markers.append(marker)
	agent.remembered.emit(typed_markers)


## Call on disconnection: every agent must join the next connection.
func reset() -> void:
	var cancelled_calls: Array[ArenaCall] = []
	for agent in agents:
		cancelled_calls.append(_stop_episode(agent))
		agent._slot = -1
	pending_agents = agents.duplicate()
	_readers.clear()
	_agents_by_slot.clear()
	perception.reset_sent_state()
	for action_call in cancelled_calls:
		_emit_cancelled(action_call)


func _stop_episode(agent: ArenaAgent) -> ArenaCall:
	var episode := agent._episode
	if not episode:
		return null
	agent._episode = null
	episodes = episodes.duplicate()
	episodes.erase(episode)
	_answered_count = 0
	_readers[episode.slot] = _ReplyReader.new(agent._actions)
	return episode.stop()


## Must be called last, because a listener may move or free the agent, or start an episode.
func _emit_cancelled(action_call: ArenaCall) -> void:
	if action_call:
		action_call.cancelled.emit()


func _on_replies(numbers: PackedFloat64Array, values: Array) -> void:
	values.reverse()
	var offset := 0
	var last_offset := numbers.size() - _ReplyReader.HEADER_SIZE
	while offset >= 0 and offset <= last_offset:
		var slot := int(numbers[offset])
		if slot < 0 or slot >= _readers.size():
			break
		offset = _readers[slot].read_reply(numbers, offset, values)
	if offset != numbers.size():
		_connection.reject("reply")
