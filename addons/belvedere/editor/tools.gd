@tool
extends RefCounted
## The brushes that the editor offers, in the groups that the tool strip shows.

## The mode of a tool that is not one of the painter's brushes.
const NO_MODE := -1


class Tool:
	var title: String
	var hint: String
	## A TerrainControlPainter.MODE_* constant.
	var mode: int
	## The painter's properties that the brush bar shows for it, with their labels.
	var options: Dictionary
	## The brush's own properties that it does not read.
	var unused: Array[String] = []
	## What Ctrl does, or nothing.
	var inverse: String
	## The mode that Shift switches to, or -1.
	var smoothing := -1
	## The overlay that makes its paint visible.
	var overlay := TerrainGenerator.PREVIEW_NONE

	func _init(own_title: String, own_mode: int, own_hint: String, own_options: Dictionary = {}) -> void:
		title = own_title
		mode = own_mode
		hint = own_hint
		options = own_options

	func sculpts() -> bool:
		return mode >= TerrainControlPainter.MODE_RAISE and mode <= TerrainControlPainter.MODE_STAMP

	## Whether it works on caves or holes.
	func carves() -> bool:
		return mode >= TerrainControlPainter.MODE_DIG and mode <= TerrainControlPainter.MODE_HOLE

	## Whether its brush is a shape in space, rather than one that lies on the ground.
	func is_solid() -> bool:
		return carves() and mode != TerrainControlPainter.MODE_HOLE

	func without(properties: Array[String]) -> Tool:
		unused = properties
		return self

	func modified(by_ctrl: String, by_shift: int, shown: int = TerrainGenerator.PREVIEW_NONE) -> Tool:
		inverse = by_ctrl
		smoothing = by_shift
		overlay = shown
		return self


class Group:
	## Names its icon and its shortcut.
	var id: String
	var title: String
	var tools: Array[Tool]

	func _init(own_id: String, own_title: String, own_tools: Array[Tool]) -> void:
		id = own_id
		title = own_title
		tools = own_tools


static func groups() -> Array[Group]:
	var biome := Tool.new("Biome", TerrainControlPainter.MODE_BIOME, "Paints the chosen biome.")
	biome.modified("erases", -1)
	var channel := Tool.new(
		"Channel", TerrainControlPainter.MODE_CHANNEL, "Paints the chosen value.", {"channel_value": "Value"}
	)
	var promote := Tool.new("Promote", NO_MODE, "Click the foot of a prop to make it a node.")
	promote.without(["brush_hardness", "brush_opacity", "brush_shape", "brush_falloff"])
	return [
		Group.new("biome", "Paint Biomes", [biome]),
		Group.new("slope_limit", "Paint Slope Limits", _slope_limit_tools()),
		Group.new("mask", "Paint Masks", _mask_tools()),
		Group.new("texture", "Paint Textures", _texture_tools()),
		Group.new("channel", "Paint Channels", [channel.modified("erases", -1, TerrainGenerator.PREVIEW_CHANNEL)]),
		Group.new("sculpt", "Raise, Lower and Roughen", _sculpt_tools()),
		Group.new("level", "Smooth and Level", _level_tools()),
		Group.new("erode", "Erode", _erode_tools()),
		Group.new("stamp", "Stamp", [_stamp_tool()]),
		Group.new("cave", "Caves, Overhangs and Holes", _cave_tools()),
		Group.new("props", "Props: Click One to Make It a Node", [promote]),
	]


static func _slope_limit_tools() -> Array[Tool]:
	var blur := TerrainControlPainter.MODE_SLOPE_LIMIT_SMOOTH
	var shown := TerrainGenerator.PREVIEW_SLOPE_LIMIT
	var hint := "Paints the steepest that the ground may be."
	var options := {"slope_limit_degrees": "Limit"}
	var paint := Tool.new("Slope Limit", TerrainControlPainter.MODE_SLOPE_LIMIT, hint, options)
	var smooth := Tool.new("Smooth Limits", blur, "Blurs the painted limits.")
	return [paint.modified("erases", blur, shown), smooth.modified("", -1, shown)]


static func _mask_tools() -> Array[Tool]:
	var blur := TerrainControlPainter.MODE_MASK_SMOOTH
	var shown := TerrainGenerator.PREVIEW_MASK_INDEX
	var paint := Tool.new("Mask", TerrainControlPainter.MODE_MASK, "Paints the chosen mask.")
	var fill := Tool.new("Fill Mask", TerrainControlPainter.MODE_MASK_FILL, "Fills to the rim.")
	var smooth := Tool.new("Smooth Mask", blur, "Blurs the chosen mask.")
	return [
		paint.modified("erases", blur, shown),
		fill.modified("erases", blur, shown),
		smooth.modified("", -1, shown),
	]


## Its mode is the constant named after its title.
static func _sculpting(title: String, hint: String, inverse: String = "", options: Dictionary = {}) -> Tool:
	var mode := ClassDB.class_get_integer_constant(
		"TerrainControlPainter", "MODE_" + title.to_upper().replace(" ", "_")
	)
	return Tool.new(title, mode, hint, options).modified(inverse, TerrainControlPainter.MODE_SMOOTH)


static func _sculpt_tools() -> Array[Tool]:
	var noise := {
		"noise_fractal": "Kind",
		"noise_scale": "Scale",
		"noise_octaves": "Octaves",
		"noise_lacunarity": "Lacunarity",
		"noise_gain": "Gain",
		"noise_warp_share": "Warp",
		"noise_seed": "Seed",
	}
	return [
		_sculpting("Raise", "Raises the ground.", "lowers"),
		_sculpting("Lower", "Lowers the ground.", "raises"),
		_sculpting("Noise", "Roughens the ground.", "", noise),
		_sculpting("Pinch", "Sharpens crests and hollows.", "softens"),
		_sculpting("Cliff", "Steepens the slope under the brush.", "eases"),
		_sculpting("Erase", "Takes the chosen layer's sculpting away."),
	]


static func _level_tools() -> Array[Tool]:
	var terrace := {"terrace_steps": "Steps", "terrace_sharpness": "Sharpness"}
	return [
		_sculpting("Flatten", "Levels toward the height where the stroke began.", "", {"flatten_mode": "Way"}),
		_sculpting("Set Height", "Levels toward a height. The eyedropper picks one.", "", {"target_height": "Height"}),
		_sculpting("Ramp", "Drag from one end of the ramp to the other.", "flips"),
		_sculpting("Terrace", "Gathers the ground into plateaus.", "", terrace),
		_sculpting("Smooth", "Evens out small bumps."),
		_sculpting("Wide Smooth", "Evens out large bumps."),
		_sculpting("Relax", "Evens out single samples."),
	]


static func _erode_tools() -> Array[Tool]:
	return [
		_sculpting("Hydraulic Erosion", "Cuts gullies, and leaves their sediment below."),
		_sculpting("Thermal Erosion", "Lets steep ground slide down.", "", {"talus_degrees": "Talus"}),
	]


static func _stamp_tool() -> Tool:
	var options := {
		"stamp_preset": "Shape",
		"stamp_image": "An image to use instead",
		"stamp_height": "Height",
		"stamp_rotation_degrees": "Turn",
		"stamp_blend": "Blend",
	}
	return _sculpting("Stamp", "Presses a shape. Drag to move it before letting go.", "inverts", options)


static func _texture_tools() -> Array[Tool]:
	var blur := TerrainControlPainter.MODE_TEXTURE_SMOOTH
	var restore := "Hands the ground back to the automatic textures, and keeps the paint under them."
	return [
		Tool.new("Texture", TerrainControlPainter.MODE_TEXTURE, "Paints the chosen texture.").modified("erases", blur),
		Tool.new("Fill Texture", TerrainControlPainter.MODE_TEXTURE_FILL, "Fills to the rim.").modified("erases", blur),
		Tool.new("Smooth Texture", blur, "Blurs the chosen texture's paint."),
		Tool.new("Restore Auto", TerrainControlPainter.MODE_RESTORE_AUTO, restore).modified(
			"brings the paint back", -1
		),
	]


static func _cave_tools() -> Array[Tool]:
	var smooth := TerrainControlPainter.MODE_CAVE_SMOOTH
	var sharp: Array[String] = ["brush_hardness", "brush_falloff"]
	var whole: Array[String] = ["brush_hardness", "brush_falloff", "brush_opacity"]
	var dig := Tool.new("Dig", TerrainControlPainter.MODE_DIG, "Digs into any surface. Click again to go deeper.")
	var fill := Tool.new("Fill Cave", TerrainControlPainter.MODE_CAVE_FILL, "Builds rock out from any surface.")
	var paint := Tool.new("Cave Texture", TerrainControlPainter.MODE_CAVE_TEXTURE, "Paints the chosen texture.")
	var erase := Tool.new("Erase Cave", TerrainControlPainter.MODE_CAVE_ERASE, "Takes the chosen layer's caves away.")
	var hole := Tool.new("Hole", TerrainControlPainter.MODE_HOLE, "Cuts a plain hole, for an entrance of your own.")
	return [
		dig.modified("fills", smooth).without(sharp),
		fill.modified("digs", smooth).without(sharp),
		Tool.new("Smooth Cave", smooth, "Evens out any surface."),
		paint.modified("erases", -1),
		erase.without(whole),
		hole.modified("closes", -1).without(whole),
	]
