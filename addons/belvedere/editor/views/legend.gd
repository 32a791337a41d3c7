@tool
extends RefCounted
## Says what the colours of the overlay mean, in the corner of the 3D view.

const Session := preload("../session.gd")
const Style := preload("../style.gd")
const SHADER := "res://addons/belvedere/shaders/overlay.gdshader"
const MOST_SWATCHES := 10
const DISTANCES: Array[String] = ["0", "100", "200 m"]
## The title, the ramp's name in the shader, and the marks along it.
const SCALES := {
	TerrainGenerator.PREVIEW_SLOPE: ["Slope", "STEEPNESS", ["0°", "30°", "60°"]],
	TerrainGenerator.PREVIEW_MASK_INDEX: ["Mask", "", ["0", "0.5", "1"]],
	TerrainGenerator.PREVIEW_SLOPE_LIMIT: ["Slope limit", "STEEPNESS", ["0°", "30°", "60°"]],
	TerrainGenerator.PREVIEW_RAIL_DISTANCE: ["Rail distance", "NEARNESS", DISTANCES],
	TerrainGenerator.PREVIEW_STATION_DISTANCE: ["Station distance", "NEARNESS", DISTANCES],
	TerrainGenerator.PREVIEW_CUT_FILL: ["Cut and fill", "EARTHWORKS", ["Cut 10", "0", "Fill 10 m"]],
}

var _ramps: Dictionary[String, GradientTexture1D] = {}


func draw(canvas: Control, session: Session) -> void:
	var shown := session.overlay()
	var row := Style.scaled(19)
	var corner := Vector2(Style.scaled(12), canvas.size.y - Style.scaled(40))
	if shown.x == TerrainGenerator.PREVIEW_BIOME:
		var biomes: Array = session.terrain.control_layers.biomes if session.terrain.control_layers else []
		var ids := range(biomes.size()).filter(func(id: int) -> bool: return biomes[id] != null)
		ids = ids if ids else [0]
		_draw_swatches(canvas, corner, ids.map(session.biome_name), ids.map(session.biome_color))
	elif shown.x == TerrainGenerator.PREVIEW_CHANNEL and session.channel_at(shown.y):
		_draw_swatches(canvas, corner, session.channel_at(shown.y).labels, session.channel_at(shown.y).colors)
	elif shown.x == TerrainGenerator.PREVIEW_CONTOURS:
		Style.draw_text(canvas, corner, "Contours every 2 m, heavy every 10 m")
	elif shown.x in SCALES:
		var scale: Array = SCALES[shown.x]
		var bar := Rect2(corner + Vector2(row * 0.8, -row * 1.5), Vector2(row * 9, row * 0.6))
		var is_mask := shown.x == TerrainGenerator.PREVIEW_MASK_INDEX
		Style.draw_text(
			canvas,
			bar.position - Vector2(0, row * 0.3),
			scale[0] + (": " + session.mask_name(shown.y) if is_mask else "")
		)
		canvas.draw_rect(bar.grow(1), Color.BLACK)
		canvas.draw_texture_rect(_ramp(scale[1]), bar, false, session.mask_color(shown.y) if is_mask else Color.WHITE)
		for mark: int in 3:
			Style.draw_text(canvas, Vector2(bar.position.x + bar.size.x * mark / 2, corner.y), scale[2][mark], true)


func _draw_swatches(canvas: Control, corner: Vector2, names: Array, colors: Array) -> void:
	var row := Style.scaled(19)
	var count := mini(mini(names.size(), colors.size()), MOST_SWATCHES)
	for index: int in count:
		var at := corner - Vector2(0, row * (count - 1 - index))
		var box := Rect2(at - Vector2(0, row * 0.7), Vector2.ONE * row * 0.8)
		canvas.draw_rect(box.grow(1), Color.BLACK)
		canvas.draw_rect(box, colors[index])
		Style.draw_text(canvas, at + Vector2(row * 1.2, 0), names[index])


## Reads the colours from the shader's own constant, so that the two cannot drift apart. No name is black to white.
func _ramp(name: String) -> GradientTexture1D:
	if name not in _ramps:
		var shader: Shader = load(SHADER)
		var listed := shader.code.get_slice(name + "[5] = {", 1).get_slice("}", 0)
		var numbers := listed.replace("vec3(", "").replace(")", "").split_floats(",")
		var gradient := Gradient.new()
		if name:
			gradient.offsets = [0.0, 0.25, 0.5, 0.75, 1.0]
			for stop: int in 5:
				gradient.set_color(stop, Color(numbers[stop * 3], numbers[stop * 3 + 1], numbers[stop * 3 + 2]))
		_ramps[name] = GradientTexture1D.new()
		_ramps[name].gradient = gradient
	return _ramps[name]
