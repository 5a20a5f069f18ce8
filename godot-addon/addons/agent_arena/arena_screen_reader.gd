@tool
class_name ArenaScreenReader
extends "internal/agent_component.gd"
## Lets its parent [ArenaAgent] read the visible labels and bars, and press the visible buttons.
##
## It adds the actions [code]press_button[/code] and [code]wait[/code]. Both end once the screen
## has settled: its content is unchanged for [member settle_seconds], and no animation, tween or
## one-shot timer is about to end.

const _ScreenContent := preload("internal/screen_content.gd")
const _TransitionDetector := preload("internal/transition_detector.gd")
## Bounds the wait in a game in which something is always in transition.
const MAX_TRANSITION_SECONDS := 3.0
## Bounds the wait for a screen that keeps changing.
const MAX_SETTLE_SECONDS := 6.0
const MAX_WAIT_SECONDS := 60.0

## How long the screen must be unchanged to count as settled. Raise it for a game that pauses
## longer between turns with [method SceneTree.create_timer], which cannot be detected.
@export_range(0.0, 5.0, 0.05, "suffix:s") var settle_seconds := 0.5
## The texts of buttons that the agent must not see or press. [code]*[/code] matches anything.
@export var excluded_buttons := PackedStringArray()

var _content: _ScreenContent
var _transitions: _TransitionDetector
var _digits := RegEx.create_from_string(r"[\d.]+")
var _fingerprint := []
var _has_just_changed := false
var _change_frame := 0
var _is_settled := true
var _last_sent_screen := {}
## The enabled buttons at the latest decision.
var _offered_buttons := []
var _call: ArenaCall
var _remaining_ticks := 0
var _waits_to_settle := false
var _was_paused := false


## Presses the visible button with that text. Returns false if there is none, or it is disabled.
func press_button(text: String) -> bool:
	for caption: String in _list_enabled_buttons(_read_screen()):
		if caption == text or (text not in _content.buttons and caption.nocasecmp_to(text) == 0):
			_mark_changed()
			_ScreenContent.press(_content.buttons[caption])
			return true
	return false


## Whether a visible label or button contains [param text], in any case.
func has_text(text: String) -> bool:
	if not _content.may_contain(text):
		return false
	var screen := _read_screen()
	return (screen.texts + screen.buttons).any(
		func(item: Dictionary) -> bool: return item.text.containsn(text)
	)


func _attach() -> void:
	_content = _ScreenContent.new(get_tree())
	_transitions = _TransitionDetector.new(get_tree())
	_agent._add_action(
		"press_button",
		"Press a button on the screen, then wait for the screen to settle.",
		[ArenaParam.text("text", "The button's text.")],
		_start_press,
		{"role": "press_button"}
	)
	var ticks := ArenaParam.integer("ticks", "Omit it to wait until the screen has settled.")
	_agent._add_action(
		"wait",
		"Do nothing for a while.",
		[ticks.between(1, _to_ticks(MAX_WAIT_SECONDS)).optional()],
		_start_wait,
		{"role": "wait"}
	)


func _begin_episode() -> void:
	_fingerprint = _content.get_fingerprint()
	_has_just_changed = false
	_last_sent_screen = {}
	_offered_buttons = []
	_mark_changed()


func _end_episode(changes: Dictionary) -> void:
	if _agent.is_inside_tree():
		_sense(changes, [])


func _poll() -> bool:
	var was_settled := _is_settled
	_update_settled()
	if was_settled or not _is_settled or (_call and _call.is_running()):
		return false
	var buttons := _list_enabled_buttons(_read_screen())
	return buttons.any(func(text: String) -> bool: return text not in _offered_buttons)


func _sense(changes: Dictionary, _numbers: PackedFloat64Array) -> void:
	_update_settled()
	var screen := _read_screen()
	screen.settled = _is_settled
	if screen != _last_sent_screen:
		_last_sent_screen = screen
		changes.screen = screen
		_offered_buttons = _list_enabled_buttons(screen)
		_agent._set_built_in_enabled("press_button", not _offered_buttons.is_empty())


func _read_screen() -> Dictionary:
	var screen := _content.read()
	for pattern in excluded_buttons:
		screen.buttons = screen.buttons.filter(
			func(button: Dictionary) -> bool: return not button.text.matchn(pattern)
		)
	return screen


func _update_settled() -> void:
	var fingerprint := _content.get_fingerprint()
	var has_changed := fingerprint != _fingerprint
	# A clock or a score that changes at every poll would keep the screen from ever settling.
	if has_changed and not (_has_just_changed and _differs_in_digits_only(fingerprint)):
		_mark_changed()
	_has_just_changed = has_changed
	_fingerprint = fingerprint
	var seconds := float(Engine.get_physics_frames() - _change_frame)
	seconds /= Engine.physics_ticks_per_second
	if not _is_settled and seconds >= settle_seconds:
		var remaining_seconds := MAX_TRANSITION_SECONDS - seconds
		_is_settled = (
			remaining_seconds <= 0.0 or not _transitions.is_in_transition(remaining_seconds)
		)


func _differs_in_digits_only(fingerprint: Array) -> bool:
	return _digits.sub(str(fingerprint), "", true) == _digits.sub(str(_fingerprint), "", true)


func _mark_changed() -> void:
	_is_settled = false
	_change_frame = Engine.get_physics_frames()


func _start_press(action: ArenaCall) -> void:
	_begin_wait(action, 0)
	if not press_button(action.params.text):
		action.fail("No enabled button has that text. " + _describe_buttons())


func _describe_buttons() -> String:
	return "The buttons are %s." % [_list_enabled_buttons(_read_screen())]


func _start_wait(action: ArenaCall) -> void:
	_begin_wait(action, action.params.get("ticks", 0))
	if _waits_to_settle:
		_mark_changed()
	_advance_wait()


func _begin_wait(action: ArenaCall, tick_count: int) -> void:
	_call = action
	_waits_to_settle = tick_count == 0
	_remaining_ticks = tick_count if tick_count else _to_ticks(MAX_SETTLE_SECONDS)
	_was_paused = get_tree().paused
	if not _agent.ticked.is_connected(_advance_wait):
		_agent.ticked.connect(_advance_wait)


func _advance_wait() -> void:
	_remaining_ticks -= 1
	if _call.is_running() and _waits_to_settle and is_inside_tree():
		# Once a menu has resumed the game, every tick of waiting may cost the agent.
		if _is_settled or (_was_paused and not get_tree().paused):
			_call.done()
	if _remaining_ticks <= 0:
		_call.done()
	if not _call.is_running():
		_agent.ticked.disconnect(_advance_wait)


static func _list_enabled_buttons(screen: Dictionary) -> Array:
	var texts := []
	for button: Dictionary in screen.buttons:
		if button.enabled:
			texts.append(button.text)
	return texts
