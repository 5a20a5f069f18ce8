extends RefCounted
## The non-blocking WebSocket to the bridge, with handshake, timeouts and reconnection.

signal opened(welcome: Dictionary)
## `is_clean` means that the bridge closed with CLOSE_FINISHED.
signal closed(reason: String, is_clean: bool)
signal message_received(message: Dictionary)
signal replies_received(numbers: PackedFloat64Array, values: Array)

enum _State { OFFLINE, CONNECTING, HANDSHAKING, OPEN }

const _BackgroundSender := preload("background_sender.gd")
const _GameName := preload("game_name.gd")
const _MsgPack := preload("msgpack.gd")
const _MessageSchemas := preload("message_schemas.gd")
const _TickBuffer := preload("tick_buffer.gd")
const PROTOCOL_VERSION := 2
const URL_SETTING := "agent_arena/bridge_url"
const DEFAULT_URL := "ws://127.0.0.1:5000"
const MAX_MESSAGE_BYTES := 4 * 1024 * 1024
const CONGESTION_BYTES := 256 * 1024
const HANDSHAKE_TIMEOUT_SECONDS := 5.0
const RECONNECT_DELAY_SECONDS := 1.0
## Caps what one long frame, such as a scene load, adds to the receive timeout.
const MAX_POLL_INTERVAL_MSEC := 500
const CLOSE_TIMEOUT_MSEC := 5000
const MAX_CLOSE_REASON_BYTES := 123
const CLOSE_FINISHED := 1000
const CLOSE_BAD_MESSAGE := 4002

var state := _State.OFFLINE
var url: String = ProjectSettings.get_setting(URL_SETTING, DEFAULT_URL)
var has_display := DisplayServer.get_name() != "headless"
var silence_seconds := 60.0
var game_name := ""
var tick := _TickBuffer.new()

var _socket: WebSocketPeer
var _codec := _MsgPack.new()
var _sender := _BackgroundSender.new()
var _idle_msec := 1_000_000
var _last_poll_msec := 0
## A send can fail while a tick is being written, so the next `poll` aborts the connection.
var _send_error := ""


func is_open() -> bool:
	return state == _State.OPEN


func is_connecting() -> bool:
	return state == _State.CONNECTING or state == _State.HANDSHAKING


func poll() -> void:
	_sender.flush()
	var now := Time.get_ticks_msec()
	_idle_msec += mini(now - _last_poll_msec, MAX_POLL_INTERVAL_MSEC)
	_last_poll_msec = now
	if state == _State.OFFLINE:
		if _idle_msec > RECONNECT_DELAY_SECONDS * 1000.0:
			_connect()
		return
	if _send_error:
		_abort(_send_error)
		return
	_socket.poll()
	var socket_state := _socket.get_ready_state()
	if socket_state == WebSocketPeer.STATE_CLOSED:
		_on_socket_closed()
		return
	if state == _State.CONNECTING and socket_state == WebSocketPeer.STATE_OPEN:
		_send_hello()
	while state != _State.OFFLINE and _socket.get_available_packet_count() > 0:
		_receive(_socket.get_packet())
	var timeout_seconds := silence_seconds if state == _State.OPEN else HANDSHAKE_TIMEOUT_SECONDS
	if state != _State.OFFLINE and _idle_msec > timeout_seconds * 1000.0:
		_abort("%s sent nothing for %d s. Is `arena serve` running there?" % [url, timeout_seconds])


func send(message: Dictionary) -> void:
	send_held_ticks()
	_sender.flush()
	_send_bytes(_codec.encode(message))


func send_held_ticks() -> void:
	if tick.boundaries:
		send_tick()


## Sends the contents of `tick`, and clears it.
func send_tick(in_background: bool = false) -> void:
	var bytes := _codec.encode_tick(tick)
	tick.clear()
	if in_background:
		_sender.dispatch(_send_bytes.bind(bytes))
	else:
		_sender.flush()
		_send_bytes(bytes)


func is_congested() -> bool:
	return state == _State.OPEN and _get_unsent_byte_count() > CONGESTION_BYTES


func reject(message_kind: String) -> void:
	if state != _State.OFFLINE:
		_abort(
			"The server sent a malformed %s. Is `arena serve` running at %s?" % [message_kind, url]
		)


func close() -> void:
	send_held_ticks()
	_sender.join()
	if state != _State.OFFLINE:
		# Closing with unread data resets the connection, which can lose the last messages sent.
		_socket.poll()
		var deadline := Time.get_ticks_msec() + CLOSE_TIMEOUT_MSEC
		while _get_unsent_byte_count() > 0 and Time.get_ticks_msec() < deadline:
			OS.delay_msec(1)
			_socket.poll()
		_socket.close(CLOSE_FINISHED)
		state = _State.OFFLINE


func _get_unsent_byte_count() -> int:
	var is_socket_open := _socket.get_ready_state() == WebSocketPeer.STATE_OPEN
	return _socket.get_current_outbound_buffered_amount() if is_socket_open else 0


func _connect() -> void:
	_socket = WebSocketPeer.new()
	# The defaults, 64 KB and 4,096 packets, overflow on a large message or a short stall.
	_socket.inbound_buffer_size = 2 * MAX_MESSAGE_BYTES
	_socket.outbound_buffer_size = 4 * MAX_MESSAGE_BYTES
	_socket.max_queued_packets = 65536
	# Not a project setting, which would be committed and exported with the game.
	var token := OS.get_environment("ARENA_TOKEN").strip_edges()
	if token:
		_socket.handshake_headers = ["Authorization: Bearer " + token]
	_idle_msec = 0
	state = _State.CONNECTING
	if _socket.connect_to_url(url) != OK:
		_set_offline("Cannot connect to %s. Check the setting %s." % [url, URL_SETTING], false)


func _send_hello() -> void:
	state = _State.HANDSHAKING
	_idle_msec = 0
	_socket.set_no_delay(true)
	send(
		{
			"type": "hello",
			"protocol": PROTOCOL_VERSION,
			"game": game_name if game_name else _GameName.get_project_name(),
			"display": has_display,
		}
	)


func _send_bytes(bytes: PackedByteArray) -> void:
	if state < _State.HANDSHAKING or _send_error:
		return
	if _socket.get_ready_state() != WebSocketPeer.STATE_OPEN:
		return
	if bytes.size() > MAX_MESSAGE_BYTES:
		_send_error = (
			"A message of %d bytes is over the limit of %d. Send smaller fields."
			% [bytes.size(), MAX_MESSAGE_BYTES]
		)
	elif _socket.send(bytes) != OK:
		_send_error = "The bridge stopped reading what the game sends."


func _receive(bytes: PackedByteArray) -> void:
	_idle_msec = 0
	var numbers := _MsgPack.decode_numeric_reply(bytes)
	if numbers and state == _State.OPEN:
		replies_received.emit(numbers, [])
		return
	var message: Variant = _codec.decode(bytes)
	if state == _State.OPEN and _MessageSchemas.is_replies(message):
		replies_received.emit((message[0] as PackedByteArray).to_float64_array(), message[1])
	elif not _MessageSchemas.is_message(message):
		reject("message")
	elif state == _State.OPEN:
		message_received.emit(message)
	elif message.type != "welcome":
		reject("welcome")
	elif message.protocol != PROTOCOL_VERSION:
		_abort(
			(
				"The game uses protocol %d and the bridge uses %d. Update the older one."
				% [PROTOCOL_VERSION, message.protocol]
			)
		)
	else:
		state = _State.OPEN
		opened.emit(message)


func _on_socket_closed() -> void:
	var reason := _socket.get_close_reason()
	if state == _State.CONNECTING:
		reason = "No bridge is listening at %s. Start one with `arena serve`." % url
	elif not reason:
		reason = "The connection to the bridge was lost."
	_set_offline(reason, _socket.get_close_code() == CLOSE_FINISHED)


func _abort(reason: String) -> void:
	var close_reason := reason.left(MAX_CLOSE_REASON_BYTES)
	while close_reason.to_utf8_buffer().size() > MAX_CLOSE_REASON_BYTES:
		close_reason = close_reason.left(-1)
	_socket.close(CLOSE_BAD_MESSAGE, close_reason)
	_set_offline(reason, false)


func _set_offline(reason: String, is_clean: bool) -> void:
	state = _State.OFFLINE
	tick.clear()
	_send_error = ""
	_idle_msec = 0
	closed.emit(reason, is_clean)
