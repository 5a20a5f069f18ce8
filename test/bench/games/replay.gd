extends Node
## The baseline: replays recorded inputs in a game with no addon, and prints the CPU time.

var _episodes: Array = JSON.parse_string(
	FileAccess.get_file_as_string(OS.get_environment("REPLAY"))
)
var _episode_index := 0
var _tick := 0
var _held := []
var _start_usec := 0


func _physics_process(_delta: float) -> void:
	if not _start_usec:
		_start_usec = _read_cpu_usec()
	var episode: Dictionary = _episodes[_episode_index]
	if _tick == 0:
		for button: Button in get_tree().root.find_children("*", "Button", true, false):
			if button.text == episode.get("button"):
				button.pressed.emit()
	if str(_tick) in episode.inputs:
		for input: String in _held:
			Input.action_release(input)
		_held = episode.inputs[str(_tick)]
		for input: String in _held:
			Input.action_press(input)
	_tick += 1
	if _tick < episode.ticks:
		return
	_tick = 0
	_episode_index += 1
	if _episode_index < _episodes.size():
		get_tree().reload_current_scene()
	else:
		print("USEC ", _read_cpu_usec() - _start_usec)
		set_physics_process(false)
		get_tree().quit()


static func _read_cpu_usec() -> int:
	var line := FileAccess.open("/proc/self/schedstat", FileAccess.READ).get_line()
	return int(line.get_slice(" ", 0).to_int() / 1000.0)
