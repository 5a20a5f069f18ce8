extends Layer
## Draws the background, whose colour shows the elapsed time, and the lines of the figure.

const SIZE := Vector2(1280, 720)
const ZENITH := Color(0.02, 0.025, 0.1)
const HORIZON := Color(0.13, 0.13, 0.36)
const DAWN := Color(0.85, 0.42, 0.38)


func _draw() -> void:
	var dawn := pow(float(game.ticks) / Game.NIGHT_TICKS, 3.0)
	var low := HORIZON.lerp(DAWN, dawn)
	var high := ZENITH.lerp(HORIZON, 0.6 * dawn)
	var corners := [Vector2.ZERO, Vector2(SIZE.x, 0), SIZE, Vector2(0, SIZE.y)]
	draw_polygon(corners, [high, high, low, low])
	_draw_dust()
	for index in range(1, game.lit_count):
		var from := game.figure[index - 1].position
		var to := game.figure[index].position
		draw_line(from, to, Color(Star.GOLD, 0.12), 8.0, true)
		draw_line(from, to, Color(Star.GOLD, 0.85), 1.5, true)
	_draw_hills(615.0, 0.006, low.darkened(0.45))
	_draw_hills(655.0, 0.0043, low.darkened(0.75))


func _draw_dust() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = game.sky_seed
	for cloud in 14:
		var center := Vector2(100.0 * cloud, 470.0 - 28.0 * cloud + random.randfn(0.0, 40.0))
		var tint := Color.from_hsv(random.randf_range(0.6, 0.82), 0.6, 0.9, 0.16)
		Glow.draw(self, center, random.randf_range(180.0, 320.0), tint)
	for _index in 300:
		var point := SIZE * Vector2(random.randf(), random.randf())
		var color := Color(Star.PALE, random.randf_range(0.2, 0.9))
		Glow.draw(self, point, random.randf_range(1.5, 3.5), color)


func _draw_hills(height: float, frequency: float, color: Color) -> void:
	var outline := PackedVector2Array([SIZE, Vector2(0, SIZE.y)])
	for x in range(0, int(SIZE.x) + 1, 8):
		var wave := 18.0 * sin(x * frequency + height) + 7.0 * sin(x * frequency * 3.1)
		outline.append(Vector2(x, height + wave))
	draw_colored_polygon(outline, color)
