extends "reply_reader.gd"
## One episode of one agent: writes its rows, requests decisions and runs its calls.
##
## `write_row` and `act` run per agent per tick. A GDScript call costs about ten statements, and
## another object's property about three, so their common path avoids both. An engine
## object's getter is called directly, since a property is looked up by name.

## In wire order, lowest priority first.
enum _Trigger { NONE, INTERVAL, SIGHTING, COMPLETION, EVENT, START }

const _VisibilityTracker := preload("visibility_tracker.gd")
const _EpisodeMonitor := preload("episode_monitor.gd")
const _Perception := preload("perception.gd")
const _SensorSet := preload("sensor_set.gd")
const _TickBuffer := preload("tick_buffer.gd")
## The delay after a lost decision, so that a failing agent is not asked in every tick.
const RETRY_TICKS := 10
## Shared between episodes, so that comparing with it causes no cache miss.
const EMPTY := {}

var agent: ArenaAgent
var slot: int
var has_ended := false
## Whether the next row must include vitals, state or notes.
var is_dirty := true
var visibility: _VisibilityTracker

var _buffer: _TickBuffer
var _numbers: PackedFloat64Array
var _perception: _Perception
## At most one is set.
var _body_3d: Node3D
var _body_2d: Node2D
## Null while the agent has nothing to report but its position, state and view.
var _sensors: _SensorSet
var _perspective: String
var _ticked: Signal
var _tick := -1.0
var _last_request_tick := 0.0
var _trigger := _Trigger.START
var _call: ArenaCall
## The status of `_call` at the last tick, or of a freed call whose completion is unsent.
var _call_status := ArenaCall.Status.RUNNING
var _call_id := 0.0
var _call_start_tick := 0.0
## The completion of a call that was replaced since the last tick.
var _replaced_completion := PackedFloat64Array()
var _notes: Array[Dictionary] = []
## The view is valid while the distance from `_view_origin` plus the perception's
## `total_displacement` is below `_view_expiry`.
var _view_origin := Vector3.ZERO
var _view_expiry := -INF
var _view_radius := 0.0
var _view_blocking_layers := 0
## A game mutates `inventory` and `fields` in place, so they are compared with the last sent copy.
var _inventory: Dictionary
var _fields: Dictionary
var _last_sent_inventory: Dictionary
var _last_sent_fields: Dictionary
var _last_sent_state := {}
var _is_state_dirty := true
var _monitor: _EpisodeMonitor
var _is_paused := false
var _pause_start_tick := 0.0
## The body's position when the latest decision of this pause was requested.
var _pause_position: Vector3


func _init(
	arena_agent: ArenaAgent,
	episode_serial: int,
	info: Dictionary,
	buffer: _TickBuffer,
	perception: _Perception
) -> void:
	super(arena_agent._actions)
	agent = arena_agent
	slot = agent._slot
	serial = episode_serial
	_buffer = buffer
	_numbers = buffer.agents
	_perception = perception
	_ticked = agent.ticked
	_monitor = _EpisodeMonitor.new(agent, info)
	_perspective = str(info.get("perspective", ""))
	visibility = _VisibilityTracker.new()
	update_body()


func update_body() -> void:
	var body := agent.get_body()
	_body_3d = body as Node3D
	_body_2d = body as Node2D
	visibility.set_body(body)
	_view_expiry = -INF
	mark_state_dirty()
	if _sensors:
		_sensors.update_body()


func report(event: Dictionary, interrupts: bool) -> void:
	_notes.append({"type": "event", "slot": slot, "event": event})
	is_dirty = true
	if interrupts:
		_raise_trigger(_Trigger.EVENT)


## `total_displacement` is the perception's.
func write_row(total_displacement: float) -> void:
	_tick += 1.0
	if _inventory != _last_sent_inventory or _fields != _last_sent_fields:
		mark_state_dirty()
	if is_dirty:
		_write_changes()
	var position: Vector3
	if _body_3d:
		position = _body_3d.get_global_position()
	elif _body_2d:
		var point := _body_2d.get_global_position()
		position = Vector3(point.x, 0.0, point.y)
	else:
		position = agent._last_body_position
	# Negated so that a NaN position invalidates the view.
	if not position.distance_to(_view_origin) + total_displacement < _view_expiry:
		_update_view(position)
	if _call:
		_call_status = _call.status
	if _call_status != ArenaCall.Status.RUNNING:
		_numbers.append(_TickBuffer.COMPLETION)
		_numbers.append(_call_id)
		_numbers.append(float(_call_status))
		_numbers.append(_tick - _call_start_tick)
		_call_status = ArenaCall.Status.RUNNING
		if _call and _call.has_meta(ArenaCall._RESULT):
			_buffer.notes.append(_build_result_note())
		_call = null
		if _trigger < _Trigger.COMPLETION:
			_trigger = _Trigger.COMPLETION
	var can_request := not is_awaiting_reply and not _has_next_call and not has_ended
	if not _trigger and can_request:
		var interval := agent.decide_every_ticks
		var elapsed := _tick - _last_request_tick
		if (interval > 0 and elapsed >= interval) or (not _call and elapsed >= RETRY_TICKS):
			_trigger = _Trigger.INTERVAL
	if _sensors:
		if _sensors.update(int(_tick), can_request and _trigger, can_request):
			_raise_trigger(_Trigger.SIGHTING)
		# The sensors can withdraw actions.
		can_request = can_request and _sensors.has_actions
	_numbers.append(float(slot))
	_numbers.append(_tick)
	_numbers.append(position.x)
	_numbers.append(position.y)
	_numbers.append(position.z)
	if can_request and _trigger:
		_numbers.append(float(_trigger))
		_trigger = _Trigger.NONE
		_last_request_tick = _tick
		is_awaiting_reply = true
	else:
		_numbers.append(0.0)


## Call before each tick of the game's own pause, and once after it.
func set_paused(is_paused: bool) -> void:
	if is_paused and not _is_paused:
		_pause_start_tick = _tick
		agent.report("paused", "The game is paused.")
	elif is_paused:
		# Asks again at doubling intervals, in case the running call cannot end during the pause.
		if _tick - _last_request_tick > RETRY_TICKS + _last_request_tick - _pause_start_tick:
			_raise_trigger(_Trigger.INTERVAL)
	elif _is_paused:
		agent.report("resumed", "The game is running again.", false)
	_is_paused = is_paused
	if is_paused and (_trigger or not _call or not _call.is_running()):
		_pause_position = agent._get_body_position()


func check_progress() -> void:
	if not has_ended and not _is_paused:
		_monitor.check(_call)


func check_at_timeout() -> void:
	if _call and _call.is_running():
		_monitor.check_at_timeout(_call)


## Call when the view settings, `max_health`, `inventory` or `fields` may have changed.
func mark_state_dirty() -> void:
	_is_state_dirty = true
	is_dirty = true


## Separate from reading replies, so that the order of actions is independent of their arrival.
func act() -> void:
	# Each signal may end the episode. A replaced call is cancelled before its coroutine resumes.
	if _has_next_call and _call and not has_ended:
		_call.cancel()
	if not has_ended and (not _is_paused or _can_tick_in_pause()):
		_ticked.emit()
	if has_ended or not _has_next_call:
		return
	if _call:
		_replaced_completion = [
			_TickBuffer.COMPLETION, _call_id, _call.status, _tick - _call_start_tick
		]
		is_dirty = true
		if _call.has_meta(ArenaCall._RESULT):
			_notes.append(_build_result_note())
	if _trigger == _Trigger.COMPLETION:
		_trigger = _Trigger.NONE
	var is_allocated_now := not is_call_prepared
	if is_allocated_now:
		_call = ArenaCall.new()
		_call.params = _next_params
	else:
		_call = _next_call
		is_call_prepared = false
	_call.action = _next_name
	_call_id = _next_id
	_has_next_call = false
	_call_start_tick = _tick
	if _sensors and _call.action in agent._disabled_actions:
		_call.fail("This action is not available now.")
	elif _next_handler.is_valid():
		_next_handler.call(_call)
	else:
		_call.fail("The game no longer has a handler for this action.")
	if is_allocated_now:
		_free_if_ended()


## Returns the call that this cancels, if any. The caller emits its `cancelled` signal.
func stop() -> ArenaCall:
	has_ended = true
	if _sensors:
		_sensors.end_episode()
	if not _call or not _call.is_running():
		return null
	_call.status = ArenaCall.Status.CANCELLED
	_call._set_result("the episode ended", {})
	return _call


## Freeing the call in the next frame would cost a CPU cache miss.
func _free_if_ended() -> void:
	if _call and _call.status != ArenaCall.Status.RUNNING and not _call.has_meta(ArenaCall._RESULT):
		_call_status = _call.status
		_call = null
		_next_params = EMPTY


## A handler that operates a menu may await `ticked`. One that moves the body must stay suspended.
func _can_tick_in_pause() -> bool:
	var position := agent._get_body_position()
	return _call_start_tick > _pause_start_tick and position == _pause_position


func _update_view(position: Vector3) -> void:
	visibility.update(agent, position, _perception, _buffer)
	_view_origin = position
	_view_expiry = _perception.total_displacement + _perception.grid.safe_distance
	if not (_body_3d or _body_2d):
		_view_expiry = INF
	elif _view_blocking_layers:
		# Any movement can reveal or hide an object, and so can a door that opens.
		_view_expiry = -INF
	if visibility.has_new_sighting and agent.interrupt_on_sighting:
		_raise_trigger(_Trigger.SIGHTING)


func _raise_trigger(trigger: _Trigger) -> void:
	if trigger > _trigger:
		_trigger = trigger


func _build_result_note() -> Dictionary:
	var note := {"type": "result", "slot": slot, "call": _call_id}
	return note.merged(_call.get_meta(ArenaCall._RESULT))


func _write_changes() -> void:
	is_dirty = false
	if _is_state_dirty:
		_queue_state_note()
	_numbers.append(_TickBuffer.VITALS)
	_numbers.append(agent.health)
	_numbers.append(_view_radius)
	_numbers.append(agent.score)
	if _replaced_completion:
		_numbers.append_array(_replaced_completion)
		_replaced_completion.clear()
	if _notes:
		_buffer.notes.append_array(_notes)
		_notes.clear()


func _queue_state_note() -> void:
	_is_state_dirty = false
	if not _sensors and _SensorSet.is_needed(agent):
		_sensors = _SensorSet.new(agent, _buffer, _perspective)
	# With a radius of 0, memory concludes nothing from what an agent with no body does not see.
	var view_radius := agent.view_radius if _body_3d or _body_2d else 0.0
	if (
		view_radius != _view_radius
		or agent.view_blocking_layers != _view_blocking_layers
		or agent.sees_concealed != _last_sent_state.get("sees_concealed")
	):
		_view_radius = view_radius
		_view_blocking_layers = agent.view_blocking_layers
		_view_expiry = -INF
	_inventory = agent.inventory
	_fields = agent.fields
	_last_sent_inventory = _inventory.duplicate(true) if _inventory else EMPTY
	_last_sent_fields = _fields.duplicate(true) if _fields else EMPTY
	var state := {
		"max_health": agent.max_health,
		"sees_concealed": agent.sees_concealed,
		"inventory": _last_sent_inventory,
		"fields": _last_sent_fields,
	}
	if state != _last_sent_state:
		_last_sent_state = state
		_notes.append({"type": "state", "slot": slot, "state": state})
