extends Control
## A bar for each of the latest episodes, coloured by how it ended.

const Palette := preload("../palette.gd")
const MAX_BARS := 8
const TEXT_HEIGHT := 16.0

var _results: Array[Dictionary] = []


func _init() -> void:
	custom_minimum_size.y = 92.0


func _draw() -> void:
	var width := size.x / maxi(_results.size(), 5)
	var baseline_y := size.y - TEXT_HEIGHT
	draw_line(Vector2(0.0, baseline_y), Vector2(size.x, baseline_y), Color(Palette.MUTED, 0.4))
	for index in _results.size():
		var result := _results[index]
		var left := index * width
		var height := maxf((baseline_y - TEXT_HEIGHT) * result.score / 100.0, 1.0)
		draw_rect(Rect2(left + 4.0, baseline_y - height, width - 8.0, height), result.color)
		_draw_number(
			roundi(result.score), Vector2(left, baseline_y - height - 4.0), width, Palette.TEXT
		)
		_draw_number(result.episode, Vector2(left, size.y - 2.0), width, Palette.MUTED)


func add_result(episode: int, score: float, color: Color) -> void:
	_results.append({"episode": episode, "score": score, "color": color})
	_results = _results.slice(-MAX_BARS)
	queue_redraw()


func _draw_number(number: int, origin: Vector2, width: float, color: Color) -> void:
	var font := get_theme_default_font()
	draw_string(font, origin, str(number), HORIZONTAL_ALIGNMENT_CENTER, width, 12, color)
