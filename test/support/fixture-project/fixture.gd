class_name Fixture
extends Node
## The base of the games in tests. It uses only the addon's public nodes.

var bridge: ArenaBridge


## Adds a bridge that calls `start_episode` for each episode.
func add_bridge() -> void:
	bridge = ArenaBridge.new()
	bridge.episode_requested.connect(start_episode)
	bridge.disconnected.connect(func(reason: String) -> void: emit_value({"disconnected": reason}))
	add_child(bridge)


func start_episode(_episode: int) -> void:
	bridge.start_episode("fixture", "flat", "Play.")


## The agent has two actions to begin with: `wait` ends at once, and `finish` ends its episode.
func add_agent(id: String, body: Node = Node3D.new()) -> ArenaAgent:
	var agent := ArenaAgent.new()
	agent.agent_id = id
	agent.add_action("wait", "Wait a tick.", [], func(action: ArenaCall) -> void: action.done())
	agent.add_action("finish", "End the episode.", [], _finish.bind(agent))
	body.add_child(agent)
	add_child(body)
	return agent


## A Vector2 makes a 2D object, a Vector3 a 3D one.
func add_object(object_name: String, position: Variant) -> ArenaPerceivable:
	var body: Node = Node2D.new() as Node if position is Vector2 else Node3D.new()
	var perceivable := ArenaPerceivable.new()
	perceivable.type = object_name
	body.name = object_name
	body.position = position
	body.add_child(perceivable)
	add_child(body)
	return perceivable


## Adds a value to the test's `game.values`.
func emit_value(value: Variant) -> void:
	print("VALUE ", JSON.stringify(value, "", true, true))


func _finish(action: ArenaCall, agent: ArenaAgent) -> void:
	action.done()
	agent.end_episode(ArenaBridge.Cause.OBJECTIVE)
