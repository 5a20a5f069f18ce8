extends "forager.gd"
## A forager on a team. It is visible to other agents, and can message its teammates.

signal message_sent(text: String)

const MAX_MESSAGE_LENGTH := 300

var team: String


func _init(
	agent_id: String, scenario: Dictionary, team_name: String, spawn_position: Vector2
) -> void:
	super(agent_id, scenario)
	name = agent_id
	team = team_name
	start_position = spawn_position
	var perceivable := ArenaPerceivable.new()
	perceivable.type = team
	perceivable.kind = ArenaPerceivable.Kind.AGENT
	add_child(perceivable)
	agent.add_action(
		"send_message",
		"Stop for one tick to tell your teammates something. The other team does not hear it.",
		[ArenaParam.text("text", "Up to %d characters." % MAX_MESSAGE_LENGTH)],
		_send_message
	)


func respawn() -> void:
	var hazard_type: String = _current_hazard.spec.type
	agent.report("knocked_out", "Knocked out by %s, and sent back to the start." % hazard_type)
	if _call:
		_call.cancel()
	waypoints = []
	position = Vector3(start_position.x, 0.0, start_position.y)
	agent.health = agent.max_health


func _send_message(action: ArenaCall) -> void:
	var text: String = action.params.text
	waypoints = []
	if text.length() > MAX_MESSAGE_LENGTH or not text.strip_edges():
		action.fail("A message takes 1 to %d characters." % MAX_MESSAGE_LENGTH)
		return
	message_sent.emit(text)
	action.done()
