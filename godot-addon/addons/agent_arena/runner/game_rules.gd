extends RefCounted
## Evaluates the expressions of arena.json, and reports those that do not work.

signal failed(field: String, problem: String)
signal warned(field: String, problem: String)

## The indexes in `_inputs`. The autoloads follow.
enum _Variable { SCENE, AGENT, TREE, SECONDS, RELOADS, NODE }

const _ExpressionFunctions := preload("expression_functions.gd")
const _GameExpression := preload("game_expression.gd")
const _SelectorSet := preload("selector_set.gd")

var functions: _ExpressionFunctions

var _input_names: PackedStringArray = ["scene", "agent", "tree", "seconds", "reloads", "node"]
var _inputs: Array
var _expressions: Array[_GameExpression] = []
var _current: _GameExpression


func _init(
	tree: SceneTree, autoloads: Array[Node], selectors: _SelectorSet, screen: ArenaScreenReader
) -> void:
	_inputs = [null, null, tree, 0.0, 0, null] + autoloads
	for autoload in autoloads:
		_input_names.append(autoload.name)
	functions = _ExpressionFunctions.new(selectors, screen)
	functions.misused.connect(_on_misused)


## Returns null if `text` is null.
func compile(field: String, text: Variant) -> _GameExpression:
	if text == null:
		return null
	var expression := _GameExpression.new(field, text, _input_names)
	_expressions.append(expression)
	if expression.is_invalid:
		failed.emit(field, expression.problem)
	return expression


func set_state(scene: Node, body: Node, seconds: float, reload_count: int) -> void:
	_inputs[_Variable.SCENE] = scene
	_inputs[_Variable.AGENT] = body
	_inputs[_Variable.SECONDS] = seconds
	_inputs[_Variable.RELOADS] = reload_count


## Returns null if the expression fails now.
func evaluate(expression: _GameExpression) -> Variant:
	_current = expression
	var value: Variant = expression.parsed.execute(_inputs, functions, false)
	# The common case, in each tick: a failure gives null.
	if expression.is_working and typeof(value) > TYPE_NIL and typeof(value) < TYPE_CALLABLE:
		return value
	expression.update_status(_inputs, functions)
	if expression.is_invalid:
		failed.emit(expression.field, expression.problem)
	elif value is Callable or value is Signal:
		failed.emit(
			expression.field, "it gives %s. Call a method with ()." % type_string(typeof(value))
		)
		return null
	return value


func is_true_for(node: Node, expression: _GameExpression) -> bool:
	_inputs[_Variable.NODE] = node
	return true if evaluate(expression) else false


## Accepts a label's text that is a number.
func evaluate_number(expression: _GameExpression, fallback: float) -> float:
	var value: Variant = evaluate(expression)
	if value is int or value is float or value is bool:
		return value
	if value is String and value.strip_edges().is_valid_float():
		return value.to_float()
	if value != null and not (value is String and value.is_empty()):
		var hint := " Take the digits of a text with .to_int()." if value is String else ""
		failed.emit(
			expression.field, "it must give a number; got %s.%s" % [var_to_str(value), hint]
		)
	return fallback


## Call at the end of an episode.
func report_unused() -> void:
	for expression in _expressions:
		if expression.problem and not expression.has_succeeded:
			warned.emit(expression.field, "it could not be evaluated: " + expression.problem)


func _on_misused(problem: String) -> void:
	failed.emit(_current.field, problem)
