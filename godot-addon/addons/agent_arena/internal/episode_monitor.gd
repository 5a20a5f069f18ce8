extends RefCounted
## Detects what a game must do in an episode and has not: end each call, and enforce `max_ticks`.

const CHECK_INTERVAL_TICKS := 30
## Movement below this fraction of the view radius is jitter against a collider.
const MIN_MOVEMENT := 0.01
## An action with no target position may be a long wait, so its timeout is this much longer.
const STATIONARY_TIMEOUT_FACTOR := 12
const MIN_REPORTED_STALL_TICKS := 120
const OVERRUN_GRACE_TICKS := 600

static var _reported_messages := PackedStringArray()

## Ticks in which the agent was not paused, to a precision of CHECK_INTERVAL_TICKS.
var _tick_count := 0
var _max_ticks := 0
var _agent: ArenaAgent
var _call: ArenaCall
var _position: Vector3
var _state_hash := 0
var _stalled_ticks := 0


func _init(agent: ArenaAgent, info: Dictionary) -> void:
	_agent = agent
	if typeof(info.get("max_ticks")) in [TYPE_INT, TYPE_FLOAT]:
		_max_ticks = info.max_ticks


## Call every CHECK_INTERVAL_TICKS with the agent's current call, or null.
func check(action_call: ArenaCall) -> void:
	_tick_count += CHECK_INTERVAL_TICKS
	_update_stalled_ticks(action_call)
	if _max_ticks > 0 and _tick_count > 2 * _max_ticks + OVERRUN_GRACE_TICKS:
		_warn(
			"max_ticks is %d, but the game did not end the episode. Call end_episode." % _max_ticks
		)
		_agent.end_episode(ArenaBridge.Cause.TIME, "the game did not end it at max_ticks")
	elif _stalled_ticks and _stalled_ticks >= _get_stall_timeout():
		_warn_of_stall()
		var reason := "It made no progress in %d ticks, so it was stopped." % _stalled_ticks
		_stalled_ticks = 0
		action_call.fail(reason)
		action_call.cancelled.emit()


## An episode may time out before a call's stall timeout expires.
func check_at_timeout(action_call: ArenaCall) -> void:
	if action_call == _call and _stalled_ticks >= maxi(MIN_REPORTED_STALL_TICKS, _tick_count >> 1):
		_warn_of_stall()


func _update_stalled_ticks(action_call: ArenaCall) -> void:
	if (
		not action_call
		or not action_call.is_running()
		or not _agent.stall_timeout_ticks
		or _agent._find_action(action_call.action).is_built_in()
	):
		_call = null
		_stalled_ticks = 0
		return
	var position := _agent._get_body_position()
	var state_hash := hash([_agent.score, _agent.inventory])
	if (
		action_call == _call
		and state_hash == _state_hash
		and position.distance_to(_position) <= MIN_MOVEMENT * _agent.view_radius
	):
		_stalled_ticks += CHECK_INTERVAL_TICKS
	else:
		_call = action_call
		_position = position
		_state_hash = state_hash
		_stalled_ticks = 0


func _get_stall_timeout() -> int:
	var has_target := _call.params.values().any(
		func(value: Variant) -> bool: return value is Vector2 or value is Vector3
	)
	return _agent.stall_timeout_ticks * (1 if has_target else STATIONARY_TIMEOUT_FACTOR)


func _warn_of_stall() -> void:
	_warn(
		(
			(
				"the handler of '%s' called neither done nor fail, while nothing changed. "
				% _call.action
			)
			+ "Fail a call that is blocked. If it is only slow, raise stall_timeout_ticks."
		)
	)


static func _warn(message: String) -> void:
	if message not in _reported_messages:
		_reported_messages.append(message)
		push_warning("Agent Arena: " + message)
