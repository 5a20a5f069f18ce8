extends "game.gd"
## The rules for one forager, who wins by holding the objective's items, gathered or crafted.

const POINTS_PER_LOST_LIFE := 15.0

var _forager: Forager


func _init(bridge: ArenaBridge, config: Dictionary) -> void:
	super(bridge, config)
	_forager = Forager.new(config.agent_id, scenario)
	_add_forager(_forager)


func _apply_rules() -> void:
	var agent := _forager.agent
	agent.decide_every_ticks = int(tick == _config.ask_at)
	var progress := _get_progress()
	var speed_points: float = scenario.speed_points
	var points := (100.0 - speed_points) * progress
	points -= POINTS_PER_LOST_LIFE * _forager.damage_taken / agent.max_health
	agent.score = _round_score(points)
	if agent.health <= 0.0:
		_end_episode(
			ArenaBridge.Cause.DEATH,
			"killed by %s" % world.find_hazard_at(_forager.get_ground_position()).spec.type
		)
	elif progress >= 1.0:
		agent.score = _round_score(points + speed_points * _get_speed_factor())
		_end_episode(ArenaBridge.Cause.OBJECTIVE, _describe_success())
	elif tick >= scenario.max_ticks:
		_end_episode(ArenaBridge.Cause.TIME, "ran out of time")


func _start_rules() -> String:
	var parts := PackedStringArray()
	for item: String in scenario.objective:
		parts.append("%d %s" % [scenario.objective[item], item])
	var goal := "Hold %s before time runs out. Finish early and unhurt to score more."
	if scenario.recipes.any(func(entry: Dictionary) -> bool: return not entry.known):
		goal += " Each failed attempt to craft tells a part of the recipe."
	return goal % ", ".join(parts)


func _end_episode(cause: ArenaBridge.Cause, detail: String) -> void:
	_bridge.end_episode(cause, detail)
	episode_ended.emit(cause, detail)


func _describe_success() -> String:
	var objective_items: Array = scenario.objective.keys()
	if scenario.resources.any(
		func(entry: Dictionary) -> bool: return entry.type in objective_items
	):
		return "gathered everything"
	return "made the %s" % ", ".join(objective_items)


## 1 up to `par_ticks`, falling linearly to 0 at `max_ticks`.
func _get_speed_factor() -> float:
	var max_ticks: float = scenario.max_ticks
	var par_ticks: float = scenario.get("par_ticks", max_ticks / 2.0)
	return minf((1.0 - tick / max_ticks) / (1.0 - par_ticks / max_ticks), 1.0)


func _get_progress() -> float:
	var held_count := 0.0
	var required_count := 0.0
	for item: String in scenario.objective:
		required_count += scenario.objective[item]
		held_count += minf(_forager.agent.inventory.get(item, 0), scenario.objective[item])
	return held_count / required_count
