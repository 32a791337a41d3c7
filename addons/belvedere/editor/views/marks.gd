@tool
extends RefCounted
## The handles, lines and captions that tools draw over the view.

const Style := preload("../style.gd")
const SHADOW := Color(0, 0, 0, 0.6)
const HOT := Color(1.0, 0.85, 0.3)
const BAD := Color(1.0, 0.25, 0.25)
const WATER := Color(0.45, 0.75, 1.0)
const CAPTION_WIDTH := 340.0


static func handle(canvas: Control, at: Vector2, is_hot: bool, radius: float = 5.0, color: Color = Color.WHITE) -> void:
	if at.is_finite():
		var size := Style.scaled(radius + 2.0 if is_hot else radius)
		canvas.draw_circle(at, size + Style.scaled(1.5), SHADOW, true, -1, true)
		canvas.draw_circle(at, size, HOT if is_hot else color, true, -1, true)


static func ring(canvas: Control, at: Vector2, color: Color) -> void:
	if at.is_finite():
		canvas.draw_circle(at, Style.scaled(11), SHADOW, false, Style.scaled(4), true)
		canvas.draw_circle(at, Style.scaled(11), color, false, Style.scaled(2), true)


## It has a gap at each place that is infinite.
static func line(canvas: Control, places: PackedVector2Array, color: Color, width: float) -> void:
	var run := PackedVector2Array()
	for place: Vector2 in places + PackedVector2Array([Vector2.INF]):
		if place.is_finite():
			run.append(place)
			continue
		if run.size() > 1:
			canvas.draw_polyline(run, Color(0, 0, 0, 0.45 * color.a), Style.scaled(width + 2.0), true)
			canvas.draw_polyline(run, color, Style.scaled(width), true)
		run.clear()


## Writes beside the mouse, and within the view. `problem` goes last, in red.
static func caption(canvas: Control, mouse: Vector2, text: String, problem: String = "") -> void:
	var font := canvas.get_theme_font("font", "Label")
	var font_size := int(Style.scaled(13))
	var width := Style.scaled(CAPTION_WIDTH)
	var padding := Vector2(Style.scaled(7), Style.scaled(4))
	var text_size := font.get_multiline_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, width, font_size)
	var whole := "\n".join([text, problem]).strip_edges()
	if whole.is_empty():
		return
	var size := font.get_multiline_string_size(whole, HORIZONTAL_ALIGNMENT_LEFT, width, font_size) + padding * 2
	var aside := Vector2.ONE * Style.scaled(22)
	var corner := mouse + aside
	for axis: int in 2:
		if corner[axis] + size[axis] > canvas.size[axis]:
			corner[axis] = maxf(mouse[axis] - aside[axis] - size[axis], 0.0)
	canvas.draw_rect(Rect2(corner, size), Color(0.08, 0.09, 0.11, 0.8))
	var start := corner + padding + Vector2(0, font.get_ascent(font_size))
	canvas.draw_multiline_string(font, start, text, HORIZONTAL_ALIGNMENT_LEFT, width, font_size)
	start.y += text_size.y if text else 0.0
	var red := BAD.lightened(0.4)
	canvas.draw_multiline_string(font, start, problem, HORIZONTAL_ALIGNMENT_LEFT, width, font_size, -1, red)
