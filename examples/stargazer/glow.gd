class_name Glow
## Draws a radial gradient.

static var _texture: GradientTexture2D


static func draw(canvas: CanvasItem, centre: Vector2, radius: float, color: Color) -> void:
	if not _texture:
		_texture = GradientTexture2D.new()
		_texture.fill = GradientTexture2D.FILL_RADIAL
		_texture.fill_from = Vector2(0.5, 0.5)
		_texture.fill_to = Vector2(1.0, 0.5)
		_texture.gradient = Gradient.new()
		_texture.gradient.colors = [Color.WHITE, Color(Color.WHITE, 0.0)]
		_texture.gradient.add_point(0.2, Color(Color.WHITE, 0.45))
		_texture.gradient.add_point(0.55, Color(Color.WHITE, 0.12))
	var corner := Vector2(radius, radius)
	canvas.draw_texture_rect(_texture, Rect2(centre - corner, 2.0 * corner), false, color)
