extends RefCounted
## `queue_free` leaves a node in the tree until the frame ends, which is after a reset's first tick.


## Whether `node` or one of its ancestors is queued for deletion.
static func is_pending_deletion(node: Node) -> bool:
	while node and not node.is_queued_for_deletion():
		node = node.get_parent()
	return node != null
