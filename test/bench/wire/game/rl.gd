extends "field.gd"
## The scene through the godot_rl_agents plugin. An observation is one flat list of numbers.


class Controller:
	extends AIController3D
	var objects: Array[Node3D]
	var sensor := RayCastSensor3D.new()

	func get_obs() -> Dictionary:
		var numbers := []
		for node: Node3D in objects + [self]:
			var location := node.global_position
			numbers.append_array([location.x, location.y, location.z])
		return {"obs": numbers + sensor.get_observation()}

	func get_reward() -> float:
		return 0.0

	func get_action_space() -> Dictionary:
		return {"target": {"size": 3, "action_type": "continuous"}}

	func set_action(action: Variant) -> void:
		var target := Vector3(action.target[0], action.target[1], action.target[2])
		get_parent().position = get_parent().position.move_toward(target, STEP)


func _enter_tree() -> void:
	for index in walkers.size():
		var controller := Controller.new()
		controller.objects = objects.slice(index * RING_SIZE, (index + 1) * RING_SIZE)
		controller.sensor.n_rays_width = ray_count
		controller.sensor.n_rays_height = 1
		controller.sensor.cone_width = 360
		controller.sensor.ray_length = VIEW_RADIUS
		controller.add_child(controller.sensor)
		walkers[index].add_child(controller)
	var sync := Sync.new()
	sync.action_repeat = 1
	add_child(sync)
