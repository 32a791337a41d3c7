extends RefCounted
## Draws a terrain from above using nothing but its maps, so it needs no renderer.

const SUN := Vector3(-0.55, 0.7, -0.45)
const TRACK := Color(0.22, 0.16, 0.13)
const PLATFORM := Color(0.85, 0.3, 0.2)


static func draw(terrain: TerrainGenerator) -> Image:
	var size := terrain.resolution
	var heights := terrain.get_map("height").get_data().to_float32_array()
	var rails := terrain.get_map("mask:rail").get_data().to_float32_array()
	var platforms := terrain.get_map("mask:platform").get_data().to_float32_array()
	var biomes := terrain.get_map("biome_id").get_data()
	var colors: Array = range(256).map(terrain.control_layers.get_biome_color)
	var picture := Image.create_empty(size.x - 1, size.y - 1, false, Image.FORMAT_RGB8)
	var cell := terrain.cell_size
	for z: int in size.y - 1:
		for x: int in size.x - 1:
			var i := z * size.x + x
			var normal := Vector3(heights[i] - heights[i + 1], cell, heights[i] - heights[i + size.x])
			var color: Color = colors[biomes[i]]
			color = color.lerp(PLATFORM, platforms[i]).lerp(TRACK, rails[i])
			picture.set_pixel(x, z, color * (0.3 + 0.9 * maxf(normal.normalized().dot(SUN), 0.0)))
	return picture
