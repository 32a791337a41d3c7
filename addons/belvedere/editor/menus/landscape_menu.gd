@tool
extends PopupMenu
## Gives a terrain its own copy of a shipped landscape, in a size and with heights that suit it.

const Session := preload("../session.gd")
const FOLDER := "res://addons/belvedere/landscapes"
## The metres from each one's valleys to its peaks, on a terrain of the next width.
const HEIGHTS: Dictionary[String, float] = {"alpine": 500.0, "hills": 160.0, "canyon": 260.0, "coast": 260.0}
const MADE_FOR := 2048.0
## It is shrunk or grown to suit the terrain, by no more than these.
const SCALES := Vector2(0.1, 2.0)

var _session: Session


func _init(session: Session) -> void:
	_session = session
	name = "Landscapes"
	for preset: String in HEIGHTS:
		add_item(preset.capitalize())
	add_item("None")
	index_pressed.connect(_apply)


func _apply(index: int) -> void:
	var terrain := _session.terrain
	var edits := _session.edits
	var landscape: TerrainLandscape = null
	edits.history.create_action("Terrain: Landscape " + get_item_text(index), UndoRedo.MERGE_DISABLE, terrain)
	if index < HEIGHTS.size():
		var preset: String = HEIGHTS.keys()[index]
		landscape = load(FOLDER.path_join(preset + ".tres")).duplicate()
		# A heightmap has its own size and heights, and takes only the fine relief.
		if terrain.base_heightmap == null:
			var extent := terrain.get_extent()
			var scale := clampf(maxf(extent.x, extent.y) / MADE_FOR, SCALES.x, SCALES.y)
			landscape.range_width = roundf(landscape.range_width * scale)
			edits.record(terrain, "max_height", terrain.min_height + roundf(HEIGHTS[preset] * scale))
	var has_coast := landscape != null and landscape.coast > 0.0 and terrain.base_heightmap == null
	if has_coast:
		# A coast's shore is at base 0.
		edits.record(terrain, "sea_level", terrain.min_height)
	if has_coast or terrain.landscape and terrain.landscape.coast > 0.0:
		edits.record(terrain, "sea_enabled", has_coast)
	edits.record(terrain, "landscape", landscape)
	edits.history.commit_action()
