extends CharacterBody2D

const SIZE := Vector2(24.0, 32.0)
const SPEED := 240.0
const ACCELERATION := 2400.0
const JUMP_SPEED := 620.0
const GRAVITY := 1800.0

var _facing := 1.0


func _init() -> void:
	var shape := RectangleShape2D.new()
	shape.size = SIZE
	var collider := CollisionShape2D.new()
	collider.shape = shape
	add_child(collider)


func _physics_process(delta: float) -> void:
	var direction := Input.get_axis("left", "right")
	velocity.x = move_toward(velocity.x, direction * SPEED, ACCELERATION * delta)
	velocity.y += GRAVITY * delta
	if Input.is_action_just_pressed("jump") and is_on_floor():
		velocity.y = -JUMP_SPEED
	move_and_slide()
	if direction and signf(direction) != _facing:
		_facing = signf(direction)
		queue_redraw()


func _draw() -> void:
	draw_rect(Rect2(-SIZE / 2.0, SIZE), Color("3f5fd0"))
	for x: float in [1.0, 8.0]:
		draw_circle(Vector2(x * _facing, -7.0), 3.0, Color.WHITE)
