extends RefCounted
## The functions that an expression in arena.json can call.

## An argument can never be valid.
signal misused(problem: String)

const _Selector := preload("selector.gd")
const _SelectorSet := preload("selector_set.gd")
const _Suggestions := preload("../internal/suggestions.gd")

## The text of the latest `press`, if no such button was there.
var missing_button := ""

var _selector_set: _SelectorSet
var _screen: ArenaScreenReader
var _selectors: Dictionary[String, _Selector] = {}
## By selector and signal name.
var _signal_counts: Dictionary[String, int] = {}


func _init(selector_set: _SelectorSet, screen: ArenaScreenReader) -> void:
	_selector_set = selector_set
	_screen = screen


func find(selector: String) -> Node:
	var nodes := _get_selector(selector).nodes
	return nodes[0] if nodes else null


func count(selector: String) -> int:
	return _get_selector(selector).nodes.size()


func count_signal(selector: String, signal_name: String) -> int:
	var key := selector + "\n" + signal_name
	if key not in _signal_counts:
		_signal_counts[key] = 0
		_selectors[key] = _selector_set.create(selector, _connect_counter.bind(signal_name, key))
	return _signal_counts[key]


func has_text(text: String) -> bool:
	return _screen.has_text(text)


func press(text: String) -> void:
	missing_button = "" if _screen.press_button(text) else text


func _reset() -> void:
	for key in _signal_counts:
		_signal_counts[key] = 0


func _get_selector(text: String) -> _Selector:
	if text not in _selectors:
		_selectors[text] = _selector_set.create(text)
	return _selectors[text]


func _connect_counter(node: Node, signal_name: String, key: String) -> void:
	var names := []
	for info in node.get_signal_list():
		names.append(info.name)
		if info.name != signal_name:
			continue
		var meta_key := "_arena_%d" % key.hash()
		if not node.has_meta(meta_key):
			node.set_meta(meta_key, true)
			var counter := func() -> void: _signal_counts[key] += 1
			node.connect(signal_name, counter.unbind(info.args.size()) if info.args else counter)
		return
	var suggestion := _Suggestions.describe(signal_name, names)
	misused.emit('%s has no signal "%s".%s' % [node.name, signal_name, suggestion])
