class_name AgentArenaShims
extends RefCounted
## Stands in for the engine calls that would keep a game under arena.json from repeating, or reach
## outside it. The launcher substitutes these in its copy of the game's scripts.

## A headless game cannot capture the mouse, and one in a window must not take the user's.
static var mouse_mode := Input.MOUSE_MODE_VISIBLE
## Called in place of [method SceneTree.quit].
static var on_quit: Callable

static var _read_count := 0


static func get_mouse_mode() -> Input.MouseMode:
	return mouse_mode


static func set_mouse_mode(mode: Input.MouseMode) -> void:
	mouse_mode = mode


static func quit(_exit_code: int = 0) -> void:
	on_quit.call()


static func shell_open(_uri: String) -> Error:
	return ERR_UNAVAILABLE


static func create_generator() -> RandomNumberGenerator:
	var generator := RandomNumberGenerator.new()
	generator.seed = randi()
	return generator


## Game time. Each read adds a microsecond, so that a loop that waits for the clock ends.
static func get_ticks_usec() -> int:
	_read_count += 1
	return int(1e6 * Engine.get_physics_frames() / Engine.physics_ticks_per_second) + _read_count


static func get_ticks_msec() -> int:
	return int(get_ticks_usec() / 1000.0)
