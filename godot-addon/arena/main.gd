extends Node3D
## Builds the game that the bridge asks for, and shows it if there is a window.

const Capture := preload("capture.gd")
const Foraging := preload("foraging.gd")
const Game := preload("game.gd")

var _game: Game
var _view: Node

@onready var _bridge: ArenaBridge = $ArenaBridge


func _ready() -> void:
	_bridge.connected.connect(_on_connected)
	if DisplayServer.get_name() != "headless":
		# Loaded at run time, so that a headless run does not compile it.
		_view = (load("res://arena/view/view.gd") as GDScript).new()
		add_child(_view)
		_bridge.waiting.connect(Callable(_view, &"show_waiting"))
		_bridge.disconnected.connect(Callable(_view, &"show_notice"))


func _on_connected(config: Dictionary) -> void:
	if _game:
		remove_child(_game)
		_game.free()
	var game_script: GDScript = Capture if config.scenario.has("capture") else Foraging
	_game = game_script.new(_bridge, config)
	add_child(_game)
	if _view:
		_view.call(&"show_game", _game)
