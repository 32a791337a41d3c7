@tool
extends RefCounted
## Says what the colours of the overlay mean, in the corner of the 3D view.

const Session := preload("../session.gd")
const Style := preload("../style.gd")
const MOST_SWATCHES := 10


func draw(canvas: Control, session: Session) -> void:
	var shown := session.overlay()
	var overlay := TerrainGenerator._describe_overlay(shown.x)
	var corner := Vector2(Style.scaled(12), canvas.size.y - Style.scaled(40)) + session.covered * Vector2(1, -1)
	var palette := session.palette()
	match overlay.get("style"):
		"biomes":
			var ids := Array(TerrainAuthoring._get_biome_ids(session.terrain.control_layers))
			_draw_swatches(canvas, corner, ids.map(palette.biome_name), ids.map(palette.biome_color))
		"channel" when palette.channel_at(shown.y):
			_draw_swatches(canvas, corner, palette.channel_at(shown.y).labels, palette.channel_at(shown.y).colors)
		"contours":
			Style.draw_text(canvas, corner, overlay.title)
		"mask":
			var title := "%s: %s" % [overlay.title, palette.mask_name(shown.y)]
			_draw_ramp(canvas, corner, title, [Color.BLACK, palette.mask_color(shown.y)], ["0", "0.5", "1"])
		"steepness", "map":
			_draw_ramp(canvas, corner, overlay.title, overlay.colors, overlay.labels)


func _draw_ramp(canvas: Control, corner: Vector2, title: String, colors: Array, labels: Array) -> void:
	var row := Style.scaled(19)
	var bar := Rect2(corner + Vector2(row * 0.8, -row * 1.5), Vector2(row * 9, row * 0.6))
	Style.draw_text(canvas, bar.position - Vector2(0, row * 0.3), title)
	canvas.draw_rect(bar.grow(1), Color.BLACK)
	var step := bar.size.x / (colors.size() - 1)
	for index: int in colors.size() - 1:
		var left := bar.position.x + step * index
		var top_corners: PackedVector2Array = [Vector2(left, bar.position.y), Vector2(left + step, bar.position.y)]
		var bottom_corners: PackedVector2Array = [Vector2(left + step, bar.end.y), Vector2(left, bar.end.y)]
		var corner_colors: PackedColorArray = [colors[index], colors[index + 1], colors[index + 1], colors[index]]
		canvas.draw_polygon(top_corners + bottom_corners, corner_colors)
	for index: int in labels.size():
		var across := bar.size.x * index / (labels.size() - 1)
		Style.draw_text(canvas, Vector2(bar.position.x + across, corner.y), labels[index], true)


func _draw_swatches(canvas: Control, corner: Vector2, names: Array, colors: Array) -> void:
	var row := Style.scaled(19)
	var count := mini(mini(names.size(), colors.size()), MOST_SWATCHES)
	for index: int in count:
		var at := corner - Vector2(0, row * (count - 1 - index))
		var box := Rect2(at - Vector2(0, row * 0.7), Vector2.ONE * row * 0.8)
		canvas.draw_rect(box.grow(1), Color.BLACK)
		canvas.draw_rect(box, colors[index])
		Style.draw_text(canvas, at + Vector2(row * 1.2, 0), names[index])
