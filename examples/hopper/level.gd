extends Node2D
## Builds the level from `rows`, and keeps the score. Edit the rows to see an agent relearn it.

const Player := preload("player.gd")
const Item := preload("item.gd")
const CELL := 40.0
const EARTH := Color("8a6244")
const GRASS := Color("6dbb55")

## # is ground, P the player, o a gem and ^ a thorn.
@export var rows: PackedStringArray = [
	"#                              #",
	"#                              #",
	"#  o                           #",
	"# ####     o                   #",
	"#        ####   ^  o           #",
	"#              ######  o       #",
	"#                     ####     #",
	"#                            o #",
	"#                           ####",
	"#          o                   #",
	"#      ######   #####  ####    #",
	"# o                            #",
	"#####                          #",
	"#                              #",
	"#     ###             o        #",
	"#P          ^  o    #####   ^ o#",
	"#################  ######  #####",
	"#################  ######  #####",
]

var score := 0
var gem_count := 0
var is_lost := false

var _player := Player.new()
var _label := Label.new()


func _ready() -> void:
	var ground := StaticBody2D.new()
	add_child(ground)
	for row in rows.size():
		for column in rows[row].length():
			var center := (Vector2(column, row) + Vector2(0.5, 0.5)) * CELL
			match rows[row][column]:
				"#":
					_add_block(ground, center)
				"P":
					_player.position = center
				"o":
					gem_count += 1
					_add_item(center, true)
				"^":
					_add_item(center + Vector2(0.0, 10.0), false)
	_player.name = "Player"
	add_child(_player)
	_label.position = Vector2(52.0, 8.0)
	_label.add_theme_font_size_override("font_size", 28)
	_label.add_theme_color_override("font_color", Color("22384a"))
	add_child(_label)


func _physics_process(_delta: float) -> void:
	is_lost = is_lost or _player.position.y > (rows.size() + 2) * CELL
	_label.text = "Gems: %d of %d" % [score, gem_count]
	if is_lost and Input.is_action_just_pressed("jump"):
		get_tree().reload_current_scene()


func _draw() -> void:
	for row in rows.size():
		for column in rows[row].length():
			if rows[row][column] != "#":
				continue
			draw_rect(Rect2(column * CELL, row * CELL, CELL, CELL), EARTH)
			if row > 0 and rows[row - 1][column] != "#":
				draw_rect(Rect2(column * CELL, row * CELL, CELL, 9.0), GRASS)


func _add_block(ground: StaticBody2D, center: Vector2) -> void:
	var shape := RectangleShape2D.new()
	shape.size = Vector2.ONE * CELL
	var collider := CollisionShape2D.new()
	collider.shape = shape
	collider.position = center
	ground.add_child(collider)


func _add_item(center: Vector2, is_gem: bool) -> void:
	var item := Item.new(is_gem)
	item.position = center
	item.body_entered.connect(_on_item_touched.bind(item))
	add_child(item, true)


func _on_item_touched(body: Node, item: Item) -> void:
	if body != _player:
		return
	if item.is_gem:
		score += 1
		item.queue_free()
	else:
		is_lost = true
		_player.set_physics_process(false)
