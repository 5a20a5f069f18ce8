extends Node
## Plays an unmodified game as its arena.json describes. The launcher makes this the last autoload,
## and the bridge sends the validated file as `config.game`.

const _AgentBuilder := preload("agent_builder.gd")
const _Coordinates := preload("../internal/coordinates.gd")
const _GameExpression := preload("game_expression.gd")
const _GameRules := preload("game_rules.gd")
const _ObjectBinder := preload("object_binder.gd")
const _SceneResetter := preload("scene_resetter.gd")
const _ScreenNotifiers := preload("screen_notifiers.gd")
const _Selector := preload("selector.gd")
const _SelectorSet := preload("selector_set.gd")
const _StateSnapshot := preload("state_snapshot.gd")
## Lets a new scene run its deferred calls, and build its collision and navigation.
const WARM_UP_FRAMES := 2
## How long a step of `start` may wait for its node or button, and the start for the body.
const START_TIMEOUT_SECONDS := 5.0
const BODY_TIMEOUT_SECONDS := 2.0
## How often the slower checks run.
const POLL_INTERVAL_SECONDS := 0.2

var _config: Dictionary
var _seed := 0
var _bridge := ArenaBridge.new()
var _autoloads: Array[Node]
var _resetter: _SceneResetter
var _notifiers: _ScreenNotifiers
var _selectors: _SelectorSet
var _builder: _AgentBuilder
var _agent: ArenaAgent
var _rules: _GameRules
var _binders: Array[_ObjectBinder] = []
## By the field that declares each.
var _declared_selectors: Dictionary[String, _Selector] = {}
var _body_selector: _Selector
var _start_steps: Array[_GameExpression] = []
var _score: _GameExpression
var _health: _GameExpression
var _win: _GameExpression
var _lose: _GameExpression
var _fields: Dictionary[String, _GameExpression] = {}
var _episode_count := 0
var _tick := 0
var _last_damage_tick := -INF
var _last_score_tick := -1
var _tick_rate := Engine.physics_ticks_per_second
var _max_ticks := 0
var _poll_interval := ceili(POLL_INTERVAL_SECONDS * _tick_rate)
var _has_quit := false
var _has_failed := false
var _warned_fields := PackedStringArray()


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	# Before the bridge, so that each tick has the score of the frame before it.
	process_physics_priority = _bridge.process_physics_priority - 1
	_StateSnapshot.delete_saved_files()
	AgentArenaShims.on_quit = _on_quit
	_bridge.connected.connect(_configure, CONNECT_ONE_SHOT)
	_bridge.episode_requested.connect(_start_episode.unbind(1))
	add_child(_bridge)


func _enter_tree() -> void:
	if DisplayServer.get_name() == "headless":
		# A headless window is 64 pixels wide, and games read its size.
		get_window().size = get_window().content_scale_size
		_notifiers = _ScreenNotifiers.new(get_tree())


func _ready() -> void:
	_autoloads = get_window().get_children().slice(0, get_index())
	_resetter = _SceneResetter.new(get_tree(), _autoloads)


func _notification(what: int) -> void:
	# The game's own call to quit only ends the episode.
	if what == NOTIFICATION_WM_CLOSE_REQUEST:
		get_tree().quit()


func _physics_process(_delta: float) -> void:
	if not _agent or not _agent._episode or _has_failed:
		return
	var seconds := float(_tick) / _tick_rate
	# If a reload ends the episode, its last tick must not show the new scene's score or body.
	if _selectors.has_new_nodes and _resetter.check_reload() and _check_loss(seconds):
		return
	if _selectors.has_new_nodes:
		_selectors.update()
	if _body_selector and not _agent._active_body:
		_bind_body()
	var scene := get_tree().get_current_scene()
	_rules.set_state(scene, _agent._active_body, seconds, _resetter.reload_count)
	var score := _rules.evaluate_number(_score, _agent.score) if _score else 0.0
	var is_poll_due := _tick % _poll_interval == 0
	if score != _agent.score:
		_agent.score = score
		# A pickup must leave the view as it scores. A score that counts time is no pickup.
		is_poll_due = is_poll_due or _tick != _last_score_tick + 1
		_last_score_tick = _tick
	if is_poll_due:
		_poll(seconds)
	if _health or _fields:
		_update_state()
	if _win and _rules.evaluate(_win):
		_end_episode(ArenaBridge.Cause.OBJECTIVE, "won")
	elif _lose and _rules.evaluate(_lose):
		_lose_episode()
	elif _has_quit:
		_end_episode(ArenaBridge.Cause.DEFEAT, "the game quit")
	elif _tick >= _max_ticks:
		_end_episode(ArenaBridge.Cause.TIME, "")
	_tick += 1


func _configure(config: Dictionary) -> void:
	_config = config.game
	_seed = config.seed
	_max_ticks = ceili(_config.max_seconds * _tick_rate)
	for field: String in ["inputs", "move_to"]:
		for input: String in _config[field] if _config.get(field) is Array else []:
			if ArenaInputActions.get_input_error(input):
				_fail(field, ArenaInputActions.get_input_error(input))
				return
	_builder = _AgentBuilder.new(_config)
	_agent = _builder.agent
	_agent.set_body(null)
	add_child(_agent)
	_selectors = _SelectorSet.new(get_tree())
	_rules = _GameRules.new(get_tree(), _autoloads, _selectors, _builder.screen)
	_rules.failed.connect(_fail)
	_rules.warned.connect(_warn)
	_compile_expressions()
	_create_selectors()


func _compile_expressions() -> void:
	for text: String in _config.start:
		_start_steps.append(_rules.compile("start", text))
	_score = _rules.compile("score", _config.get("score"))
	_health = _rules.compile("health", _config.get("health"))
	_win = _rules.compile("win", _config.get("win"))
	_lose = _rules.compile("lose", _config.get("lose"))
	for key: String in _config.fields:
		_fields[key] = _rules.compile("fields." + key, _config.fields[key])


func _create_selectors() -> void:
	if "agent" in _config:
		_body_selector = _declare_selector("agent.select", _config.agent.select)
	for index: int in _config.objects.size():
		var binder := _ObjectBinder.new(_config.objects[index])
		binder.condition = _rules.compile("objects.%d.when" % index, binder.config.get("when"))
		_binders.append(binder)
		_declare_selector("objects.%d.select" % index, binder.config.select, binder.add)
	for key: String in ["solid_tiles", "floor_tiles"]:
		if _builder.terrain and key in _config.terrain:
			_declare_selector("terrain." + key, _config.terrain[key], _add_tiles.bind(key))


func _declare_selector(field: String, text: String, on_match := Callable()) -> _Selector:
	_declared_selectors[field] = _selectors.create(text, on_match)
	var problem := _declared_selectors[field].get_class_problem()
	if problem:
		_fail(field, problem)
	return _declared_selectors[field]


func _add_tiles(node: Node, key: String) -> void:
	var layers: Array[TileMapLayer] = ArenaTerrainSensor._filter_present(_builder.terrain.get(key))
	# A TileMap keeps its layers as internal children.
	for layer: Node in node.get_children(true) if node is TileMap else [node]:
		if layer is TileMapLayer and layer not in layers:
			layers.append(layer)
	_builder.terrain.set(key, layers)


func _bind_body() -> void:
	for node in _body_selector.nodes:
		if _Coordinates.is_spatial(node) and not node.is_queued_for_deletion():
			_builder.set_body(node)
			return


func _start_episode() -> void:
	if _has_failed:
		return
	_episode_count += 1
	_resetter.reset(_seed if _config.same_seed else hash([_seed, _episode_count]))
	_agent._last_body_position = Vector3.ZERO
	for _frame in WARM_UP_FRAMES:
		await _advance_frame()
	for step in _start_steps:
		await _run_start_step(step)
	for _frame in int(BODY_TIMEOUT_SECONDS * _tick_rate) if _body_selector else 0:
		if not _agent.get_body():
			await _advance_frame()
	_resetter.check_reload()
	_resetter.reload_count = 0
	_rules.functions._reset()
	_tick = 0
	_last_damage_tick = -INF
	_last_score_tick = -1
	_has_quit = false
	_agent.score = 0.0
	var details := {"max_ticks": _max_ticks}
	for key: String in ["bounds", "perspective"]:
		if key in _config:
			details[key] = _config[key]
	_bridge.start_episode(_config.scenario, _config.map, _config.goal, details)


## Resumes outside the physics frame, where a game's own menu code runs.
func _advance_frame() -> void:
	await get_tree().physics_frame
	await get_tree().process_frame
	_selectors.update()
	if _body_selector and not _agent.get_body():
		_bind_body()
	_rules.set_state(get_tree().current_scene, _agent.get_body(), 0.0, 0)


func _run_start_step(step: _GameExpression) -> void:
	for _frame in int(START_TIMEOUT_SECONDS * _tick_rate):
		_rules.evaluate(step)
		var is_done := _has_failed or not (step.problem or _rules.functions.missing_button)
		await _advance_frame()
		if is_done:
			return
	var button := _rules.functions.missing_button
	var suggestion := _builder.screen._describe_buttons()
	_fail(
		step.field, 'no button "%s" appeared. %s' % [button, suggestion] if button else step.problem
	)


func _poll(seconds: float) -> void:
	_selectors.update_groups()
	if _notifiers:
		_notifiers.update()
	for binder in _binders:
		binder.update(_rules.is_true_for.bind(binder.condition))
	# With the body there, the level is running, so the score will not appear later.
	if _score and _score.lacks_member and not _score.has_succeeded and _agent.get_body():
		if seconds >= START_TIMEOUT_SECONDS:
			_fail(_score.field, _score.problem)


func _update_state() -> void:
	for key in _fields:
		_agent.fields[key] = _rules.evaluate(_fields[key])
	if not _health:
		return
	var is_first := _tick == 0 or not _health.has_succeeded
	var health := _rules.evaluate_number(_health, _agent.health)
	if health < _agent.health and not is_first:
		# Health that drains would otherwise interrupt in every tick.
		_agent.report_damage(_agent.health - health, "", _tick - _last_damage_tick > _tick_rate)
		_last_damage_tick = _tick
	if is_first or health > _agent.max_health:
		_agent.max_health = health
	_agent.health = health


func _check_loss(seconds: float) -> bool:
	var scene := get_tree().current_scene
	var bodies := scene.find_children("*", "", true, false).filter(_matches_body)
	_rules.set_state(scene, bodies[0] if bodies else null, seconds, _resetter.reload_count)
	if not _lose or not _rules.evaluate(_lose):
		return false
	_lose_episode()
	return true


func _matches_body(node: Node) -> bool:
	return _body_selector != null and _body_selector.matches(node)


func _lose_episode() -> void:
	_end_episode(ArenaBridge.Cause.DEATH if _body_selector else ArenaBridge.Cause.DEFEAT, "lost")


func _end_episode(cause: ArenaBridge.Cause, detail: String) -> void:
	_rules.report_unused()
	for field in _declared_selectors:
		var selector := _declared_selectors[field]
		if not selector.has_matched:
			var suggestion := selector.describe_near_matches(get_tree())
			_warn(field, '"%s" matched no node.%s' % [selector.text, suggestion])
	_bridge.end_episode(cause, detail)


func _on_quit() -> void:
	_has_quit = true


func _fail(field: String, problem: String) -> void:
	if not _has_failed:
		_has_failed = true
		_bridge._report_fault("%s: %s: %s" % [_config.file, field, problem])


func _warn(field: String, problem: String) -> void:
	if field not in _warned_fields:
		_warned_fields.append(field)
		_bridge._report_warning("%s: %s: %s" % [_config.file, field, problem])
