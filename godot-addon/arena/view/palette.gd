extends RefCounted
## The colours that no scenario sets.

const GRASS := Color("68ab55")
const LEAVES := Color("3d9160")
const BARK := Color("7a5236")
const NIGHT := Color("101a2e")
const TEXT := Color("f4f1e8")
const MUTED := Color("a3b1c9")
const GOLD := Color("ffd166")
const GOOD := Color("7ee0a1")
const BAD := Color("ff6b6b")
const MEMORY := Color("8fe3ff")


## Returns the scenario's colour for `type`. Crafted items have none, and are gold.
static func get_type_color(scenario: Dictionary, type: String) -> Color:
	for spec: Dictionary in scenario.resources + scenario.hazards + scenario.stations:
		if spec.type == type:
			return Color(spec.color)
	return GOLD


static func get_team_color(scenario: Dictionary, team: String) -> Color:
	for spec: Dictionary in scenario.capture.teams:
		if spec.name == team:
			return Color(spec.color)
	return TEXT


static func get_cause_color(cause: ArenaBridge.Cause) -> Color:
	if cause == ArenaBridge.Cause.OBJECTIVE:
		return GOOD
	return BAD if cause == ArenaBridge.Cause.DEATH else GOLD
