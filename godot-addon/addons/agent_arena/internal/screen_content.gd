extends RefCounted
## Reads the texts, buttons and bars that a person can see.

const _NodeWatcher := preload("node_watcher.gd")
const MAX_ITEMS := 60
const MAX_TEXT_LENGTH := 1000
const MAX_NAME_LENGTH := 100
const MIN_OPACITY := 0.05
## How many ancestors of a bar are searched for the label that names it.
const MAX_LABEL_DEPTH := 3

## By the text in the latest `read`.
var buttons: Dictionary[String, BaseButton] = {}

var _tree: SceneTree
var _watcher := _NodeWatcher.new(_is_relevant)
## Those that are visible in the tree, in tree order. Rebuilt when `_is_stale`.
var _controls: Array[Control] = []
var _panels: Array[Control] = []
var _is_stale := true


func _init(tree: SceneTree) -> void:
	_tree = tree
	_watcher.added.connect(_on_added)
	_watcher.removed.connect(_on_removed)
	_watcher.start(tree)


## Changes whenever a visible control's content does, and costs far less than `read`.
func get_fingerprint() -> Array:
	_update_lists()
	var values: Array = [_tree.paused]
	for control in _controls:
		if control is Range:
			values.append(control.value)
		elif control is BaseButton:
			values.append([control.get(&"text"), control.disabled])
		else:
			values.append(_get_text(control))
	return values


## Whether a visible control's text contains `text`, in any case. `read` may still omit it.
func may_contain(text: String) -> bool:
	if _is_stale:
		_update_lists()
	for control in _controls:
		var content: Variant = control.get(&"text") if control is BaseButton else _get_text(control)
		if content is String and content.containsn(text):
			return true
	return false


func read() -> Dictionary:
	_update_lists()
	buttons.clear()
	var screen := {"texts": [], "buttons": [], "bars": []}
	var shown := _controls.filter(_is_shown)
	for control: Control in shown:
		if control is BaseButton:
			_add_button(screen.buttons, control, shown)
		elif control is Range:
			_add_bar(screen.bars, control, shown)
		elif screen.texts.size() < MAX_ITEMS and not _is_in_button(control):
			var text := _get_text(control).strip_edges().left(MAX_TEXT_LENGTH)
			if text:
				screen.texts.append({"name": _get_name(control), "text": text})
	if _tree.paused:
		screen.paused = true
	if _tree.current_scene:
		screen.scene = _tree.current_scene.scene_file_path
	return screen


## Does what a click does. Real mouse events would miss the buttons of a keyboard-only menu.
static func press(button: BaseButton) -> void:
	if button.focus_mode != Control.FOCUS_NONE:
		button.grab_focus()
	button.button_down.emit()
	if button is OptionButton and button.item_count:
		button.select((button.selected + 1) % button.item_count)
		button.item_selected.emit(button.selected)
	elif button.toggle_mode:
		button.button_pressed = not button.button_pressed or button.button_group != null
	if button.has_method(&"_pressed"):
		button.call(&"_pressed")
	for signal_name: StringName in [&"pressed", &"button_up"]:
		if is_instance_valid(button):
			button.emit_signal(signal_name)


func _add_button(items: Array, button: BaseButton, shown: Array) -> void:
	if items.size() == MAX_ITEMS or _panels.any(_covers.bind(button)):
		return
	var caption := _get_text(button)
	for control: Control in shown:
		if not caption and button.is_ancestor_of(control):
			caption = _get_text(control)
	caption = caption if caption.strip_edges() else button.tr(button.tooltip_text)
	caption = " ".join(caption.replace("\n", " ").split(" ", false)).left(MAX_NAME_LENGTH)
	caption = caption if caption else _get_name(button)
	var text := caption
	var count := 1
	while text in buttons:
		count += 1
		text = "%s (%d)" % [caption, count]
	buttons[text] = button
	var item := {"text": text, "enabled": not button.disabled and button.can_process()}
	if button.toggle_mode and button is not OptionButton:
		item.checked = button.button_pressed
	if button.has_focus():
		item.focused = true
	items.append(item)


func _add_bar(items: Array, bar: Range, shown: Array) -> void:
	if items.size() == MAX_ITEMS or not is_finite(bar.value + bar.max_value):
		return
	var item := {"name": _get_name(bar), "value": bar.value, "max": bar.max_value}
	items.append(item)
	var ancestor: Node = bar
	for _depth in MAX_LABEL_DEPTH + 1:
		var labels := shown.filter(
			func(control: Control) -> bool:
				return _is_text(control) and ancestor.is_ancestor_of(control)
		)
		if labels.size() == 1 and _get_text(labels[0]):
			item.label = _get_text(labels[0]).left(MAX_NAME_LENGTH)
		ancestor = ancestor.get_parent()
		if labels or ancestor is not CanvasItem or ancestor == _tree.current_scene:
			return


func _update_lists() -> void:
	if not _is_stale:
		return
	_is_stale = false
	_controls.clear()
	_panels.clear()
	for control: Control in _watcher.nodes:
		if control.is_visible_in_tree():
			(_panels if _is_panel(control) else _controls).append(control)
	_controls.sort_custom(func(a: Control, b: Control) -> bool: return b.is_greater_than(a))


func _on_added(control: Control) -> void:
	_is_stale = true
	control.visibility_changed.connect(_mark_stale)


func _on_removed(control: Control) -> void:
	_is_stale = true
	control.visibility_changed.disconnect(_mark_stale)


func _mark_stale() -> void:
	_is_stale = true


static func _is_relevant(node: Node) -> bool:
	if node is not Control or node is ScrollBar:
		return false
	return _is_text(node) or node is BaseButton or node is Range or _is_panel(node)


static func _is_text(node: Node) -> bool:
	return node is Label or node is RichTextLabel or (node is LineEdit and not node.secret)


static func _is_panel(node: Node) -> bool:
	return node is Panel or node is PanelContainer or node is ColorRect


static func _is_in_button(control: Control) -> bool:
	var ancestor := control.get_parent()
	while ancestor is Control and ancestor is not BaseButton:
		ancestor = ancestor.get_parent()
	return ancestor is BaseButton and not ancestor.get(&"text")


static func _get_text(control: Control) -> String:
	if control is RichTextLabel:
		return control.get_parsed_text()
	var text: Variant = control.get(&"text")
	return control.atr(text) if text is String else ""


## Godot's generated names hold a counter that differs between episodes.
static func _get_name(control: Control) -> String:
	var control_name := String(control.name).left(MAX_NAME_LENGTH)
	return control.get_class() if control_name.begins_with("@") else control_name


## Whether it is neither transparent nor outside its viewport. Scrolling would reveal it.
static func _is_shown(control: Control) -> bool:
	var opacity := 1.0
	var can_scroll := false
	var item: Node = control
	while item is CanvasItem:
		opacity *= item.modulate.a
		can_scroll = can_scroll or item is ScrollContainer
		item = item.get_parent()
	var viewport := control.get_viewport()
	if opacity < MIN_OPACITY or (viewport is Window and not viewport.visible):
		return false
	return can_scroll or viewport.get_visible_rect().intersects(_get_screen_rect(control), true)


## Whether `panel` would receive a click on `button`, as the backdrop of a dialog does.
static func _covers(panel: Control, button: BaseButton) -> bool:
	if panel.mouse_filter != Control.MOUSE_FILTER_STOP or button.is_ancestor_of(panel):
		return false
	var order := [_get_layer(panel), panel.z_index, int(panel.is_greater_than(button))]
	return (
		order > [_get_layer(button), button.z_index, 0]
		and not panel.is_ancestor_of(button)
		and panel.get_viewport() == button.get_viewport()
		and _get_screen_rect(panel).has_point(_get_screen_rect(button).get_center())
		and _is_shown(panel)
		and (panel is not ColorRect or panel.color.a >= MIN_OPACITY)
	)


static func _get_layer(control: Control) -> int:
	var layer := control.get_canvas_layer_node()
	return layer.layer if layer else 0


static func _get_screen_rect(control: Control) -> Rect2:
	return control.get_global_transform_with_canvas() * Rect2(Vector2.ZERO, control.size)
