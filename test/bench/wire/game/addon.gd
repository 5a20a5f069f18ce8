extends "field.gd"
## The scene through the addon's public nodes.

var bridge := ArenaBridge.new()


func _ready() -> void:
	for index in objects.size():
		var perceivable := ArenaPerceivable.new()
		perceivable.type = get_object_type(index)
		perceivable.kind = ArenaPerceivable.Kind.RESOURCE
		objects[index].add_child(perceivable)
	for walker in walkers:
		var agent := ArenaAgent.new()
		var target := ArenaParam.position("target", "Where to go.")
		agent.view_radius = VIEW_RADIUS
		agent.add_action("move_to", "Take one step.", [target], _move_to.bind(walker))
		if ray_count:
			# Loaded by path, since the released addon has no such class.
			var sensor: Node = load("res://addons/agent_arena/arena_terrain_sensor.gd").new()
			sensor.grid_radius = 0
			sensor.ray_count = ray_count
			agent.add_child(sensor)
		walker.add_child(agent)
	bridge.episode_requested.connect(_start_episode)
	add_child(bridge)


func _start_episode(_episode: int) -> void:
	bridge.start_episode("rings", "field", "Visit each object in turn.")


func _move_to(action: ArenaCall, walker: Node3D) -> void:
	walker.position = walker.position.move_toward(action.params.target, STEP)
	action.done()
