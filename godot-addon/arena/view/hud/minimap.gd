extends Control
## The whole map from above, with north at the top.

const Entity := preload("../../entity.gd")
const Game := preload("../../game.gd")
const ForagerView := preload("../forager_view.gd")
const MemoryMarkers := preload("../memory_markers.gd")
const Palette := preload("../palette.gd")
const CapturePoint := preload("../../capture_point.gd")
const SIZE_PIXELS := 190.0

var _game: Game
var _views: Array[ForagerView]


func _init(game: Game, views: Array[ForagerView]) -> void:
	_game = game
	_views = views
	custom_minimum_size = Vector2(SIZE_PIXELS, SIZE_PIXELS)
	clip_contents = true


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), Color("27443f"))
	if not _game.world:
		return
	var zoom := SIZE_PIXELS / _game.world.bounds.size.x
	var to_map := Transform2D(0.0, Vector2(zoom, zoom), 0.0, size / 2.0)
	for view in _views:
		var center := to_map * view.character.forager.get_ground_position()
		draw_circle(center, view.character.view_radius * zoom, Color(Palette.GRASS, 0.6))
		if view.path_view.trail.size() > 1:
			draw_polyline(to_map * view.path_view.trail, Color(Palette.TEXT, 0.5), 1.5)
	# Rectangles, because they are drawn in one batch.
	for entity: Entity in _game.world.get_children():
		var color := Color(entity.spec.get("color", Palette.LEAVES.darkened(0.25)))
		if entity is CapturePoint:
			color = Palette.get_team_color(_game.scenario, (entity as CapturePoint).owner_team)
		color.a = 0.3 if entity.perceivable.concealed else 1.0
		var half_size := maxf(entity.perceivable.radius * zoom * 0.6, 1.5)
		draw_rect(Rect2(to_map * entity.get_ground_position(), Vector2.ZERO).grow(half_size), color)
	for view in _views:
		for marker: Dictionary in (
			view.memory_markers.markers if view.memory_markers.visible else []
		):
			var center := to_map * Vector2(marker.position.x, marker.position.z)
			draw_arc(
				center,
				marker.radius * zoom + 3.0,
				0.0,
				TAU,
				14,
				MemoryMarkers.get_marker_color(marker),
				1.5
			)
		var agent_position := to_map * view.character.forager.get_ground_position()
		draw_circle(agent_position, 5.0, Color.WHITE)
		draw_circle(agent_position, 3.5, view.character.color)
