extends RefCounted
## Blocks the main thread until the bridge answers, while the window keeps responding.
##
## Pausing the tree is not enough for lockstep: frames would still pass, and with them input edges,
## SceneTreeTimers, `await physics_frame` and every node that ignores the pause.

## Emitted before each redraw of the window.
signal redrawing(elapsed_seconds: float)

const _BridgeConnection := preload("bridge_connection.gd")
## Busy-polls this long before sleeping: most replies arrive sooner than a sleep returns.
const SPIN_USEC := 150
const SPIN_USEC_PER_AGENT := 15
const MAX_SLEEP_USEC := 2_000
const REDRAW_INTERVAL_USEC := 30_000

## Set during a wait to make it return. Cleared once the awaited message has arrived.
var is_interrupted := false
## Whether a wait has lasted long enough to redraw. The caller clears it.
var has_redrawn := false

var _connection: _BridgeConnection
## A browser delivers WebSocket messages only between frames.
var _can_block := not OS.has_feature("web")


func _init(connection: _BridgeConnection) -> void:
	_connection = connection


## Polls while `is_pending` returns true. Returns false if the caller must retry in the next frame.
func wait_while(is_pending: Callable, agent_count: int = 0) -> bool:
	var start_usec := Time.get_ticks_usec()
	var next_redraw_usec := REDRAW_INTERVAL_USEC
	while is_pending.call():
		if is_interrupted or not _can_block:
			return false
		var elapsed_usec := Time.get_ticks_usec() - start_usec
		if elapsed_usec > SPIN_USEC + SPIN_USEC_PER_AGENT * agent_count:
			OS.delay_usec(mini(elapsed_usec >> 3, MAX_SLEEP_USEC))
			if elapsed_usec > next_redraw_usec and _connection.has_display:
				_update_window(elapsed_usec / 1e6)
				next_redraw_usec = Time.get_ticks_usec() - start_usec + REDRAW_INTERVAL_USEC
		_connection.poll()
	is_interrupted = false
	return true


func _update_window(elapsed_seconds: float) -> void:
	has_redrawn = true
	DisplayServer.process_events()
	redrawing.emit(elapsed_seconds)
	if DisplayServer.window_can_draw():
		RenderingServer.force_draw(true, REDRAW_INTERVAL_USEC / 1e6)
