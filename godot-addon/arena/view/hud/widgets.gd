extends RefCounted
## Creates the HUD's controls. None of them interprets markup in its text.

const ImmediateLabel := preload("immediate_label.gd")
const Palette := preload("../palette.gd")
const MARGIN := 14


## Adds a panel anchored at `preset`. Returns its content container.
static func add_panel(parent: Control, preset: Control.LayoutPreset, width: float) -> VBoxContainer:
	var panel := PanelContainer.new()
	var style := _create_rounded_style(Color(Palette.NIGHT, 0.94), 10)
	style.set_content_margin_all(12.0)
	panel.add_theme_stylebox_override(&"panel", style)
	panel.custom_minimum_size.x = width
	parent.add_child(panel)
	panel.set_anchors_and_offsets_preset(preset, Control.PRESET_MODE_MINSIZE, MARGIN)
	# With zero size between its offsets, the panel shrinks when its content does.
	panel.offset_left = MARGIN * (1.0 - 2.0 * panel.anchor_left)
	panel.offset_right = panel.offset_left
	panel.offset_top = MARGIN * (1.0 - 2.0 * panel.anchor_top)
	panel.offset_bottom = panel.offset_top
	panel.grow_horizontal = _get_grow_direction(panel.anchor_left)
	panel.grow_vertical = _get_grow_direction(panel.anchor_top)
	var column := VBoxContainer.new()
	panel.add_child(column)
	return column


static func add_label(parent: Control, size: int, color: Color, text: String = "") -> Label:
	var label := Label.new()
	label.text = text
	label.self_modulate = color
	label.add_theme_font_size_override(&"font_size", size)
	label.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	parent.add_child(label)
	return label


static func add_paragraph(parent: Control, size: int, color: Color, max_lines: int) -> Label:
	var label := add_label(parent, size, color)
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.text_overrun_behavior = TextServer.OVERRUN_NO_TRIMMING
	label.max_lines_visible = max_lines
	return label


## A name on the left and a value on the right. Returns the value's label.
static func add_value_row(parent: Control, title: String, size: int, color: Color) -> Label:
	var row := HBoxContainer.new()
	parent.add_child(row)
	add_label(row, 14, Palette.MUTED, title)
	var value := add_label(row, size, color)
	value.text_overrun_behavior = TextServer.OVERRUN_NO_TRIMMING
	value.size_flags_horizontal = Control.SIZE_SHRINK_END
	return value


## As `add_value_row`, for a value that can change during a lockstep wait.
static func add_immediate_row(parent: Control, title: String) -> ImmediateLabel:
	var row := HBoxContainer.new()
	parent.add_child(row)
	add_label(row, 14, Palette.MUTED, title)
	var value := ImmediateLabel.new(14, HORIZONTAL_ALIGNMENT_RIGHT)
	value.custom_minimum_size.x = 64.0
	value.self_modulate = Palette.TEXT
	row.add_child(value)
	return value


static func add_bar(parent: Control, color: Color) -> ProgressBar:
	var bar := ProgressBar.new()
	bar.show_percentage = false
	bar.custom_minimum_size.y = 7.0
	bar.add_theme_stylebox_override(
		&"background", _create_rounded_style(Color(1.0, 1.0, 1.0, 0.12), 3)
	)
	bar.add_theme_stylebox_override(&"fill", _create_rounded_style(color, 3))
	parent.add_child(bar)
	return bar


static func _create_rounded_style(color: Color, radius: int) -> StyleBoxFlat:
	var style := StyleBoxFlat.new()
	style.bg_color = color
	style.set_corner_radius_all(radius)
	style.corner_detail = 4
	return style


static func _get_grow_direction(anchor: float) -> Control.GrowDirection:
	if anchor == 0.5:
		return Control.GROW_DIRECTION_BOTH
	return Control.GROW_DIRECTION_END if anchor == 0.0 else Control.GROW_DIRECTION_BEGIN
