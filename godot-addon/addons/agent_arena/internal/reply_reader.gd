extends RefCounted
## Reads one agent's replies out of a packed message. The layout is in docs/protocol.md.
##
## An agent's episode extends this. An agent between episodes has a plain one, to skip late replies.

const _Action := preload("action.gd")
const HEADER_SIZE := 4
const MALFORMED := -1
const LOST_DECISION := -1

var serial := -1
var is_awaiting_reply := false
## Whether `_next_call` is unused.
var is_call_prepared := false

## Kept until the next is prepared.
var _next_call: ArenaCall
var _next_name: String
var _next_params: Dictionary
var _next_id := 0.0
var _next_handler: Callable
## Whether a reply has been read and not yet executed.
var _has_next_call := false

var _actions: Array[_Action]
## The action of the latest reply, cached because the next reply often repeats it.
var _action_index := float(LOST_DECISION)
var _action_name: String
var _handler: Callable
var _param_names: PackedStringArray
var _encodings: PackedInt32Array
var _reply_size := HEADER_SIZE
var _value_count := 0


func _init(actions: Array[_Action]) -> void:
	_actions = actions


## Allocating and freeing a call is the slowest step of a decision, so lockstep does both while it
## waits for the reply. Calls are never reused: a game may have a timer bound to an old one.
func prepare_call() -> void:
	# This reply arrived while the clock was REALTIME.
	if _has_next_call:
		return
	is_call_prepared = true
	_next_call = ArenaCall.new()
	_next_params = _next_call.params


## Returns the offset of the next reply. `values` is reversed; this reply's values are popped.
func read_reply(numbers: PackedFloat64Array, offset: int, values: Array) -> int:
	if numbers[offset + 3] != _action_index and not _select_action(numbers[offset + 3]):
		return MALFORMED
	var end_offset := offset + _reply_size
	if end_offset > numbers.size() or (_value_count and _value_count > values.size()):
		return MALFORMED
	if not is_awaiting_reply or numbers[offset + 1] != serial:
		values.resize(values.size() - _value_count)
		return end_offset

	is_awaiting_reply = false
	if _action_index != LOST_DECISION:
		_has_next_call = true
		_next_id = numbers[offset + 2]
		_next_handler = _handler
		_next_name = _action_name
		if not is_call_prepared:
			_next_params = {}
		var param_index := 0
		offset += HEADER_SIZE
		for encoding in _encodings:
			# NaN or null marks an omitted parameter.
			var value: Variant = null
			if encoding == _Action._Encoding.VALUE:
				value = values.pop_back()
			elif is_nan(numbers[offset]):
				pass
			elif encoding == _Action._Encoding.POSITION_3D:
				value = Vector3(numbers[offset], numbers[offset + 1], numbers[offset + 2])
			elif encoding == _Action._Encoding.POSITION_2D:
				value = Vector2(numbers[offset], numbers[offset + 2])
			elif encoding == _Action._Encoding.INTEGER:
				value = int(numbers[offset])
			else:
				value = numbers[offset]
			if value != null:
				_next_params[_param_names[param_index]] = value
			offset += _Action.NUMBER_COUNTS[encoding]
			param_index += 1
	return end_offset


## Returns false if the agent has no such action.
func _select_action(index: float) -> bool:
	if not (index >= LOST_DECISION and index < _actions.size() and index == floorf(index)):
		return false
	_action_index = index
	_reply_size = HEADER_SIZE
	_value_count = 0
	if index != LOST_DECISION:
		var action := _actions[int(index)]
		_action_name = action.name
		_handler = action.handler
		_param_names = action.param_names
		_encodings = action.encodings
		_reply_size += action.number_count
		_value_count = action.value_count
	return true
