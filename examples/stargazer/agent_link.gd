extends Node
## Connects the game to the bridge. No other script depends on the addon.

@onready var game: Game = get_parent()
@onready var bridge: ArenaBridge = $"../ArenaBridge"
@onready var agent: ArenaAgent = $"../Comet/ArenaAgent"


func _ready() -> void:
	var point := ArenaParam.position("target_position", "Where to fly.")
	var star := ArenaParam.text("target_name", "The star's name.")
	agent.add_action("move_to", "Fly to a point.", [point], _move_to)
	agent.add_action("interact", "Ring a star that you are at.", [star], _interact)
	agent.decided.connect(game.show_caption)
	bridge.episode_requested.connect(_start_episode)
	game.score_changed.connect(func() -> void: agent.score = game.score)
	game.won.connect(bridge.end_episode.bind(ArenaBridge.Cause.OBJECTIVE, "the figure is whole"))
	game.timed_out.connect(bridge.end_episode.bind(ArenaBridge.Cause.TIME, "dawn came"))


func _start_episode(episode: int) -> void:
	game.set_process_unhandled_input(false)
	game.begin_night(episode)
	var details := {"bounds": Game.SKY_BOUNDS, "max_ticks": Game.NIGHT_TICKS}
	bridge.start_episode("stargazer", "sky-%d" % game.sky_seed, Game.GOAL, details)


func _move_to(action: ArenaCall) -> void:
	game.comet.fly_to(action.params.target_position, action.done)


func _interact(action: ArenaCall) -> void:
	var error := game.ring_star(agent.find_visible(action.params.target_name))
	if error:
		action.fail(error)
	else:
		action.done()
