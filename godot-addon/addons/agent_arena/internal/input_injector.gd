extends RefCounted
## Sends the events that a person's keyboard and mouse would.
##
## Call it outside the physics frame, or input handlers do not see `is_action_just_pressed`.

const _ProjectScripts := preload("project_scripts.gd")
const KEY_PREFIX := "key:"
const MOUSE_BUTTONS: Dictionary[String, MouseButton] = {
	"mouse:left": MOUSE_BUTTON_LEFT,
	"mouse:right": MOUSE_BUTTON_RIGHT,
	"mouse:middle": MOUSE_BUTTON_MIDDLE,
	"mouse:wheel_up": MOUSE_BUTTON_WHEEL_UP,
	"mouse:wheel_down": MOUSE_BUTTON_WHEEL_DOWN,
}
const UI_ACTIONS: Array[String] = ["ui_left", "ui_right", "ui_up", "ui_down", "ui_accept"]

## In the root viewport's coordinates.
var _pointer := Vector2.ZERO
var _root: Window
## By input name.
var _templates: Dictionary[String, InputEvent] = {}
## The properties of each template that differ from the default. `duplicate` would build the
## property list for each event, which takes longer than dispatching it.
var _properties: Dictionary[InputEvent, Dictionary] = {}
var _strengths := {}
var _pressed_events: Dictionary[String, InputEvent] = {}


func _init(root: Window, inputs: PackedStringArray) -> void:
	_root = root
	for input in inputs:
		_templates[input] = _find_event(input, inputs)
		_properties[_templates[input]] = _get_changed_properties(_templates[input])


## The project's own actions, and the built-in ones that its scripts read.
static func list_project_inputs() -> PackedStringArray:
	var inputs := PackedStringArray()
	for action in InputMap.get_actions():
		if not action.begins_with("ui_"):
			inputs.append(action)
	for action in UI_ACTIONS:
		if _ProjectScripts.has_match("[\"']%s[\"']" % action):
			inputs.append(action)
	return inputs


static func is_valid_input(input: String) -> bool:
	return InputMap.has_action(input) or _create_device_event(input) != null


## Presses and releases inputs, so that those in `strengths` are down.
func set_strengths(strengths: Dictionary) -> void:
	for input: String in _strengths:
		if strengths.get(input) != _strengths[input]:
			# An action event changes its strength with no release in between.
			if input not in strengths or _pressed_events[input] is not InputEventAction:
				_send(_pressed_events[input], false)
	for input: String in strengths:
		if strengths[input] != _strengths.get(input):
			_press(input, strengths[input])
	_strengths = strengths


func move_pointer(position: Vector2) -> void:
	var motion := position - _pointer
	_pointer = position
	# A window reads the mouse position from the system.
	if DisplayServer.has_feature(DisplayServer.FEATURE_MOUSE_WARP):
		_root.warp_mouse(position)
	move_mouse(motion)


## Relative motion, as a captured mouse reports it.
func move_mouse(motion: Vector2) -> void:
	var event := InputEventMouseMotion.new()
	event.relative = _root.get_final_transform().basis_xform(motion)
	event.screen_relative = motion
	event.button_mask = Input.get_mouse_button_mask()
	_dispatch(event)


func _press(input: String, strength: float) -> void:
	var event := _templates[input]
	var was_analog: bool = input in _strengths and _pressed_events[input] is InputEventAction
	if (strength < 1.0 or was_analog) and InputMap.has_action(input):
		event = _create_action_event(input)
		event.strength = strength
	_pressed_events[input] = event
	_send(event, true)


func _send(template: InputEvent, is_pressed: bool) -> void:
	var event: InputEvent
	if template in _properties:
		event = ClassDB.instantiate(template.get_class())
		var properties := _properties[template]
		for property: StringName in properties:
			event.set(property, properties[property])
	else:
		event = template.duplicate()
	event.pressed = is_pressed
	_dispatch(event)


func _dispatch(event: InputEvent) -> void:
	if event is InputEventMouse:
		event.position = _root.get_final_transform() * _pointer
		event.global_position = event.position
	Input.parse_input_event(event)
	Input.flush_buffered_events()


static func _get_changed_properties(event: InputEvent) -> Dictionary:
	var default_event: InputEvent = ClassDB.instantiate(event.get_class())
	var properties := {}
	for info in event.get_property_list():
		var property := StringName(info.name)
		if (
			info.usage & PROPERTY_USAGE_STORAGE
			and event.get(property) != default_event.get(property)
		):
			properties[property] = event.get(property)
	return properties


## Prefers a real binding, which also passes tests such as `event is InputEventKey`. One that
## another of `inputs` shares would press both.
static func _find_event(input: String, inputs: PackedStringArray) -> InputEvent:
	if not InputMap.has_action(input):
		return _create_device_event(input)
	for binding in InputMap.action_get_events(input):
		if binding is not InputEventKey and binding is not InputEventMouseButton:
			continue
		var event: InputEvent = binding.duplicate()
		event.device = maxi(event.device, 0)
		if event is InputEventKey:
			event.keycode = event.keycode if event.keycode else event.physical_keycode
			event.physical_keycode = event.keycode
		var is_bound := func(other: String) -> bool:
			return InputMap.has_action(other) and InputMap.event_is_action(event, other)
		if Array(inputs).filter(is_bound) == [input]:
			return event
	return _create_action_event(input)


static func _create_action_event(action: String) -> InputEventAction:
	var event := InputEventAction.new()
	event.action = action
	return event


static func _create_device_event(input: String) -> InputEvent:
	if input in MOUSE_BUTTONS:
		var click := InputEventMouseButton.new()
		click.button_index = MOUSE_BUTTONS[input]
		return click
	var key := InputEventKey.new()
	key.keycode = OS.find_keycode_from_string(input.trim_prefix(KEY_PREFIX))
	key.physical_keycode = key.keycode
	key.key_label = key.keycode
	return key if input.begins_with(KEY_PREFIX) and key.keycode else null
