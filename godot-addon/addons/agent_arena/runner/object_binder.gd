extends RefCounted
## Makes the nodes of one entry in `objects` perceivable, for as long as they matter to a player.

const _Coordinates := preload("../internal/coordinates.gd")
const _GameExpression := preload("game_expression.gd")

var config: Dictionary
## Null if the entry has no `when`.
var condition: _GameExpression
## Only of the nodes that can be seen.
var _perceivables: Dictionary[Node, ArenaPerceivable] = {}
## By node: its sprites and meshes. Some may have been freed.
var _visuals: Dictionary[Node, Array] = {}


func _init(object_config: Dictionary) -> void:
	config = object_config


func add(node: Node) -> void:
	if not _Coordinates.is_spatial(node) or node in _visuals:
		return
	_visuals[node] = node.find_children("*", "", true, false).filter(_is_visual)
	node.tree_exiting.connect(_remove.bind(node), CONNECT_ONE_SHOT)
	# A node that has re-entered the tree still has its perceivable.
	for child in node.get_children(true):
		if child is ArenaPerceivable:
			_perceivables[node] = child
	_set_perceivable(node, true)


## `is_met` takes a node, and evaluates `condition` for it.
func update(is_met: Callable) -> void:
	for node in _visuals:
		_set_perceivable(node, _is_drawn(_visuals[node]) and (not condition or is_met.call(node)))


func _set_perceivable(node: Node, is_perceivable: bool) -> void:
	if is_perceivable == (node in _perceivables):
		return
	if not is_perceivable:
		_perceivables[node].free()
		_perceivables.erase(node)
		return
	var perceivable := ArenaPerceivable.new()
	perceivable.type = config.type
	perceivable.kind = ArenaPerceivable.Kind[config.kind.to_upper()]
	perceivable.radius = config.get("radius", 0.0)
	_perceivables[node] = perceivable
	# Internal, so that the game does not meet it in `get_children`.
	node.add_child(perceivable, false, Node.INTERNAL_MODE_BACK)


func _remove(node: Node) -> void:
	_visuals.erase(node)
	_perceivables.erase(node)


## A pickup is often kept for its sound after its sprite has gone. A node that never had one, such
## as a trigger, always counts.
static func _is_drawn(visuals: Array) -> bool:
	for visual: Variant in visuals:
		if is_instance_valid(visual) and visual.visible:
			return true
	return visuals.is_empty()


static func _is_visual(node: Node) -> bool:
	var has_image := node is Sprite2D or node is AnimatedSprite2D or node is Polygon2D
	return (has_image or node is MeshInstance3D or node is SpriteBase3D) and node.visible
