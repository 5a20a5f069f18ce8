extends "entity.gd"
## A capture point. A team captures it by being in the majority on it for `capture_ticks`.

const TYPE := "point"
const NOBODY := "nobody"

var owner_team := NOBODY
var challenger := NOBODY
## The challenger's capture progress, from 0 to 1.
var progress := 0.0

var _capture_ticks: int
var _challenged_ticks := 0


func _init(capture: Dictionary, ground_position: Vector2) -> void:
	super({"type": TYPE}, ArenaPerceivable.Kind.OTHER, ground_position, capture.radius)
	_capture_ticks = int(capture.capture_ticks)
	perceivable.fields = {"owner": owner_team}


func contains(point: Vector2) -> bool:
	return point.distance_to(get_ground_position()) <= perceivable.radius


## Advances the capture by one tick. Returns whether the owner changed.
func update_capture(majority_team: String) -> bool:
	var attacker := NOBODY if majority_team == owner_team else majority_team
	if attacker != challenger:
		_challenged_ticks = 0
	challenger = attacker
	if challenger != NOBODY:
		_challenged_ticks += 1
	progress = _challenged_ticks / float(_capture_ticks)
	if progress < 1.0:
		return false
	owner_team = challenger
	perceivable.fields = {"owner": owner_team}
	return true
