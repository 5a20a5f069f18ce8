@tool
class_name ArenaInputActions
extends "internal/agent_component.gd"
## Lets its parent [ArenaAgent] play with the game's own inputs, as a person does.
##
## It adds the actions [code]press_inputs[/code] and [code]input_sequence[/code]. Polling,
## [method Input.is_action_just_pressed] and input handlers all see them. [Input] is global, so
## agents that share a game need different [member inputs].

const _InputInjector := preload("internal/input_injector.gd")
const _Suggestions := preload("internal/suggestions.gd")
const MAX_STEP_SECONDS := 10.0
const MAX_STEPS := 32
const NO_INPUTS := {}

## [InputMap] actions, keys such as [code]key:W[/code], and [code]mouse:left[/code],
## [code]mouse:right[/code], [code]mouse:middle[/code], [code]mouse:wheel_up[/code] or
## [code]mouse:wheel_down[/code]. If empty, the project's own actions.
@export var inputs := PackedStringArray()
## Lets a step aim the mouse at a position, or move it by some pixels.
@export var uses_mouse := false
## Lets a step hold an action at less than full strength, as an analog stick does.
@export var uses_strengths := false

var _injector: _InputInjector
var _call: ArenaCall
## The running call's remaining phases, last first. Each has `strengths` and `ticks`.
var _phases: Array[Dictionary] = []
## What is down once `_queue` is applied.
var _strengths := NO_INPUTS
## One phase for each tick since the last frame.
var _queue: Array[Dictionary] = []
var _queued_frame := -1


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = -1_000_000


func _process(_delta: float) -> void:
	set_process(false)
	# A handler may end the episode, which queues a release.
	var phases := _queue
	_queue = []
	for phase in phases:
		if "pointer" in phase:
			_injector.move_pointer(_to_viewport(phase.pointer))
		if "mouse_motion" in phase:
			_injector.move_mouse(phase.mouse_motion)
		_injector.set_strengths(phase.strengths)


func _exit_tree() -> void:
	if _injector:
		_strengths = NO_INPUTS
		_injector.set_strengths.call_deferred(NO_INPUTS)


## Holds the inputs in [param strengths], which maps names to values from 0 to 1, for this tick
## and releases all others. Call it in each tick, after [signal ArenaAgent.ticked].
func hold_inputs(strengths: Dictionary) -> void:
	_enqueue({"strengths": strengths})


## Returns why [param input] cannot be pressed, or "" if it can.
static func get_input_error(input: String) -> String:
	if _InputInjector.is_valid_input(input):
		return ""
	var names := InputMap.get_actions() + _InputInjector.MOUSE_BUTTONS.keys()
	return (
		'"%s" is not an InputMap action, a key such as "key:W", or a mouse button.%s'
		% [input, _Suggestions.describe(input, names)]
	)


func _attach() -> void:
	if inputs.is_empty():
		inputs = _InputInjector.list_project_inputs()
	if uses_mouse and "mouse:left" not in inputs:
		inputs = inputs + PackedStringArray(["mouse:left"])
	for input in inputs:
		if get_input_error(input):
			push_error("Agent Arena: in %s, %s" % [get_path(), get_input_error(input)])
			return
	if inputs.is_empty():
		return
	_injector = _InputInjector.new(get_tree().root, inputs)
	_agent.ticked.connect(_advance)
	_declare_actions()


func _end_episode(_changes: Dictionary) -> void:
	_phases.clear()
	if _injector:
		hold_inputs(NO_INPUTS)


func _declare_actions() -> void:
	var step_params := _build_step_params()
	var properties := {}
	for param in step_params:
		properties[param.name] = param.schema
	var step_schema := {"type": "object", "properties": properties, "additionalProperties": false}
	var steps_schema := {
		"type": "array", "items": step_schema, "minItems": 1, "maxItems": MAX_STEPS
	}
	var release := ArenaParam.boolean(
		"release", "Default true. If false, held inputs stay down for the next action."
	)
	_agent._add_action(
		"press_inputs",
		(
			"Hold or tap the game's inputs for some ticks, then release them. A second has %d ticks."
			% Engine.physics_ticks_per_second
		),
		step_params + [release.optional()],
		func(action: ArenaCall) -> void: _start(action, [action.params]),
		{"role": "press_inputs", "inputs": inputs}
	)
	_agent._add_action(
		"input_sequence",
		(
			"Run up to %d steps like press_inputs back to back. " % MAX_STEPS
			+ "An input held in consecutive steps stays down; add it to tap to press it again."
		),
		[ArenaParam.new("steps", steps_schema), release],
		func(action: ArenaCall) -> void: _start(action, action.params.steps),
		{"role": "input_sequence", "inputs": inputs}
	)


func _build_step_params() -> Array[ArenaParam]:
	var input := {"type": "string", "enum": inputs}
	var max_ticks := _to_ticks(MAX_STEP_SECONDS)
	var params: Array[ArenaParam] = [
		_create_list("hold", "Inputs that are down for all the ticks.", input),
		_create_list("tap", "Inputs that are pressed anew in the first tick.", input),
		ArenaParam.integer("ticks", "Default 1.").between(1, max_ticks),
	]
	if uses_strengths:
		var strength := {"type": "number", "minimum": 0, "maximum": 1}
		params.append(
			_create_list("strengths", "From 0 to 1 (default) for each of hold.", strength)
		)
	if uses_mouse:
		params.append(ArenaParam.position("pointer", "The position to point the mouse at."))
		params.append(ArenaParam.number("mouse_right", "Pixels to move the mouse right."))
		params.append(ArenaParam.number("mouse_down", "Pixels to move the mouse down."))
	for param in params:
		param.optional()
	return params


func _start(action: ArenaCall, steps: Array) -> void:
	_call = action
	_phases.clear()
	var previous := _strengths if _queued_frame != Engine.get_physics_frames() else _get_applied()
	for step: Dictionary in steps:
		_append_phases(step, previous)
		previous = _phases.back().strengths
	# The extra tick lets the next observation show the effect of the last one.
	if action.params.get("release", true):
		_phases.append({"strengths": NO_INPUTS, "ticks": 1})
	_phases.reverse()
	_advance()


func _append_phases(step: Dictionary, previous: Dictionary) -> void:
	var held := {}
	var strengths: Array = step.get("strengths", [])
	var held_inputs: Array = step.get("hold", [])
	for index in held_inputs.size():
		var strength: float = strengths[index] if index < strengths.size() else 1.0
		if strength > 0.0:
			held[held_inputs[index]] = strength
	var tick_count: int = step.get("ticks", 1)
	var phase := {"strengths": held, "ticks": tick_count}
	var motion := Vector2(step.get("mouse_right", 0.0), step.get("mouse_down", 0.0))
	if motion:
		phase.mouse_motion = motion / tick_count
	if "pointer" in step:
		phase.pointer = step.pointer
	var taps: Array = step.get("tap", [])
	if taps:
		var released := previous.duplicate()
		var tapped := held.duplicate()
		for input: String in taps:
			released.erase(input)
			tapped.get_or_add(input, 1.0)
		if released != previous:
			_phases.append({"strengths": released, "ticks": 1})
		_phases.append(phase.merged({"strengths": tapped, "ticks": 1}, true))
		phase.ticks -= 1
	if phase.ticks:
		_phases.append(phase)


func _advance() -> void:
	if _phases and _call.is_running():
		var phase: Dictionary = _phases.back()
		if phase.strengths != _strengths or phase.size() > 2:
			_enqueue(phase)
		phase.ticks -= 1
		if phase.ticks == 0:
			_phases.pop_back()
			if _phases.is_empty():
				_call.done()
	elif _strengths:
		hold_inputs(NO_INPUTS)


## Within one tick, the last phase wins.
func _enqueue(phase: Dictionary) -> void:
	if _queue and _queued_frame == Engine.get_physics_frames():
		_queue.pop_back()
	_queued_frame = Engine.get_physics_frames()
	_queue.append(phase)
	_strengths = phase.strengths
	set_process(true)


## What was down before this tick's phase.
func _get_applied() -> Dictionary:
	return _queue[-2].strengths if _queue.size() > 1 else _injector._strengths


## `point` is a vector, or a dictionary inside a sequence.
func _to_viewport(point: Variant) -> Vector2:
	var position: Variant = point
	if point is Dictionary:
		position = Vector3(point.x, point.get("y", 0.0), point.z)
	var body := _agent.get_body()
	var camera := get_viewport().get_camera_3d()
	if position is Vector3 and camera and body is not Node2D:
		return camera.unproject_position(position)
	var flat: Vector2 = position if position is Vector2 else Vector2(position.x, position.z)
	return (
		(body.get_canvas_transform() if body is Node2D else get_viewport().canvas_transform) * flat
	)


static func _create_list(param_name: String, description: String, item: Dictionary) -> ArenaParam:
	return ArenaParam.new(param_name, {"type": "array", "description": description, "items": item})
