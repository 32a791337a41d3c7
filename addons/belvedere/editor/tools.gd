@tool
extends RefCounted
## The brushes that the editor offers, in the groups that the tool strip shows.


class Tool:
	var title: String
	var hint: String
	## A TerrainControlPainter.MODE_* constant.
	var mode: int
	## The painter's properties that the brush bar shows for it, with their labels.
	var options: Dictionary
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
	return [
		Group.new("biome", "Paint Biomes", [biome]),
		Group.new("slope_limit", "Paint Slope Limits", _slope_limit_tools()),
		Group.new("mask", "Paint Masks", _mask_tools()),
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
