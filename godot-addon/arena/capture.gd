extends "game.gd"
## The rules for two teams, which score for each tick in which they own a capture point.

const CapturePoint := preload("capture_point.gd")
const Teammate := preload("teammate.gd")
const START_MARGIN := 3.0

var teams: Array[String] = []
## Empty until an episode is over, and after a draw.
var winner := ""

## By team: the ticks of ownership, summed over all points.
var _held_ticks: Dictionary[String, int] = {}


func _init(bridge: ArenaBridge, config: Dictionary) -> void:
	super(bridge, config)
	var size: float = scenario.map.size
	for team: Dictionary in scenario.capture.teams:
		var side := -1.0 if teams else 1.0
		teams.append(team.name)
		var members: Array = config.members[team.name]
		for index in members.size():
			var start_position := Vector2(START_MARGIN, size * (index + 0.5) / members.size())
			start_position = (start_position - Vector2.ONE * size / 2.0) * side
			var member := Teammate.new(members[index], scenario, team.name, start_position)
			member.message_sent.connect(_relay_message.bind(member))
			_add_forager(member)


func get_team_score(team: String) -> float:
	return _round_score(100.0 * _held_ticks.get(team, 0) / scenario.capture.hold_to_win)


func _start_rules() -> String:
	_held_ticks = {teams[0]: 0, teams[1]: 0}
	winner = ""
	_update_agent_fields()
	return (
		(
			"Find the %d points and hold them for your team. Take one by outnumbering the other team"
			+ " within %s of it for %d ticks. It then scores for you, even if you leave, until they"
			+ " take it. The first team to 100 wins, or the one ahead when time runs out."
		)
		% [world.points.size(), scenario.capture.radius, scenario.capture.capture_ticks]
	)


func _apply_rules() -> void:
	for member: Teammate in foragers:
		if member.agent.health <= 0.0:
			member.respawn()
	for point in world.points:
		if point.update_capture(_get_majority_team(point)):
			for member in foragers:
				member.agent.report("captured", "%s took %s." % [point.owner_team, point.name])
		if point.owner_team != CapturePoint.NOBODY:
			_held_ticks[point.owner_team] += 1
	_update_agent_fields()
	if tick >= scenario.max_ticks or _held_ticks.values().max() >= scenario.capture.hold_to_win:
		_end_episode()


func _get_majority_team(point: CapturePoint) -> String:
	var lead := 0
	for member: Teammate in foragers:
		if point.contains(member.get_ground_position()):
			lead += 1 if member.team == teams[0] else -1
	return teams[int(lead < 0)] if lead else CapturePoint.NOBODY


## Every agent gets the owner of each point, but not its position.
func _update_agent_fields() -> void:
	var owners := {}
	for point in world.points:
		owners[String(point.name)] = point.owner_team
	for member: Teammate in foragers:
		member.agent.score = get_team_score(member.team)
		member.agent.fields = {
			"you": member.agent.agent_id,
			"team": member.team,
			"rival_score": int(get_team_score(teams[1 - teams.find(member.team)])),
			"contested": CapturePoint.TYPE,
			"owners": owners,
		}


func _relay_message(text: String, sender: Teammate) -> void:
	for member: Teammate in foragers:
		if member.team == sender.team and member != sender:
			member.agent.report("message", "%s: %s" % [sender.agent.agent_id, text])


func _end_episode() -> void:
	var lead := _held_ticks[teams[0]] - _held_ticks[teams[1]]
	winner = teams[int(lead < 0)] if lead else ""
	var detail := "%s won" % winner if winner else "a draw"
	var cause := ArenaBridge.Cause.OBJECTIVE if winner else ArenaBridge.Cause.TIME
	for member: Teammate in foragers:
		var has_lost := winner != "" and member.team != winner
		member.agent.end_episode(ArenaBridge.Cause.DEFEAT if has_lost else cause, detail)
	episode_ended.emit(cause, detail)
