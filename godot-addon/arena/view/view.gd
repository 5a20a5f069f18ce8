extends Node3D
## The root of the arena's rendering and HUD. It only reads the game's state.

const Character := preload("character.gd")
const Camera := preload("camera.gd")
const Game := preload("../game.gd")
const ForagerView := preload("forager_view.gd")
const Hud := preload("hud/hud.gd")
const Palette := preload("palette.gd")
const Scenery := preload("scenery.gd")
const Teammate := preload("../teammate.gd")
const Widgets := preload("hud/widgets.gd")
const HAT_COLOR := Color("3f7df0")
const SPEEDS: Array[float] = [0.25, 0.5, 1.0, 2.0, 4.0]
## MSAA is too slow on these renderers.
const SOFTWARE_RENDERERS: Array[String] = ["llvmpipe", "softpipe", "swiftshader", "basic render"]
## Showing the thinking indicator for a shorter wait would make it flicker.
const THINKING_DELAY_SECONDS := 0.4

var _game: Game
var _scenery: Scenery
var _hud: Hud
var _views: Array[ForagerView] = []
## The forager that the camera follows, and whose memory markers and reasons are shown.
var _followed_index := 0
var _camera := Camera.new()
var _overlay := Control.new()
var _notice: Label
var _notice_panel: Control
var _normal_tick_rate := Engine.physics_ticks_per_second
var _speed_index := SPEEDS.find(1.0)
var _wait_seconds := 0.0


func _ready() -> void:
	# Runs after the characters, so that the lighting and camera do not lag by a frame.
	process_priority = 1
	# Set here because project settings would also apply to headless runs.
	Engine.max_fps = 60
	Engine.max_physics_steps_per_frame = 16
	var adapter := RenderingServer.get_video_adapter_name()
	if not SOFTWARE_RENDERERS.any(func(entry: String) -> bool: return adapter.containsn(entry)):
		get_viewport().msaa_3d = Viewport.MSAA_4X
	get_window().min_size = Vector2i(640, 360)
	add_child(_camera)
	add_child(_overlay)
	_overlay.set_anchors_and_offsets_preset(Control.PRESET_FULL_RECT)
	var panel := Widgets.add_panel(_overlay, Control.PRESET_CENTER, 620.0)
	_notice_panel = panel.get_parent()
	_notice = Widgets.add_paragraph(panel, 20, Palette.GOLD, 8)
	_notice.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	show_notice("Waiting for the bridge…")


func _process(delta: float) -> void:
	_wait_seconds = 0.0
	_update(delta)


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match (event as InputEventKey).keycode:
		KEY_UP, KEY_PLUS, KEY_EQUAL, KEY_KP_ADD:
			_change_speed(1)
		KEY_DOWN, KEY_MINUS, KEY_KP_SUBTRACT:
			_change_speed(-1)
		KEY_C:
			_camera.is_overview = not _camera.is_overview
		KEY_N when _game:
			_follow_forager((_followed_index + 1) % _views.size())


func show_game(game: Game) -> void:
	if _scenery:
		for child: Node in [_scenery, _hud] + _views:
			child.free()
	_game = game
	_scenery = Scenery.new()
	add_child(_scenery)
	_views = []
	for forager in game.foragers:
		var color := HAT_COLOR
		if forager is Teammate:
			color = Palette.get_team_color(game.scenario, (forager as Teammate).team)
		_views.append(ForagerView.new(forager, game.scenario, color, _scenery.model_material))
		add_child(_views[-1])
	_camera.is_overview = _camera.is_overview or _views.size() > 1
	_hud = Hud.new(game, _views)
	_overlay.add_child(_hud)
	_follow_forager(0)
	_notice_panel.move_to_front()
	_set_game_visible(false)
	show_notice("Waiting for the first episode…")
	game.episode_started.connect(_on_episode_started)


## No frame passes while lockstep waits, so this animates the view in place of the engine.
func show_waiting(elapsed_seconds: float) -> void:
	var delta := maxf(elapsed_seconds - _wait_seconds, 0.0)
	_wait_seconds = elapsed_seconds
	for view in _views:
		view.character._process(delta)
		view.memory_markers._process(delta)
	_update(delta)
	for node: Node in [_camera] + _views:
		node.propagate_call(&"force_update_transform")


## Shows `text` until an episode starts.
func show_notice(text: String) -> void:
	_notice.text = text
	_notice_panel.show()


func _update(delta: float) -> void:
	if not _game or not _game.world:
		return
	var is_thinking := _wait_seconds > THINKING_DELAY_SECONDS
	var characters: Array[Character] = []
	for view in _views:
		view.character.is_thinking = is_thinking
		characters.append(view.character)
	_scenery.update_visibility(characters)
	_camera.follow(
		characters[_followed_index],
		_game.world.bounds.size.x,
		delta * maxf(SPEEDS[_speed_index], 1.0)
	)
	_hud.show_thinking(_wait_seconds if is_thinking else 0.0)
	_hud.show_controls(SPEEDS[_speed_index], _camera.is_overview)


func _on_episode_started() -> void:
	_notice_panel.hide()
	_set_game_visible(true)
	_scenery.show_world(_game.world, _game.scenario)
	for view in _views:
		view.begin_episode()
	_camera.snap_to(_views[_followed_index].character)


func _follow_forager(index: int) -> void:
	_followed_index = index
	for view in _views:
		view.memory_markers.visible = view == _views[index]
	_hud.follow(_game.foragers[index].agent)


func _set_game_visible(is_game_visible: bool) -> void:
	_hud.visible = is_game_visible
	for view in _views:
		view.visible = is_game_visible


## The rules count ticks, not seconds, so in lockstep the rate changes no result.
func _change_speed(steps: int) -> void:
	_speed_index = clampi(_speed_index + steps, 0, SPEEDS.size() - 1)
	Engine.physics_ticks_per_second = roundi(_normal_tick_rate * SPEEDS[_speed_index])
