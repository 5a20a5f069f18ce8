extends "addon.gd"
## Prints how many microseconds the bridge node took in each frame, the game's handlers included.

const FRAMES_PER_LINE := 60

var _start_usec := 0
var _times: Array[int] = []


class Probe:
	extends Node
	var on_frame: Callable

	func _physics_process(_delta: float) -> void:
		on_frame.call()


func _ready() -> void:
	super()
	_add_probe(-1, func() -> void: _start_usec = Time.get_ticks_usec())
	_add_probe(1, _record_time)


func _add_probe(offset: int, on_frame: Callable) -> void:
	var probe := Probe.new()
	probe.on_frame = on_frame
	probe.process_physics_priority = bridge.process_physics_priority + offset
	add_child(probe)


func _record_time() -> void:
	_times.append(Time.get_ticks_usec() - _start_usec)
	if _times.size() == FRAMES_PER_LINE:
		print("TIMES ", _times)
		_times.clear()
