extends RefCounted
## MessagePack for the types that the wire uses. Vectors are written as {x, y, z}.

const _Coordinates := preload("coordinates.gd")
const _TickBuffer := preload("tick_buffer.gd")
## Larger integers lose precision in JavaScript, so they are encoded as strings.
const MAX_SAFE_INTEGER := 9007199254740991
const MAX_DEPTH := 64

## Whether the last `decode` was given invalid MessagePack.
var has_failed := false

var _buffer := StreamPeerBuffer.new()
var _is_too_deep := false


func _init() -> void:
	_buffer.big_endian = true


func encode(value: Variant) -> PackedByteArray:
	_buffer.clear()
	_is_too_deep = false
	_write(value, 0)
	return _buffer.data_array


## Several times as fast as `encode`.
func encode_tick(tick: _TickBuffer) -> PackedByteArray:
	_buffer.clear()
	_buffer.put_u8(0x94 if tick.boundaries else 0x93)
	_write_bytes(tick.agents.to_byte_array())
	_write_bytes(tick.moved.to_byte_array())
	if tick.notes:
		_is_too_deep = false
		_write(tick.notes, 1)
	else:
		_buffer.put_u8(0x90)
	if tick.boundaries:
		_write_bytes(tick.boundaries.to_byte_array())
	return _buffer.data_array


func decode(bytes: PackedByteArray) -> Variant:
	_buffer.data_array = bytes
	has_failed = false
	var value: Variant = _read(0)
	has_failed = has_failed or _buffer.get_available_bytes() > 0
	return null if has_failed else value


## Fast path for a `[bin, []]` reply. Returns an empty array for any other message.
static func decode_numeric_reply(bytes: PackedByteArray) -> PackedFloat64Array:
	var last_index := bytes.size() - 1
	if last_index > 3 and bytes[0] == 0x92 and bytes[last_index] == 0x90:
		if bytes[1] == 0xc4 and bytes[2] == last_index - 3 and bytes[2] % 8 == 0:
			return bytes.slice(3, last_index).to_float64_array()
		if bytes[1] == 0xc5 and (bytes[2] << 8 | bytes[3]) == last_index - 4 and bytes[3] % 8 == 0:
			return bytes.slice(4, last_index).to_float64_array()
	return PackedFloat64Array()


func _write(value: Variant, depth: int) -> void:
	if depth > MAX_DEPTH and not _is_too_deep:
		push_error(
			"Agent Arena: nesting exceeds %d levels. Check for a circular reference." % MAX_DEPTH
		)
		_is_too_deep = true
	# Skips all remaining values: two circular references would take exponential time.
	if _is_too_deep:
		value = null
	match typeof(value):
		TYPE_PACKED_BYTE_ARRAY:
			_write_bytes(value)
		TYPE_DICTIONARY:
			var entries: Dictionary = value
			_buffer.put_u8(0xdf)
			_buffer.put_u32(entries.size())
			for key: Variant in entries:
				_write_string(str(key))
				_write(entries[key], depth + 1)
		TYPE_NIL:
			_buffer.put_u8(0xc0)
		TYPE_BOOL:
			_buffer.put_u8(0xc3 if value else 0xc2)
		TYPE_INT when value >= -MAX_SAFE_INTEGER and value <= MAX_SAFE_INTEGER:
			_buffer.put_u8(0xd3)
			_buffer.put_64(value)
		TYPE_FLOAT:
			_buffer.put_u8(0xcb)
			_buffer.put_double(value)
		TYPE_VECTOR2, TYPE_VECTOR2I:
			_write(_Coordinates.to_3d(value), depth)
		TYPE_VECTOR3, TYPE_VECTOR3I:
			_write({"x": value.x, "y": value.y, "z": value.z}, depth)
		# Array and the packed arrays are the last of the Variant types.
		var type when type >= TYPE_ARRAY:
			_buffer.put_u8(0xdd)
			_buffer.put_u32(value.size())
			for item: Variant in value:
				_write(item, depth + 1)
		_:
			_write_string(str(value))


func _write_bytes(bytes: PackedByteArray) -> void:
	_buffer.put_u8(0xc6)
	_buffer.put_u32(bytes.size())
	_buffer.put_data(bytes)


func _write_string(text: String) -> void:
	_buffer.put_u8(0xdb)
	_buffer.put_utf8_string(text)


func _read(depth: int) -> Variant:
	if has_failed or depth > MAX_DEPTH or _buffer.get_available_bytes() == 0:
		has_failed = true
		return null
	var tag := _buffer.get_u8()
	var value: Variant = null
	if tag == 0xc0:
		pass
	elif tag <= 0x7f:
		value = tag
	elif tag <= 0x8f:
		value = _read_map(tag - 0x80, depth)
	elif tag <= 0x9f:
		value = _read_array(tag - 0x90, depth)
	elif tag <= 0xbf:
		value = _read_bytes(tag - 0xa0).get_string_from_utf8()
	elif tag >= 0xe0:
		value = tag - 0x100
	else:
		value = _read_tagged(tag, depth)
	return value


func _read_tagged(tag: int, depth: int) -> Variant:
	var value: Variant = null
	match tag:
		0xc4, 0xc5, 0xc6:
			value = _read_bytes(_read_unsigned(1 << (tag - 0xc4)))
		0xc2, 0xc3:
			value = tag == 0xc3
		0xca when _require_bytes(4):
			value = _buffer.get_float()
		0xcb when _require_bytes(8):
			value = _buffer.get_double()
		0xcc, 0xcd, 0xce, 0xcf:
			value = _read_unsigned(1 << (tag - 0xcc))
		0xd0, 0xd1, 0xd2:
			var size := 1 << (tag - 0xd0)
			var sign_bit := 1 << (size * 8 - 1)
			value = (_read_unsigned(size) ^ sign_bit) - sign_bit
		0xd3:
			value = _read_unsigned(8)
		0xd9, 0xda, 0xdb:
			value = _read_bytes(_read_unsigned(1 << (tag - 0xd9))).get_string_from_utf8()
		0xdc, 0xdd:
			value = _read_array(_read_unsigned(2 << (tag - 0xdc)), depth)
		0xde, 0xdf:
			value = _read_map(_read_unsigned(2 << (tag - 0xde)), depth)
		_:
			has_failed = true
	return value


func _read_array(size: int, depth: int) -> Array:
	var items := []
	while items.size() < size and not has_failed:
		items.append(_read(depth + 1))
	return items


func _read_map(size: int, depth: int) -> Dictionary:
	var entries := {}
	for _entry in size:
		if has_failed:
			break
		var key: Variant = _read(depth + 1)
		entries[key] = _read(depth + 1)
	return entries


func _read_bytes(size: int) -> PackedByteArray:
	return _buffer.get_data(size)[1] if size > 0 and _require_bytes(size) else PackedByteArray()


func _read_unsigned(size: int) -> int:
	if not _require_bytes(size):
		return 0
	match size:
		1:
			return _buffer.get_u8()
		2:
			return _buffer.get_u16()
		4:
			return _buffer.get_u32()
	return _buffer.get_64()


func _require_bytes(size: int) -> bool:
	has_failed = has_failed or size > _buffer.get_available_bytes()
	return not has_failed
