class_name ArenaParam
extends RefCounted
## One parameter of an action. See [method ArenaAgent.add_action].

## Its key in [member ArenaCall.params].
var name: String
## See [method optional].
var required := true
## A JSON Schema. The bridge validates each argument against it before the handler runs.
var schema: Dictionary


func _init(param_name: String, json_schema: Dictionary) -> void:
	name = param_name
	schema = json_schema


## A point in the world: a [Vector3] for a 3D body, a [Vector2] for a 2D one.
static func position(param_name: String, description: String) -> ArenaParam:
	var axes := {
		"x": {"type": "number"}, "y": {"type": "number", "default": 0}, "z": {"type": "number"}
	}
	return (
		ArenaParam
		. new(
			param_name,
			{
				"type": "object",
				"format": "position",
				"description": description,
				"properties": axes,
				"required": ["x", "z"],
			}
		)
	)


## A [String]; one of [param choices], if any are given.
static func text(param_name: String, description: String, choices: Array = []) -> ArenaParam:
	var param := ArenaParam.new(param_name, {"type": "string", "description": description})
	if choices:
		param.schema.enum = choices
	return param


## A [float].
static func number(param_name: String, description: String) -> ArenaParam:
	return ArenaParam.new(param_name, {"type": "number", "description": description})


## An [int].
static func integer(param_name: String, description: String) -> ArenaParam:
	return ArenaParam.new(param_name, {"type": "integer", "description": description})


## A [bool].
static func boolean(param_name: String, description: String) -> ArenaParam:
	return ArenaParam.new(param_name, {"type": "boolean", "description": description})


## Makes the parameter optional. An omitted one is absent from [member ArenaCall.params].
func optional() -> ArenaParam:
	required = false
	return self


## Sets the inclusive range of a number or an integer.
func between(minimum: float, maximum: float) -> ArenaParam:
	schema.minimum = minimum
	schema.maximum = maximum
	return self
