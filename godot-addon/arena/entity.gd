extends Node3D
## A map object: an item, a hazard, a station or an obstacle.

## Its entry in the scenario; an obstacle has only a type.
var spec: Dictionary
var perceivable := ArenaPerceivable.new()


func _init(
	entity_spec: Dictionary, kind: ArenaPerceivable.Kind, ground_position: Vector2, radius: float
) -> void:
	spec = entity_spec
	position = Vector3(ground_position.x, 0.0, ground_position.y)
	perceivable.type = spec.type
	perceivable.kind = kind
	perceivable.radius = radius
	add_child(perceivable)


func get_ground_position() -> Vector2:
	return Vector2(position.x, position.z)
