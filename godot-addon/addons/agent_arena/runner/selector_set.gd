extends RefCounted
## Keeps each selector's matches up to date as nodes appear.

const _Selector := preload("selector.gd")

## Whether `update` has work to do.
var has_new_nodes := false

var _tree: SceneTree
var _selectors: Array[_Selector] = []
## A node is tested after its `_ready`, in which it may join a group. Some may have been freed.
var _new_nodes := []


func _init(tree: SceneTree) -> void:
	_tree = tree
	tree.node_added.connect(_on_node_added)


func create(text: String, on_match := Callable()) -> _Selector:
	var selector := _Selector.new(text)
	selector.on_match = on_match
	update()
	_selectors.append(selector)
	for node in _tree.root.find_children("*", "", true, false):
		if selector.matches(node):
			selector.add(node)
	return selector


func update() -> void:
	var nodes := _new_nodes
	_new_nodes = []
	has_new_nodes = false
	for node: Variant in nodes:
		if is_instance_valid(node) and node.is_inside_tree():
			for selector in _selectors:
				if selector.matches(node) and node not in selector.nodes:
					selector.add(node)


## No signal tells of a node that joins a group later in its life.
func update_groups() -> void:
	for selector in _selectors:
		if selector.kind != "group":
			continue
		if _tree.get_node_count_in_group(selector.value) != selector.nodes.size():
			for node in _tree.get_nodes_in_group(selector.value):
				if node not in selector.nodes:
					selector.add(node)


func _on_node_added(node: Node) -> void:
	_new_nodes.append(node)
	has_new_nodes = true
