extends Area2D
## A gem or a thorn.

const GEM_OUTLINE: PackedVector2Array = [
	Vector2(0, -13), Vector2(11, -2), Vector2(0, 13), Vector2(-11, -2)
]

var is_gem: bool


func _init(gem: bool) -> void:
	is_gem = gem
	name = "Gem" if is_gem else "Thorn"
	add_to_group("gems" if is_gem else "thorns")
	var shape := RectangleShape2D.new()
	shape.size = Vector2(22.0, 22.0) if is_gem else Vector2(30.0, 20.0)
	var collider := CollisionShape2D.new()
	collider.shape = shape
	add_child(collider)


func _draw() -> void:
	if is_gem:
		draw_colored_polygon(GEM_OUTLINE, Color("f2b01e"))
		return
	for x: float in [-10.0, 0.0, 10.0]:
		var corners := [Vector2(x - 6.0, 10.0), Vector2(x, -12.0), Vector2(x + 6.0, 10.0)]
		draw_colored_polygon(corners, Color("c8373c"))
