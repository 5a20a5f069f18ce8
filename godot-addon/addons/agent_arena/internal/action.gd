extends RefCounted
## A declared action and the wire encoding of its parameters.

enum _Encoding { POSITION_3D, POSITION_2D, FLOAT, INTEGER, VALUE }

## The number of float64 values that each encoding uses.
const NUMBER_COUNTS: PackedInt32Array = [3, 3, 1, 1, 0]

var name: String
var handler: Callable
var spec: Dictionary
var param_names := PackedStringArray()
var encodings := PackedInt32Array()
## The size of the parameters in a reply's `numbers` and `values`.
var number_count := 0
var value_count := 0


func _init(
	action_name: String, description: String, params: Array[ArenaParam], action_handler: Callable
) -> void:
	name = action_name
	handler = action_handler
	spec = {"name": name, "description": description, "params": []}
	for param in params:
		spec.params.append({"name": param.name, "required": param.required, "schema": param.schema})
		var encoding := _get_encoding(param.schema)
		param_names.append(param.name)
		encodings.append(encoding)
		number_count += NUMBER_COUNTS[encoding]
		value_count += int(encoding == _Encoding.VALUE)


func is_built_in() -> bool:
	return "role" in spec


## Decodes positions as Vector2 for a Node2D `body`, and as Vector3 otherwise.
func set_position_encoding(body: Node) -> void:
	for index in encodings.size():
		if encodings[index] in [_Encoding.POSITION_3D, _Encoding.POSITION_2D]:
			encodings[index] = _Encoding.POSITION_2D if body is Node2D else _Encoding.POSITION_3D


static func _get_encoding(schema: Dictionary) -> _Encoding:
	if schema.get("format") == "position":
		return _Encoding.POSITION_3D
	match schema.get("type"):
		"number":
			return _Encoding.FLOAT
		"integer":
			return _Encoding.INTEGER
	return _Encoding.VALUE
