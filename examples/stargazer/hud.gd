extends Layer
## The night, the time until dawn, the scores so far and the caption.

const MAX_SCORE_BARS := 8


func _draw() -> void:
	var font := ThemeDB.fallback_font
	var title := "Night %d" % game.night if game.night else "Stargazer"
	var status := "%d of %d stars    score %.0f" % [game.lit_count, Game.FIGURE_SIZE, game.score]
	draw_string(font, Vector2(32, 46), title, HORIZONTAL_ALIGNMENT_LEFT, -1, 28, Star.GOLD)
	draw_string(font, Vector2(190, 44), status, HORIZONTAL_ALIGNMENT_LEFT, -1, 18, Star.PALE)
	draw_string(font, Vector2(0, 702), game.caption, HORIZONTAL_ALIGNMENT_CENTER, 1280, 18)
	draw_rect(Rect2(0, 0, 1280.0 * (1.0 - float(game.ticks) / Game.NIGHT_TICKS), 3), Star.GOLD)
	var scores := game.past_scores.slice(-MAX_SCORE_BARS)
	for index in scores.size():
		var x := 1256.0 - 34.0 * (scores.size() - index)
		var height: float = 2.0 + 0.32 * scores[index]
		var label := "%.0f" % scores[index]
		draw_rect(Rect2(x, 48.0 - height, 26, height), Color(Star.GOLD, 0.7))
		draw_string(font, Vector2(x, 64), label, HORIZONTAL_ALIGNMENT_CENTER, 26, 13, Star.PALE)
