extends RefCounted
## Controls how the engine maps wall-clock time to frames.

## Lag beyond this is dropped, so that the game does not fast-forward after a wait.
const MAX_LAG_USEC := 50_000

static var _frame_deadline_usec := 0

## 0 unless the limit is overridden.
var _original_max_steps := 0


## Limits a `--fixed-fps` game, which Godot runs as fast as it can, to normal speed.
static func start_pacing(tree: SceneTree) -> void:
	if DisplayServer.screen_get_refresh_rate() < Engine.physics_ticks_per_second - 1:
		DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	tree.physics_frame.connect(_sleep_until_next_frame)


## While enabled, each frame has at most one physics step, however long the last frame took.
func set_single_step(is_enabled: bool) -> void:
	if is_enabled and not _original_max_steps:
		_original_max_steps = Engine.max_physics_steps_per_frame
		Engine.max_physics_steps_per_frame = 1
	elif not is_enabled and _original_max_steps:
		Engine.max_physics_steps_per_frame = _original_max_steps
		_original_max_steps = 0


static func _sleep_until_next_frame() -> void:
	var now_usec := Time.get_ticks_usec()
	_frame_deadline_usec += int(1e6 / Engine.physics_ticks_per_second)
	_frame_deadline_usec = maxi(_frame_deadline_usec, now_usec - MAX_LAG_USEC)
	OS.delay_usec(maxi(_frame_deadline_usec - now_usec, 0))
