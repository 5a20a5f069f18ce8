extends RefCounted
## Sends on a worker thread: the socket write costs as much frame time as 30 agents.
##
## Call `flush` before any other use of the socket. It never waits for a free worker.

const NO_TASK := -1

var _mutex := Mutex.new()
var _task_id := NO_TASK
## Empty once either thread has run it.
var _pending_send: Callable


func dispatch(send: Callable) -> void:
	flush()
	if _task_id == NO_TASK:
		_pending_send = send
		_task_id = WorkerThreadPool.add_task(_run_pending_send, true, "Agent Arena tick")
	else:
		send.call()


## Runs the pending send on this thread, unless the worker has run it.
func flush() -> void:
	if _task_id != NO_TASK:
		_run_pending_send()
		if WorkerThreadPool.is_task_completed(_task_id):
			join()


## Waits for the worker task, which must not outlive this object.
func join() -> void:
	if _task_id != NO_TASK:
		WorkerThreadPool.wait_for_task_completion(_task_id)
		_task_id = NO_TASK


func _run_pending_send() -> void:
	_mutex.lock()
	if _pending_send:
		_pending_send.call()
		_pending_send = Callable()
	_mutex.unlock()
