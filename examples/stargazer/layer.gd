class_name Layer
extends Node2D
## A canvas item that is redrawn in each frame, unless the game is headless.

@onready var game: Game = get_parent()


func _ready() -> void:
	set_process(DisplayServer.get_name() != "headless")


func _process(_delta: float) -> void:
	queue_redraw()
