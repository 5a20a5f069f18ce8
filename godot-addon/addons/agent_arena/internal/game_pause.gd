extends RefCounted
## Decides which frames are ticks while the game has paused its own scene tree.
##
## The pause may be a menu that waits for the agent or a cutscene that ends by itself, so ticks
## continue at a reduced rate.

const _AgentEpisode := preload("agent_episode.gd")
const FRAMES_PER_TICK := 15
## Bounds the decisions spent on a pause that no action ends.
const MAX_TICKS := 200

var is_active := false

var _frame_count := 0


## Call in each frame in which the tree is paused. Returns whether the frame is a tick.
func advance(episodes: Array[_AgentEpisode]) -> bool:
	is_active = true
	_frame_count += 1
	if _frame_count == FRAMES_PER_TICK * (MAX_TICKS + 1) and not _can_any_process(episodes):
		push_warning(
			(
				(
					"Agent Arena: the game paused its scene tree, and no action resumed it in %d ticks. "
					% MAX_TICKS
				)
				+ "Add an action that does, or end the episode before pausing."
			)
		)
	var is_tick := (
		_frame_count % FRAMES_PER_TICK == 0 and _frame_count <= FRAMES_PER_TICK * MAX_TICKS
	)
	if not is_tick and not _can_any_process(episodes):
		return false
	for episode in episodes:
		episode.set_paused(not episode.agent.can_process())
	return true


func end(episodes: Array[_AgentEpisode]) -> void:
	is_active = false
	_frame_count = 0
	for episode in episodes:
		episode.set_paused(false)


static func _can_any_process(episodes: Array[_AgentEpisode]) -> bool:
	return episodes.any(func(episode: _AgentEpisode) -> bool: return episode.agent.can_process())
