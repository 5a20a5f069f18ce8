extends RefCounted
## The tick message that is being written. Its layout is in docs/protocol.md.
## The arrays are never reassigned, so a writer can cache references to them.

## The first number of an entry in `agents`. A row starts with its slot instead.
const VITALS := -1.0
const VIEW := -2.0
const COMPLETION := -3.0
const RAYS := -4.0
const TERRAIN := -5.0
## Sending costs more than a light game's frame, so headless lockstep sends ticks that request no
## decision together. The bridge works on one such message while the game plays the next.
const MAX_HELD_TICKS := 32
const MAX_HELD_NUMBERS := 512

var agents := PackedFloat64Array()
var moved := PackedFloat64Array()
var notes: Array[Dictionary] = []
## The sizes of `agents` and `moved` at the end of each tick that waits to be sent with a later
## one. Such a tick has no notes.
var boundaries := PackedFloat64Array()


## Returns false if the message must be sent now.
func hold_tick() -> bool:
	var number_count := agents.size() + moved.size()
	if notes or number_count >= MAX_HELD_NUMBERS or boundaries.size() >= 2 * MAX_HELD_TICKS:
		return false
	boundaries.append(agents.size())
	boundaries.append(moved.size())
	return true


func clear() -> void:
	agents.clear()
	moved.clear()
	notes.clear()
	boundaries.clear()
