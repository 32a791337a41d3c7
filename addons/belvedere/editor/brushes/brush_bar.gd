@tool
extends HFlowContainer
## The settings of the brush in hand, and what the modifier keys do to it.

const Field := preload("../field.gd")
const Session := preload("../session.gd")
const Shortcuts := preload("../shortcuts.gd")
const Style := preload("../style.gd")
const Tools := preload("../tools.gd")
const BRUSH := {
	"brush_size": "Radius",
	"brush_hardness": "Hardness",
	"brush_opacity": "Opacity",
}
const OUTLINE := {"brush_shape": "Shape", "brush_falloff": "Falloff"}

var _session: Session
var _follows_selection: bool
var _tool: Tools.Tool
var _fields: Dictionary[String, Field] = {}


func _init(session: Session, in_viewport: bool = true) -> void:
	_session = session
	_follows_selection = in_viewport
	name = "TerrainBrush"
	session.changed.connect(_refresh)
	_refresh()


func _refresh() -> void:
	visible = _session.has_brush() and (_session.is_painting() or not _follows_selection)
	if visible and _tool != _session.tool:
		_rebuild()
	for property: String in _fields:
		_fields[property].show_value(_session.painter.get(property))


func _rebuild() -> void:
	_tool = _session.tool
	_fields.clear()
	for child: Node in get_children():
		remove_child(child)
		child.queue_free()
	var tools := _session.group_of(_tool).tools
	if tools.size() > 1:
		var choices := OptionButton.new()
		choices.focus_mode = FOCUS_NONE
		choices.fit_to_longest_item = false
		choices.tooltip_text = _tool.hint
		for tool: Tools.Tool in tools:
			choices.add_item(tool.title)
			choices.set_item_tooltip(-1, tool.hint)
		choices.select(tools.find(_tool))
		choices.item_selected.connect(func(index: int) -> void: _session.use(tools[index]))
		add_child(choices)
	var titles := BRUSH.merged(_tool.options).merged(OUTLINE)
	if _tool.sculpts or _tool.carves and not _tool.paints_caves:
		titles.brush_opacity = "Strength"
	for property: String in titles:
		_fields[property] = Field.new(_session.painter, property, titles[property])
		_fields[property].edited.connect(func(value: Variant) -> void: _session.set_option(property, value))
		_fields[property].visible = property not in _tool.unused
		add_child(_fields[property])
	_fields.brush_size.get_child(0).tooltip_text = (
		Shortcuts.titled("Radius", ["smaller_brush", "larger_brush"]) + "\nOr Ctrl and the wheel."
	)
	_fields.brush_opacity.get_child(0).tooltip_text = Shortcuts.titled("Opacity", ["less_opacity", "more_opacity"])
	var keys: Array[String] = []
	if _tool.mode == TerrainControlPainter.MODE_DIG:
		keys.append("Each click digs deeper")
	if _tool.inverse:
		keys.append("%s %s" % ["Cmd" if OS.has_feature("macos") else "Ctrl", _tool.inverse])
	if _tool.smoothing != Tools.NO_MODE:
		keys.append("Shift smooths")
	Style.label(self, ", ".join(keys) if _tool.mode != Tools.NO_MODE else _tool.hint, true)
