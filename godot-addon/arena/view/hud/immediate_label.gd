extends Control
## One line of text that updates at once. A Label needs a frame, and none passes in a lockstep wait.

var _text := ""
var _font_size: int
var _alignment: HorizontalAlignment


func _init(font_size: int, alignment: HorizontalAlignment) -> void:
	_font_size = font_size
	_alignment = alignment
	custom_minimum_size.y = _font_size + 6


func _draw() -> void:
	var origin := Vector2(0, _font_size + 1)
	get_theme_default_font().draw_string(
		get_canvas_item(), origin, _text, _alignment, size.x, _font_size
	)


func set_text(text: String) -> void:
	if text != _text:
		_text = text
		RenderingServer.canvas_item_clear(get_canvas_item())
		_draw()
