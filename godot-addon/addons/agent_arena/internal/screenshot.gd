extends RefCounted
## Captures the window for a vision model.

## Providers scale larger images down, and charge by area.
const MAX_SIDE_PIXELS := 1024.0
const JPEG_QUALITY := 0.85


## Returns the fields of a `screenshot` message.
static func capture(viewport: Viewport) -> Dictionary:
	if DisplayServer.get_name() == "headless":
		return {
			"error":
			(
				"The game runs headless, so nothing is rendered. For screenshots, start it with a "
				+ "window: omit --headless, and use xvfb-run on a machine with no display."
			)
		}
	# No frame is drawn during a lockstep wait, or while the window is minimized.
	RenderingServer.force_draw(false)
	var image := viewport.get_texture().get_image()
	if not image or image.is_empty():
		return {"error": "The game's window has rendered nothing yet."}
	var scale := minf(MAX_SIDE_PIXELS / maxi(image.get_width(), image.get_height()), 1.0)
	var size := Vector2i(image.get_size() * scale).maxi(1)
	image.resize(size.x, size.y, Image.INTERPOLATE_LANCZOS)
	return {"jpeg": image.save_jpg_to_buffer(JPEG_QUALITY)}
