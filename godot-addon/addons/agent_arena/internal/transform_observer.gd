extends Node
## Runs on an internal Node2D or Node3D under an object, so that static objects need no polling.

var on_moved: Callable


func _notification(what: int) -> void:
	# Node2D's notification has the same value.
	if what == Node3D.NOTIFICATION_TRANSFORM_CHANGED and on_moved.is_valid():
		on_moved.call()
