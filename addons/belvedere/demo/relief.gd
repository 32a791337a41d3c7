extends RefCounted
## Draws a terrain from above using nothing but its maps and spans, so it needs no renderer.

const SUN := Vector3(-0.55, 0.7, -0.45)
const TRACK := Color(0.22, 0.16, 0.13)
const SPANS := {"bridge": Color(0.8, 0.76, 0.68), "tunnel": Color(0.2, 0.2, 0.45)}
const WATER := Color(0.2, 0.4, 0.65)
const PLATFORM := Color(0.85, 0.3, 0.2)


static func draw(terrain: TerrainGenerator) -> Image:
	var size := terrain.resolution
	var heights := terrain.get_map("height").get_data().to_float32_array()
	var rails := terrain.get_map("mask:rail").get_data().to_float32_array()
	var platforms := terrain.get_map("mask:platform").get_data().to_float32_array()
	var depths := terrain.get_map("water_depth").get_data().to_float32_array()
	var colors := terrain.get_color_map()
	var picture := Image.create_empty(size.x - 1, size.y - 1, false, Image.FORMAT_RGB8)
	var cell := terrain.cell_size
	for z: int in size.y - 1:
		for x: int in size.x - 1:
			var i := z * size.x + x
			var normal := Vector3(heights[i] - heights[i + 1], cell, heights[i] - heights[i + size.x])
			var color := WATER if depths[i] > 0.0 else colors.get_pixel(x, z)
			color = color.lerp(PLATFORM, platforms[i]).lerp(TRACK, rails[i])
			picture.set_pixel(x, z, color * (0.5 + 1.0 * maxf(normal.normalized().dot(SUN), 0.0)))
	_draw_spans(terrain, picture)
	return picture


## Bridges and tunnels leave the ground alone, so the rail mask lacks them.
static func _draw_spans(terrain: TerrainGenerator, picture: Image) -> void:
	var curve := terrain.get_rail_curve(0)
	for span: Dictionary in terrain.get_rail_spans(0):
		if span.kind in SPANS:
			for offset: int in range(span.start, span.end):
				var at := curve.sample_baked(offset) / terrain.cell_size
				var pixel := Vector2(at.x, at.z) + picture.get_size() * 0.5
				picture.fill_rect(Rect2i(pixel.round() - Vector2(2, 2), Vector2i(4, 4)), SPANS[span.kind])
