extends RefCounted
## The state of a perceivable object at the last tick.

const _CollisionBounds := preload("collision_bounds.gd")
const _Coordinates := preload("coordinates.gd")
const _TransformObserver := preload("transform_observer.gd")

var handle: int
var name: String
var perceivable: ArenaPerceivable
var body: Node
var observer: Node
var world_id := 0
## The index in the grid's arrays.
var index: int
var cell: Vector2i
var is_in_grid := false
var is_polled := false
var is_removed := false
var is_queued := false
## Whether the bridge has received a description, and whether that is up to date.
var was_sent := false
var is_description_current := false:
	set(value):
		is_description_current = value
		_wire_handles[index] = handle if value else 0

## Of its collision shapes, relative to its position. Measured when first needed.
var _bounds: _CollisionBounds
var _positions: PackedVector3Array
var _wire_handles: PackedFloat64Array


func _init(
	object_handle: int,
	node: ArenaPerceivable,
	positions: PackedVector3Array,
	wire_handles: PackedFloat64Array
) -> void:
	handle = object_handle
	perceivable = node
	body = node.get_parent()
	_positions = positions
	_wire_handles = wire_handles


func attach_observer(on_moved: Callable, on_visibility_changed: Callable) -> void:
	observer = Node3D.new() as Node if body is Node3D else Node2D.new()
	observer.set_script(_TransformObserver)
	observer.set(&"on_moved", on_moved)
	observer.call(&"set_notify_transform", true)
	observer.connect(&"visibility_changed", on_visibility_changed)
	body.add_child(observer, false, Node.INTERNAL_MODE_BACK)
	world_id = _Coordinates.get_world_id(body)


## A polled object sends no notification when it moves.
func set_polled(value: bool) -> void:
	is_polled = value
	observer.call(&"set_notify_transform", not value)


func get_center() -> Vector3:
	return _positions[index] + _get_bounds().box.get_center()


func get_type() -> String:
	return perceivable.type if perceivable.type else String(body.name)


func build_description() -> Dictionary:
	was_sent = true
	is_description_current = true
	var object := {
		"name": name,
		"type": get_type(),
		"kind": ArenaPerceivable.Kind.find_key(perceivable.kind).to_lower(),
		"position": _positions[index],
		"radius": perceivable.radius,
		"concealed": perceivable.concealed,
	}
	if not perceivable.radius and not perceivable.concealed and _get_bounds().radius:
		object.radius = _bounds.radius
		object.merge(_bounds.describe())
	if perceivable.fields:
		object.fields = perceivable.fields
	return {"type": "object", "handle": handle, "object": object}


func _get_bounds() -> _CollisionBounds:
	if not _bounds:
		_bounds = _CollisionBounds.new(body)
	return _bounds
