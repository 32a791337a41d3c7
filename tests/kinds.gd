@tool
extends RefCounted
## Every kind of work that a stroke can make, for tests that must hold for them all.

const ALL = [
	TerrainControlPainter.MODE_BIOME,
	TerrainControlPainter.MODE_SLOPE_LIMIT,
	TerrainControlPainter.MODE_MASK,
	TerrainControlPainter.MODE_TEXTURE,
	TerrainControlPainter.MODE_CHANNEL,
	TerrainControlPainter.MODE_RESTORE_AUTO,
	TerrainControlPainter.MODE_RAISE,
	TerrainControlPainter.MODE_HOLE,
]


## Gives a terrain what those strokes need. The texture carves, so that its paint shows in the heights.
static func prepare(terrain):
	var layers = TerrainControlLayers.new()
	layers.resolution = Vector2i(65, 65)
	layers.textures = [TerrainTexture.new()]
	layers.textures[0].paint_carve_depth = 1.0
	layers.channels = [TerrainChannel.new()]
	layers.channels[0].resource_name = "zone"
	layers.add_biome("Meadow")
	terrain.control_layers = layers
	return terrain


## One dab, with a painter of its own. Returns its record, or why it was refused.
static func stroke(terrain, mode, at, radius = 4.0):
	var painter = TerrainControlPainter.new()
	painter.terrain = terrain
	painter.mode = mode
	painter.brush_size = radius
	painter.slope_limit_degrees = 80.0
	var result = painter.get_refusal() if painter.begin_stroke() != OK else null
	painter.stroke_to(at)
	result = result if result else painter.end_stroke()
	painter.free()
	return result


## Stands for all the work that a built terrain shows, and for the restored areas, which no map does.
static func digest(terrain):
	var context = HashingContext.new()
	context.start(HashingContext.HASH_MD5)
	for name in terrain.get_map_names():
		context.update(name.to_utf8_buffer() + terrain.get_map(name).get_data())
	if terrain.control_layers and terrain.control_layers.restored:
		context.update(terrain.control_layers.restored.data)
	return context.finish().hex_encode()
