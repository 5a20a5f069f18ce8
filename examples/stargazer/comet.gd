class_name Comet
extends Node2D
## The player: flies in straight lines, and lights up the sky around it.

const START_POSITION := Vector2(640, 560)
const PIXELS_PER_TICK := 9.0
const LIGHT_RADIUS := 190.0
const TAIL_LENGTH := 26
const COLOR := Color(0.55, 0.9, 1.0)

var _target := START_POSITION
var _on_arrival: Callable
var _tail: Array[Vector2] = []


func _draw() -> void:
	Glow.draw(self, Vector2.ZERO, LIGHT_RADIUS * 1.3, Color(COLOR, 0.16))
	draw_arc(Vector2.ZERO, LIGHT_RADIUS, 0.0, TAU, 96, Color(COLOR, 0.1), 1.0, true)
	for index in range(1, _tail.size()):
		for step in 3:
			var fade := (index + step / 3.0) / TAIL_LENGTH
			var point := _tail[index - 1].lerp(_tail[index], step / 3.0) - position
			Glow.draw(self, point, 4.0 + 20.0 * fade, Color(COLOR, 0.4 * fade))
	Glow.draw(self, Vector2.ZERO, 40.0, COLOR)
	draw_circle(Vector2.ZERO, 5.0, Color.WHITE, true, -1.0, true)


func reset() -> void:
	position = START_POSITION
	fly_to(START_POSITION, Callable())
	_tail.clear()
	queue_redraw()


func fly_to(point: Vector2, on_arrival: Callable) -> void:
	_target = point.clamp(Game.SKY_BOUNDS.position, Game.SKY_BOUNDS.end)
	_on_arrival = on_arrival


func advance() -> void:
	position = position.move_toward(_target, PIXELS_PER_TICK)
	_tail.append(position)
	_tail = _tail.slice(-TAIL_LENGTH)
	queue_redraw()
	if position == _target and _on_arrival:
		var callback := _on_arrival
		_on_arrival = Callable()
		callback.call()
