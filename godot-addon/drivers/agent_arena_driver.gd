extends Node
## Steps and resets the Agent Arena game, which otherwise waits for its S and R keys. The launcher
## adds this as an autoload to its copy of that game.

## The game moves between ticks. In this many frames it covers less than its pickup radius.
const FRAMES_PER_TICK := 20
const MAX_TICKS := 500
const POLL_USEC := 200

var _frame_count := 0
var _has_sent_death := false
var _is_headless := DisplayServer.get_name() == "headless"


## The launcher substitutes this for the address in the game's scripts.
static func get_url() -> String:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--arena-url="):
			return argument.replace("--arena-url=ws", "http")
	return ""


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_physics_priority = -1_000_000


func _enter_tree() -> void:
	get_tree().node_added.connect(_on_node_added)
	# It connects from a timer, while the game waits.
	get_node("/root/IPCService").process_mode = Node.PROCESS_MODE_ALWAYS


func _physics_process(_delta: float) -> void:
	var scene := get_tree().current_scene
	if not scene:
		return
	# The world stands still during a request, so a run does not depend on the agent's speed.
	get_tree().paused = scene.waiting_for_decision or not _is_connected()
	if get_tree().paused:
		OS.delay_usec(POLL_USEC if _is_headless else 0)
		return
	_frame_count += 1
	if _frame_count % FRAMES_PER_TICK:
		return
	var simulation: Node = scene.simulation_manager
	var is_dead: bool = scene.agents[0].agent.current_health <= 0
	if (
		scene.scene_completed
		or simulation.current_tick >= MAX_TICKS
		or (is_dead and _has_sent_death)
	):
		# The game's own reset restores neither health nor the explored area.
		get_tree().reload_current_scene()
		_frame_count = 0
	else:
		simulation.step_simulation()
		get_tree().paused = true
	_has_sent_death = is_dead


func _is_connected() -> bool:
	return get_node("/root/IPCService").is_backend_connected()


func _on_node_added(node: Node) -> void:
	if node is HTTPRequest:
		node.process_mode = Node.PROCESS_MODE_ALWAYS
		# Its timeout counts game time, which runs far ahead in a headless game.
		node.set_deferred(&"timeout", 0.0)
