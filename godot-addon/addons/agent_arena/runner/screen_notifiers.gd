extends RefCounted
## Does the work of on-screen notifiers and enablers, which depend on rendering, in a headless game.

const _NodeWatcher := preload("../internal/node_watcher.gd")

var _watcher := _NodeWatcher.new(_is_notifier)
var _on_screen: Dictionary[Node, bool] = {}


func _init(tree: SceneTree) -> void:
	_watcher.removed.connect(_on_removed)
	_watcher.start(tree)


func update() -> void:
	for notifier: Variant in _watcher.nodes.keys():
		# An earlier notifier's signal may have removed it.
		if not is_instance_valid(notifier) or not notifier.is_inside_tree():
			continue
		var is_on_screen: bool = notifier.is_visible_in_tree() and _intersects_view(notifier)
		if is_on_screen != _on_screen.get(notifier, false):
			_on_screen[notifier] = is_on_screen
			_set_target_enabled(notifier, is_on_screen)
			notifier.emit_signal(&"screen_entered" if is_on_screen else &"screen_exited")


func _on_removed(notifier: Node) -> void:
	_on_screen.erase(notifier)


static func _is_notifier(node: Node) -> bool:
	return node is VisibleOnScreenNotifier2D or node is VisibleOnScreenNotifier3D


static func _intersects_view(notifier: Node) -> bool:
	var viewport := notifier.get_viewport()
	if notifier is VisibleOnScreenNotifier2D:
		var rect: Rect2 = notifier.get_global_transform_with_canvas() * notifier.rect
		return viewport.get_visible_rect().intersects(rect, true)
	if not viewport.get_camera_3d():
		return false
	var box: AABB = notifier.global_transform * notifier.aabb
	for plane in viewport.get_camera_3d().get_frustum():
		if plane.is_point_over(box.get_support(-plane.normal)):
			return false
	return true


static func _set_target_enabled(notifier: Node, is_enabled: bool) -> void:
	if notifier is not VisibleOnScreenEnabler2D and notifier is not VisibleOnScreenEnabler3D:
		return
	var modes := [
		Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS, Node.PROCESS_MODE_WHEN_PAUSED
	]
	var target := notifier.get_node_or_null(notifier.enable_node_path)
	if target:
		target.process_mode = (
			modes[notifier.enable_mode] if is_enabled else Node.PROCESS_MODE_DISABLED
		)
