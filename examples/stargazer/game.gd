class_name Game
extends Node2D
## The rules. Some stars form a figure, and answer only when rung in its secret order.

signal score_changed
signal won
signal timed_out

const GOAL := "Before dawn, ring the stars of a hidden figure in order. Only the next one answers."
const STAR_SCENE := preload("star.tscn")
const SKY_BOUNDS := Rect2(60, 90, 1160, 490)
const NIGHT_TICKS := 1500
const STAR_COUNT := 13
const FIGURE_SIZE := 7
const MIN_STAR_DISTANCE := 135.0
const RING_RANGE := 45.0

var sky_seed := 0
var night := 0
var ticks := 0
var is_playing := false
var score := 0.0
var past_scores: Array[float] = []
var caption := ""
var figure: Array[Star] = []
var lit_count := 0

@onready var comet: Comet = $Comet


func _ready() -> void:
	sky_seed = randi() % 1_000_000
	var random := RandomNumberGenerator.new()
	random.seed = sky_seed
	_scatter_stars(random)
	# Each star of the figure is one of the two nearest to the previous one, to keep it compact.
	var remaining := get_stars()
	figure.append(remaining.pop_back())
	while figure.size() < FIGURE_SIZE:
		var last := figure[-1].position
		remaining.sort_custom(
			func(a: Star, b: Star) -> bool:
				return a.distance_to_point(last) < b.distance_to_point(last)
		)
		figure.append(remaining.pop_at(random.randi() % 2))
	comet.reset()
	show_caption("Click to begin. Then click to fly, and click a star to ring it.")


func _physics_process(_delta: float) -> void:
	if not is_playing:
		return
	ticks += 1
	comet.advance()
	if lit_count == FIGURE_SIZE:
		_end_night(won, "The figure is whole.")
	elif ticks >= NIGHT_TICKS:
		_end_night(timed_out, "Dawn came too soon.")


func _unhandled_input(event: InputEvent) -> void:
	if not (event is InputEventMouseButton and event.is_pressed()):
		return
	if not is_playing:
		begin_night(night + 1)
	var point := get_global_mouse_position()
	var clicked := get_stars().filter(
		func(star: Star) -> bool: return star.distance_to_point(point) < RING_RANGE
	)
	comet.fly_to(point, func() -> void: show_caption(ring_star(clicked[0]) if clicked else ""))


func begin_night(number: int) -> void:
	night = number
	ticks = 0
	lit_count = 0
	is_playing = true
	comet.reset()
	for star in get_stars():
		star.reset()
	_add_score(-score)
	show_caption(GOAL)


## Returns an error message, or "" if `star` was the next in the figure.
func ring_star(star: Star) -> String:
	if not star or star.distance_to_point(comet.position) > RING_RANGE:
		return "No such star is within reach. Fly to it first."
	if lit_count == FIGURE_SIZE or star != figure[lit_count]:
		star.start_ripple(false)
		return "This star is not the next one."
	lit_count += 1
	star.start_ripple(true)
	_add_score(70.0 / FIGURE_SIZE)
	if lit_count == FIGURE_SIZE:
		_add_score(30.0 * (NIGHT_TICKS - ticks) / NIGHT_TICKS)
	return ""


func show_caption(text: String) -> void:
	caption = text


func get_stars() -> Array[Star]:
	return Array($Stars.get_children(), TYPE_OBJECT, "Node2D", Star)


func _scatter_stars(random: RandomNumberGenerator) -> void:
	while $Stars.get_child_count() < STAR_COUNT:
		var point := SKY_BOUNDS.position + SKY_BOUNDS.size * Vector2(random.randf(), random.randf())
		if get_stars().all(
			func(other: Star) -> bool: return other.distance_to_point(point) > MIN_STAR_DISTANCE
		):
			var star: Star = STAR_SCENE.instantiate()
			star.position = point
			star.comet = comet
			$Stars.add_child(star, true)


func _add_score(points: float) -> void:
	score += points
	score_changed.emit()


func _end_night(outcome: Signal, text: String) -> void:
	is_playing = false
	past_scores.append(score)
	show_caption(text)
	outcome.emit()
