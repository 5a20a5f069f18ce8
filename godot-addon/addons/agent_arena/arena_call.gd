class_name ArenaCall
extends RefCounted
## One invocation of an action. End it with [method done] or [method fail], in any frame.
##
## Only the first ending counts, so each call completes exactly once.

## A newer action replaced this one, it stalled, or the episode ended. Stop the work.
signal cancelled

enum Status { DONE, FAILED, CANCELLED, RUNNING }

const _NO_DETAILS := {}
## The reason and data are metadata, because each member variable slows every allocation.
const _RESULT := &"_result"

## The action's name.
var action: String
## The arguments by parameter name, already validated against each [ArenaParam].
var params: Dictionary
## [constant RUNNING] until the call ends.
var status := ArenaCall.Status.RUNNING


## False once it is done, failed or cancelled. Check it after each [code]await[/code].
func is_running() -> bool:
	return status == Status.RUNNING


## Ends the call as a success.
func done(details: Dictionary = _NO_DETAILS) -> void:
	if status == Status.RUNNING:
		status = Status.DONE
		if details:
			_set_result("", details)


## Ends the call as a failure. The agent reads [param why], so state what would work.
func fail(why: String, details: Dictionary = _NO_DETAILS) -> void:
	if status == Status.RUNNING:
		status = Status.FAILED
		if why or details:
			_set_result(why, details)


## Ends the call with neither success nor failure, and emits [signal cancelled].
func cancel() -> void:
	if status == Status.RUNNING:
		status = Status.CANCELLED
		cancelled.emit()


func _set_result(why: String, details: Dictionary) -> void:
	set_meta(_RESULT, {"reason": why, "data": details.duplicate(true)})
