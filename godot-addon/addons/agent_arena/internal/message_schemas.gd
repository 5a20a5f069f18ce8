extends RefCounted
## Validates the bridge's messages, so that a malformed one never causes a script error.

const MARKER := {
	"type": TYPE_STRING,
	"kind": TYPE_STRING,
	"position": {"x": TYPE_FLOAT, "y": TYPE_FLOAT, "z": TYPE_FLOAT},
	"radius": TYPE_FLOAT,
	"confidence": TYPE_FLOAT,
}
const MESSAGES := {
	"welcome": {"protocol": TYPE_INT, "config": TYPE_DICTIONARY},
	"next_episode": {"episode": TYPE_INT},
	"reason": {"slot": TYPE_INT, "serial": TYPE_INT, "text": TYPE_STRING},
	"markers": {"slot": TYPE_INT, "markers": [MARKER]},
	"take_screenshot": {"id": TYPE_INT},
}


## A message of an unknown type is valid, and is then ignored.
static func is_message(value: Variant) -> bool:
	return _matches(value, {"type": TYPE_STRING}) and _matches(value, MESSAGES.get(value.type, {}))


static func is_replies(value: Variant) -> bool:
	return (
		value is Array
		and value.size() == 2
		and value[0] is PackedByteArray
		and value[0].size() % 8 == 0
		and value[1] is Array
	)


static func _matches(value: Variant, schema: Variant) -> bool:
	if schema is Dictionary:
		var has_field := func(key: String) -> bool: return _matches(value.get(key), schema[key])
		return value is Dictionary and schema.keys().all(has_field)
	if schema is Array:
		return value is Array and value.all(_matches.bind(schema[0]))
	return typeof(value) == schema or (schema == TYPE_FLOAT and value is int)
