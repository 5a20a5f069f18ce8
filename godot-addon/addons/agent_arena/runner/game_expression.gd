extends RefCounted
## One expression of arena.json.
##
## An expression may fail for a while, as on a title screen, so a failure is an error only if the
## name that it lacks exists nowhere in the game.

const _ProjectScripts := preload("../internal/project_scripts.gd")
const _Suggestions := preload("../internal/suggestions.gd")
const DECLARATION := r"\b(var|func|const|signal|enum)\s+%s\b"

var field: String
var parsed := Expression.new()
var has_succeeded := false
## Whether the latest evaluation succeeded.
var is_working := false
## Why the latest evaluation failed, or "".
var problem := ""
## Whether no later evaluation can succeed.
var is_invalid := false
## Whether the latest failure was a missing member, as opposed to a missing node.
var lacks_member := false

var _text: String
var _input_names: PackedStringArray
var _last_error := ""


func _init(field_name: String, text: String, input_names: PackedStringArray) -> void:
	field = field_name
	# `get_node` would print an error in each tick in which the node is absent.
	_text = text.replace("get_node(", "get_node_or_null(")
	_input_names = input_names
	if parsed.parse(_text, input_names) != OK:
		problem = "it cannot be parsed (%s)." % parsed.get_error_text().trim_suffix(".")
		is_invalid = true


## Call after `parsed` has been executed with `inputs` and `functions`.
func update_status(inputs: Array, functions: Object) -> void:
	is_working = not parsed.has_execute_failed()
	if is_working:
		has_succeeded = true
		problem = ""
	elif not problem or parsed.get_error_text() != _last_error:
		_last_error = parsed.get_error_text()
		_diagnose(inputs, functions)


func _diagnose(inputs: Array, functions: Object) -> void:
	problem = _last_error.trim_suffix(":").trim_suffix(".") + "."
	lacks_member = false
	var quoted := RegEx.create_from_string(r"(?:index|call to) '(\w+)'").search(_last_error)
	if not quoted:
		is_invalid = not has_succeeded and "Nil" not in _last_error
		return
	var member := quoted.get_string(1)
	var receiver_text := _find_receiver(member)
	var receiver: Variant = functions
	if receiver_text:
		var prefix := Expression.new()
		prefix.parse(receiver_text, _input_names)
		receiver = prefix.execute(inputs, functions, false)
	if not is_instance_valid(receiver) and typeof(receiver) in [TYPE_NIL, TYPE_OBJECT]:
		problem = "%s was null." % receiver_text.replace("get_node_or_null(", "get_node(")
	elif receiver is Object and receiver.has_method(member):
		problem = "the arguments of %s() are wrong." % member
		is_invalid = not has_succeeded
	else:
		var names := _list_members(receiver) + ([] if receiver_text else Array(_input_names))
		var subject := "%s has no" % receiver_text if receiver_text else "there is no"
		problem = '%s "%s".%s' % [subject, member, _Suggestions.describe(member, names)]
		lacks_member = true
		var may_appear := receiver_text and _ProjectScripts.has_match(DECLARATION % member)
		is_invalid = not (has_succeeded or may_appear or receiver is Dictionary)


## Returns the text of the operand before `.member`, or "".
func _find_receiver(member: String) -> String:
	var access := RegEx.create_from_string(r"\.%s\b" % member).search(_text)
	var end := access.get_start() if access else 0
	var start := end
	var depth := 0
	while start > 0:
		var character := _text[start - 1]
		depth += int(character in ")]") - int(character in "([")
		var is_operand := character in ".([" or ("_" + character).is_valid_ascii_identifier()
		if depth < 0 or (depth == 0 and not is_operand):
			break
		start -= 1
	return _text.substr(start, end - start)


static func _list_members(value: Variant) -> Array:
	if value is not Object:
		return value.keys().map(str) if value is Dictionary else []
	var script: Script = value.get_script()
	var members: Array = value.get_property_list()
	members += script.get_script_method_list() if script else []
	return members.map(func(member: Dictionary) -> String: return member.name)
