class_name Star
extends Node2D
## A star, dimmed until it has been within the comet's light radius.

const GOLD := Color(1.0, 0.82, 0.45)
const PALE := Color(0.75, 0.82, 1.0)
const ROSE := Color(1.0, 0.45, 0.6)

var comet: Comet

var _is_lit := false
var _is_found := false
var _brightness := 0.0
var _ripple := 1.0
var _time := 0.0


func _process(delta: float) -> void:
	_is_found = _is_found or distance_to_point(comet.position) <= Comet.LIGHT_RADIUS
	_brightness = move_toward(_brightness, 1.0 if _is_found else 0.12, 3.0 * delta)
	_ripple = minf(_ripple + 1.2 * delta, 1.0)
	_time += delta
	queue_redraw()


func _draw() -> void:
	var color := Color(GOLD if _is_lit else PALE, _brightness)
	var size := (20.0 if _is_lit else 12.0) * (1.0 + 0.12 * sin(3.0 * _time + position.x))
	Glow.draw(self, Vector2.ZERO, 3.5 * size, Color(color, 0.7 * _brightness))
	var points := PackedVector2Array()
	for corner in 8:
		points.append(Vector2.from_angle(corner * TAU / 8.0) * size * (0.24 if corner % 2 else 1.0))
	draw_colored_polygon(points, color.lightened(0.5))
	var ring := Color(GOLD if _is_lit else ROSE, 1.0 - _ripple)
	draw_arc(Vector2.ZERO, 14.0 + 50.0 * _ripple, 0.0, TAU, 48, ring, 2.0, true)


func distance_to_point(point: Vector2) -> float:
	return position.distance_to(point)


func reset() -> void:
	_is_lit = false
	_is_found = false


func start_ripple(is_correct: bool) -> void:
	_is_lit = _is_lit or is_correct
	_ripple = 0.0
