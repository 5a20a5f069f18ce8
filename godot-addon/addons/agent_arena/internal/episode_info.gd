extends RefCounted
## Builds the `info` of a `start` message.

const _Perspective := preload("perspective.gd")
const DETAIL_KEYS: Array[String] = ["needs", "max_ticks", "bounds", "recipes", "perspective"]


static func build(scenario: String, map: String, goal: String, details: Dictionary) -> Dictionary:
	for key: Variant in details:
		if str(key) not in DETAIL_KEYS:
			push_warning(
				(
					"Agent Arena: start_episode ignores details.%s. The keys are %s."
					% [key, ", ".join(DETAIL_KEYS)]
				)
			)
	var info := details.merged({"scenario": scenario, "map": map, "goal": goal})
	info.ticks_per_second = Engine.physics_ticks_per_second
	if info.get("bounds") is Rect2 or info.get("bounds") is Rect2i:
		var rect: Rect2 = info.bounds
		info.bounds = {"min": rect.position, "max": rect.end}
	return info


## Returns `info` with the perspective of `body`, which only a 2D body has.
static func add_perspective(info: Dictionary, body: Node) -> Dictionary:
	var result := info.duplicate()
	if body is Node3D:
		result.erase("perspective")
	elif "perspective" not in info and _Perspective.is_side_view(body):
		result.perspective = "side_view"
	return result
