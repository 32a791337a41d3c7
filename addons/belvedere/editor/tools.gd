@tool
extends RefCounted
## The tools that the editor offers, in the groups that the tool strip shows.
##
## The brushes come from the extension's table of them.

## The mode of a tool that is not one of the painter's brushes.
const NO_MODE := -1
## The title of each group, by the id that names its icon and its shortcut.
const GROUPS: Dictionary[String, String] = {
	"biome": "Paint Biomes",
	"slope_limit": "Paint Slope Limits",
	"mask": "Paint Masks",
	"texture": "Paint Textures",
	"tint": "Paint Tint and Wetness",
	"channel": "Paint Channels",
	"sculpt": "Raise, Lower and Roughen",
	"level": "Smooth and Level",
	"erode": "Erode",
	"stamp": "Stamp",
	"cave": "Caves, Overhangs and Holes",
	"props": "Props: Click One to Make It a Node",
	"landform": "Place Mountains and Other Landforms",
	"water": "Rivers, Lakes and the Sea",
	"line": "Lay Railways, Roads and Trails",
	"station": "Place Stations",
}
const PROMOTE := {
	"group": "props",
	"title": "Promote",
	"hint": "Click the foot of a prop to make it a node.",
	"unused": ["brush_hardness", "brush_opacity", "brush_shape", "brush_falloff"],
}
const PLACING_HINT := "Click, or drag out its radius."
const DRAWING_HINT := "Click along the ground. Esc finishes."
const OUTLINING_HINT := "Click its corners, and then the first again."
const LAYING: Array[Dictionary] = [
	{"group": "landform", "lays": "mountain", "title": "Mountain", "hint": PLACING_HINT},
	{"group": "landform", "lays": "mesa", "title": "Mesa", "hint": PLACING_HINT},
	{"group": "landform", "lays": "volcano", "title": "Volcano", "hint": PLACING_HINT},
	{"group": "landform", "lays": "crater", "title": "Crater", "hint": PLACING_HINT},
	{"group": "landform", "lays": "image", "title": "Image", "hint": PLACING_HINT},
	{"group": "landform", "lays": "ridge", "title": "Ridge", "hint": DRAWING_HINT},
	{"group": "landform", "lays": "valley", "title": "Valley", "hint": DRAWING_HINT},
	{"group": "water", "lays": "trace", "title": "Trace River", "hint": "Click its source, and it finds its own way."},
	{"group": "water", "lays": "river", "title": "River", "hint": "Click from its source downhill. Esc finishes."},
	{"group": "water", "lays": "lake", "title": "Lake", "hint": "Click a hollow. Drag up or down to set the level."},
	{"group": "water", "lays": "outlined_lake", "title": "Outlined Lake", "hint": OUTLINING_HINT},
	{"group": "water", "lays": "sea", "title": "Sea", "hint": "Click the coast, or drag up or down. Ctrl removes."},
	{
		"group": "line",
		"lays": "line",
		"title": "Line",
		"hint": "Click along the ground. Esc finishes, Shift does not snap, Ctrl removes.",
	},
	{
		"group": "line",
		"lays": "parallel",
		"title": "Parallel",
		"hint": "Click beside a line where the new one starts, and again where it ends.",
	},
	{
		"group": "station",
		"lays": "stop",
		"title": "Stop",
		"hint": "Click the ground or a line, or drag along a platform.",
	},
	{
		"group": "station",
		"lays": "lookout",
		"title": "Lookout",
		"hint": "Click, or drag out its radius. Lines that pass it keep their grade.",
	},
	{
		"group": "station",
		"lays": "pad",
		"title": "Outlined Pad",
		"hint": OUTLINING_HINT,
	},
]


class Tool:
	## A TerrainControlPainter.MODE_* constant.
	var mode := NO_MODE
	var group: String
	var title: String
	var hint: String
	## The painter's properties that the brush bar shows for it, with their labels.
	var options: Dictionary
	## The brush's own properties that it does not read.
	var unused: PackedStringArray
	## What Ctrl does, or nothing.
	var inverse: String
	## The mode that Shift switches to.
	var smoothing := NO_MODE
	## The overlay that makes its paint visible.
	var overlay := TerrainGenerator.PREVIEW_NONE
	var sculpts: bool
	## Whether it works on caves or holes.
	var carves: bool
	var paints_caves: bool
	## Whether its brush is a shape in space, rather than one that lies on the ground.
	var is_solid: bool
	## What it puts down, if it is one of the Landform, Water, Line and Station tools. Those have no brush.
	var lays: String

	func _init(description: Dictionary) -> void:
		for field: String in description:
			set(field, description[field])


class Group:
	var id: String
	var title: String
	var tools: Array[Tool]


static func groups() -> Array[Group]:
	var by_id: Dictionary[String, Group] = {}
	for id: String in GROUPS:
		by_id[id] = Group.new()
		by_id[id].id = id
		by_id[id].title = GROUPS[id]
	for description: Dictionary in TerrainControlPainter._get_brushes() + [PROMOTE] + LAYING:
		by_id[description.group].tools.append(Tool.new(description))
	return by_id.values()
