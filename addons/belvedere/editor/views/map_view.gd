@tool
extends VBoxContainer
## The map in the inspector of control layers, with brushes of its own.

const BrushBar := preload("../brushes/brush_bar.gd")
const MapCanvas := preload("map_canvas.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const ToolStrip := preload("../brushes/tool_strip.gd")

var _session: Session
var _layers: TerrainControlLayers
var _frame := AspectRatioContainer.new()
var _tools := VBoxContainer.new()
var _notice: Label


func _init(session: Session, layers: TerrainControlLayers) -> void:
	_session = session
	_layers = layers
	name = "TerrainMap"
	_notice = Style.label(self, "To paint here, select a terrain that has these layers.", true)
	_notice.autowrap_mode = TextServer.AUTOWRAP_WORD
	_frame.add_child(MapCanvas.new(session))
	_frame.custom_minimum_size.y = Style.scaled(240)
	for part: Control in [ToolStrip.new(session, false), _frame, BrushBar.new(session, false), opener(session)]:
		_tools.add_child(part)
	add_child(_tools)
	session.changed.connect(_refresh)
	session.rebuilt.connect(_refresh)
	_refresh()


## Returns a button that shows the map in place of the 3D view.
static func opener(session: Session) -> Button:
	var button := Button.new()
	button.name = "OpenMap"
	button.text = "Paint on the Large Map"
	button.icon = Style.icon("map")
	button.pressed.connect(session.show_map.bind(true))
	return button


func _refresh() -> void:
	var is_ours := _session.has_terrain() and _session.terrain.control_layers == _layers
	_tools.visible = is_ours and _session.terrain.is_built()
	_notice.visible = not is_ours
	if is_ours:
		_frame.ratio = _session.terrain.get_extent().aspect()
