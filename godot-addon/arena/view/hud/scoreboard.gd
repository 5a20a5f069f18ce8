extends VBoxContainer
## Both teams' scores and points, and the latest messages.

const Capture := preload("../../capture.gd")
const Palette := preload("../palette.gd")
const CapturePoint := preload("../../capture_point.gd")
const Teammate := preload("../../teammate.gd")
const Widgets := preload("widgets.gd")
const MAX_MESSAGES := 3

var _game: Capture
var _scores: Dictionary[String, Label] = {}
var _bars: Dictionary[String, ProgressBar] = {}
var _messages: Array[Label] = []


func _init(game: Capture) -> void:
	_game = game
	for team in game.teams:
		var color := Palette.get_team_color(game.scenario, team)
		_scores[team] = Widgets.add_value_row(self, team, 15, color.lightened(0.4))
		_bars[team] = Widgets.add_bar(self, color)
	add_spacer(false).custom_minimum_size.y = 6.0
	for _index in MAX_MESSAGES:
		_messages.append(Widgets.add_paragraph(self, 12, Palette.TEXT, 3))
	for member: Teammate in game.foragers:
		member.message_sent.connect(_on_message_sent.bind(member))
	game.episode_started.connect(_on_episode_started)


func _process(_delta: float) -> void:
	if not _game.world:
		return
	for team in _game.teams:
		var owned_points := _game.world.points.filter(
			func(entry: CapturePoint) -> bool: return entry.owner_team == team
		)
		_scores[team].text = "holds %d  ·  %.1f" % [owned_points.size(), _game.get_team_score(team)]
		_bars[team].ratio = _game.get_team_score(team) / 100.0


func _on_message_sent(text: String, sender: Teammate) -> void:
	var label: Label = _messages.pop_front()
	_messages.append(label)
	label.text = "%s: %s" % [sender.name, text.replace("\n", " ").strip_escapes()]
	label.self_modulate = Palette.get_team_color(_game.scenario, sender.team).lightened(0.55)
	label.show()
	label.move_to_front()


func _on_episode_started() -> void:
	for label in _messages:
		label.hide()
