extends RefCounted
## Detects an animation, tween or timer that will end soon, and may then change the screen.

const _NodeWatcher := preload("node_watcher.gd")

var _tree: SceneTree
var _watcher := _NodeWatcher.new(_is_relevant)


func _init(tree: SceneTree) -> void:
	_tree = tree
	_watcher.start(tree)


func is_in_transition(max_seconds: float) -> bool:
	for node in _watcher.nodes:
		if node.can_process() and _get_remaining_seconds(node) <= max_seconds:
			return true
	for tween in _tree.get_processed_tweens():
		if tween.is_valid() and tween.is_running() and tween.get_loops_left() >= 0:
			return true
	return false


static func _is_relevant(node: Node) -> bool:
	return node is Timer or node is AnimationPlayer


static func _get_remaining_seconds(node: Node) -> float:
	if node is Timer:
		return node.time_left if node.one_shot and not node.is_stopped() else INF
	var player := node as AnimationPlayer
	if not player.is_playing() or not player.has_animation(player.current_animation):
		return INF
	if player.get_animation(player.current_animation).loop_mode != Animation.LOOP_NONE:
		return INF
	var position := player.current_animation_position
	return (
		position if player.get_playing_speed() < 0.0 else player.current_animation_length - position
	)
