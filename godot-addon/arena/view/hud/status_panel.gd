extends VBoxContainer
## One forager's score, health, time and inventory.

const Game := preload("../../game.gd")
const Palette := preload("../palette.gd")
const Widgets := preload("widgets.gd")
## Further items do not fit, and are listed as text.
const MAX_ITEM_BARS := 6

var agent: ArenaAgent

var _game: Game
var _episode := Widgets.add_label(self, 24, Palette.TEXT)
var _score := Widgets.add_value_row(self, "Score", 28, Palette.GOLD)
var _health := Widgets.add_value_row(self, "Health", 15, Palette.TEXT)
var _health_bar := Widgets.add_bar(self, Palette.GOOD)
var _time := Widgets.add_value_row(self, "Ticks left", 15, Palette.TEXT)
var _time_bar := Widgets.add_bar(self, Palette.MEMORY)
var _counts: Dictionary[String, Label] = {}
var _bars: Dictionary[String, ProgressBar] = {}
var _other_items: Label


func _init(game: Game) -> void:
	_game = game
	add_spacer(false).custom_minimum_size.y = 6.0
	for item: String in game.scenario.objective.keys().slice(0, MAX_ITEM_BARS):
		_counts[item] = Widgets.add_value_row(self, item, 15, Palette.TEXT)
		_bars[item] = Widgets.add_bar(self, Palette.get_type_color(game.scenario, item))
	_other_items = Widgets.add_paragraph(self, 14, Palette.GOLD, 3)


func _process(_delta: float) -> void:
	_episode.text = "Episode %d" % _game.episode
	_score.text = "%.1f" % agent.score
	_health.text = str(ceili(agent.health))
	_health_bar.ratio = agent.health / agent.max_health
	_health.self_modulate = Palette.BAD if _health_bar.ratio < 0.4 else Palette.TEXT
	_time.text = "%d" % (_game.scenario.max_ticks - _game.tick)
	_time_bar.ratio = 1.0 - _game.tick / float(_game.scenario.max_ticks)
	for item in _counts:
		var held_count: int = agent.inventory.get(item, 0)
		var required_count: float = _game.scenario.objective[item]
		_counts[item].text = "%d / %d" % [held_count, required_count]
		_counts[item].self_modulate = Palette.GOOD if held_count >= required_count else Palette.TEXT
		_bars[item].ratio = held_count / required_count
	var other_items := PackedStringArray()
	for item: String in agent.inventory:
		if item not in _counts:
			other_items.append("%d %s" % [agent.inventory[item], item])
	_other_items.text = "Also holds %s" % ", ".join(other_items)
	_other_items.visible = not other_items.is_empty()
