extends "field.gd"
## The scene as JSON dictionaries. Visible objects are precomputed, so it needs no spatial query.

const BUFFER_BYTES := 1 << 22

var _socket := WebSocketPeer.new()
var _types := PackedStringArray()
var _tick := 0


func _ready() -> void:
	for index in objects.size():
		_types.append(get_object_type(index))
	_socket.inbound_buffer_size = BUFFER_BYTES
	_socket.outbound_buffer_size = BUFFER_BYTES
	_socket.connect_to_url(OS.get_cmdline_user_args()[1].trim_prefix("--arena-url="))
	while _socket.get_ready_state() == WebSocketPeer.STATE_CONNECTING:
		_socket.poll()
	_socket.set_no_delay(true)


func _physics_process(delta: float) -> void:
	var observations := []
	for index in walkers.size():
		observations.append(build_observation(index))
	_socket.send_text(JSON.stringify(observations, "", false))
	while _socket.get_available_packet_count() == 0:
		_socket.poll()
		if _socket.get_ready_state() != WebSocketPeer.STATE_OPEN:
			get_tree().quit()
			return
	var actions: Array = JSON.parse_string(_socket.get_packet().get_string_from_utf8())
	for index in walkers.size():
		var to: Array = actions[index].params.target
		var walker := walkers[index]
		walker.position = walker.position.move_toward(Vector3(to[0], to[1], to[2]), STEP)
	_tick += 1
	super(delta)


func build_observation(walker: int) -> Dictionary:
	var from := walkers[walker].global_position
	var visible_objects := []
	for index in range(walker * RING_SIZE, (walker + 1) * RING_SIZE):
		var location := objects[index].global_position
		var description := {
			"name": objects[index].name,
			"type": _types[index],
			"position": [location.x, location.y, location.z],
			"distance": from.distance_to(location),
		}
		visible_objects.append(description)
	return {
		"agent_id": walkers[walker].name,
		"tick": _tick,
		"position": [from.x, from.y, from.z],
		"health": 100.0,
		"visible": visible_objects,
	}
