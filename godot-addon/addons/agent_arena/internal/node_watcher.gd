extends RefCounted
## Keeps the set of nodes in the scene tree that satisfy a predicate, as they come and go.

signal added(node: Node)
signal removed(node: Node)

## In the order in which they entered the tree.
var nodes: Dictionary[Node, bool] = {}

var _predicate: Callable


func _init(predicate: Callable) -> void:
	_predicate = predicate


## Connect to the signals first.
func start(tree: SceneTree) -> void:
	tree.node_added.connect(_on_node_added)
	for node in tree.root.find_children("*", "", true, false):
		# While the first scene enters the tree, its later nodes are still outside.
		if node.is_inside_tree():
			_on_node_added(node)


## Adds a node that is in the tree, whatever the predicate says.
func add(node: Node) -> void:
	if node not in nodes:
		nodes[node] = true
		node.tree_exiting.connect(_on_node_exiting.bind(node), CONNECT_ONE_SHOT)
		added.emit(node)


func _on_node_added(node: Node) -> void:
	if _predicate.call(node):
		add(node)


func _on_node_exiting(node: Node) -> void:
	nodes.erase(node)
	removed.emit(node)
