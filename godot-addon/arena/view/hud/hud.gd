extends Control
## The HUD panels of one game.

const Capture := preload("../../capture.gd")
const ForagerView := preload("../forager_view.gd")
const Game := preload("../../game.gd")
const ImmediateLabel := preload("immediate_label.gd")
const Minimap := preload("minimap.gd")
const Palette := preload("../palette.gd")
const ScoreChart := preload("score_chart.gd")
const Scoreboard := preload("scoreboard.gd")
const StatusPanel := preload("status_panel.gd")
const Widgets := preload("widgets.gd")
const SIDE_WIDTH := 214.0
const MAX_REASON_LENGTH := 300
const HEADLINES: Dictionary[ArenaBridge.Cause, String] = {
	ArenaBridge.Cause.DEATH: "Did not survive",
	ArenaBridge.Cause.TIME: "Out of time",
}

var _game: Game
var _agent: ArenaAgent
var _status_panel: StatusPanel
var _reasons: Dictionary[ArenaAgent, String] = {}
var _chart := ScoreChart.new()
var _agent_label := ImmediateLabel.new(13, HORIZONTAL_ALIGNMENT_LEFT)
var _reason_label: Label
var _speed_label: ImmediateLabel
var _camera_label: ImmediateLabel
var _banner: Control
var _headline: Label
var _result_label: Label
var _last_score := NAN


func _init(game: Game, views: Array[ForagerView]) -> void:
	_game = game
	set_anchors_preset(PRESET_FULL_RECT)
	_status_panel = StatusPanel.new(game)
	Widgets.add_panel(self, PRESET_TOP_LEFT, SIDE_WIDTH).add_child(_status_panel)
	if game is Capture:
		_status_panel.add_child(Scoreboard.new(game as Capture))

	var map_panel := Widgets.add_panel(self, PRESET_TOP_RIGHT, SIDE_WIDTH)
	map_panel.add_child(Minimap.new(game, views))
	var legend := Widgets.add_paragraph(map_panel, 12, Palette.MEMORY, 3)
	legend.text = "Rings and ghosts are memories. Fainter means less sure."

	var scores := Widgets.add_panel(self, PRESET_BOTTOM_RIGHT, SIDE_WIDTH)
	var title := "Lead by episode" if game is Capture else "Score by episode"
	Widgets.add_label(scores, 14, Palette.MUTED, title)
	scores.add_child(_chart)

	var controls_panel := Widgets.add_panel(self, PRESET_BOTTOM_LEFT, SIDE_WIDTH)
	_speed_label = Widgets.add_immediate_row(controls_panel, "Up / Down: speed")
	_camera_label = Widgets.add_immediate_row(controls_panel, "C: camera")
	if game is Capture:
		Widgets.add_label(controls_panel, 14, Palette.MUTED, "N: next agent")

	var reason_panel := Widgets.add_panel(self, PRESET_CENTER_BOTTOM, 700.0)
	reason_panel.add_child(_agent_label)
	_reason_label = Widgets.add_paragraph(reason_panel, 18, Palette.TEXT, 4)

	var banner := Widgets.add_panel(self, PRESET_CENTER_TOP, 480.0)
	_banner = banner.get_parent()
	_banner.hide()
	_headline = Widgets.add_label(banner, 38, Palette.TEXT)
	_result_label = Widgets.add_label(banner, 18, Palette.TEXT)
	for label: Label in [_headline, _result_label]:
		label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER

	for forager in game.foragers:
		forager.agent.decided.connect(_on_decided.bind(forager.agent))
	game.episode_started.connect(_on_episode_started)
	game.episode_ended.connect(_on_episode_ended)


func follow(agent: ArenaAgent) -> void:
	_agent = agent
	_status_panel.agent = agent
	_reason_label.text = _reasons.get(agent, "")


func show_controls(speed: float, is_overview: bool) -> void:
	_speed_label.set_text("%s×" % str(speed).trim_suffix(".0"))
	_camera_label.set_text("overview" if is_overview else "follow")


## [param seconds] is 0 unless the game is waiting for a decision.
func show_thinking(seconds: float) -> void:
	var activity := "thinking… %.1f s" % seconds if seconds else "last reason"
	_agent_label.set_text("%s  ·  %s" % [_agent.agent_id, activity])
	_agent_label.self_modulate = Palette.GOLD if seconds else Palette.MUTED


func _on_decided(reason: String, agent: ArenaAgent) -> void:
	_reasons[agent] = reason.left(MAX_REASON_LENGTH).replace("\n", " ").strip_escapes()
	if reason.length() > MAX_REASON_LENGTH:
		_reasons[agent] += "…"
	follow(_agent)


func _on_episode_started() -> void:
	_banner.hide()
	_reasons.clear()
	follow(_agent)


func _on_episode_ended(cause: ArenaBridge.Cause, detail: String) -> void:
	_banner.show()
	if _game is Capture:
		_show_match(_game as Capture, detail)
		return
	var color := Palette.get_cause_color(cause)
	_chart.add_result(_game.episode, _agent.score, color)
	_headline.text = HEADLINES.get(cause, _format_headline(detail))
	_headline.self_modulate = color
	_result_label.text = "Episode %d scored %.1f" % [_game.episode, _agent.score]
	if not is_nan(_last_score):
		_result_label.text += "  (%+.1f)" % (_agent.score - _last_score)
	_last_score = _agent.score


func _show_match(game: Capture, detail: String) -> void:
	var color := Palette.get_team_color(game.scenario, game.winner)
	var scores := game.teams.map(game.get_team_score)
	_chart.add_result(game.episode, absf(scores[0] - scores[1]), color)
	_headline.text = _format_headline(detail)
	_headline.self_modulate = color
	_result_label.text = (
		"%s %.1f  ·  %s %.1f" % [game.teams[0], scores[0], game.teams[1], scores[1]]
	)


static func _format_headline(text: String) -> String:
	return "%s%s!" % [text[0].to_upper(), text.substr(1)]
