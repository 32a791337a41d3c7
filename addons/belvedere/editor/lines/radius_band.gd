@tool
extends RefCounted
## The strip under the side view that shows a line's curves: right turns above its middle, and left turns below.

const Style := preload("../style.gd")
## A curve with a greater radius than this, in metres, is called straight.
const STRAIGHT := 3000.0
const COLOR := Color(0.45, 0.75, 1.0, 0.55)


static func describe(curvature: float) -> String:
	return "radius %.0f m" % absf(1.0 / curvature) if absf(curvature) * STRAIGHT > 1.0 else "straight"


static func draw(canvas: Control, profile: Dictionary, band: Rect2) -> void:
	var offsets: PackedFloat32Array = profile.offsets
	var curvatures: PackedFloat32Array = profile.curvatures
	# Each column of pixels shows the sharpest of its points, so that no corner is missed.
	var columns := PackedFloat32Array()
	columns.resize(int(band.size.x) + 1)
	var sharpest := 1.0 / STRAIGHT
	for index: int in offsets.size():
		var next := offsets[mini(index + 1, offsets.size() - 1)]
		for column: int in range(
			int(offsets[index] / offsets[-1] * band.size.x), int(next / offsets[-1] * band.size.x) + 1
		):
			if absf(curvatures[index]) > absf(columns[column]):
				columns[column] = curvatures[index]
		sharpest = maxf(sharpest, absf(curvatures[index]))
	var middle := band.get_center().y
	canvas.draw_line(Vector2(band.position.x, middle), Vector2(band.end.x, middle), Color(COLOR, 0.3))
	Style.draw_text(canvas, Vector2(2, middle + Style.scaled(4)), "Curves")
	for column: int in columns.size():
		var rise := columns[column] / sharpest * band.size.y / 2
		canvas.draw_rect(Rect2(band.position.x + column, middle, 1, -rise).abs(), COLOR)
	_label_curves(canvas, columns, band)


## Writes the least radius of each curve at its middle, where there is room.
static func _label_curves(canvas: Control, columns: PackedFloat32Array, band: Rect2) -> void:
	var first := 0
	var sharpest := 0.0
	var free_from := -INF
	for column: int in columns.size() + 1:
		var curvature := columns[column] if column < columns.size() else 0.0
		if absf(curvature) * STRAIGHT > 1.0 and curvature * sharpest >= 0.0:
			sharpest = curvature if absf(curvature) > absf(sharpest) else sharpest
			continue
		var x := band.position.x + (first + column) / 2.0
		if sharpest and x > free_from:
			Style.draw_text(
				canvas, Vector2(x, band.get_center().y + Style.scaled(4)), "%.0f m" % absf(1.0 / sharpest), true
			)
			free_from = x + Style.scaled(48)
		first = column
		sharpest = 0.0
