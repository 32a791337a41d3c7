@tool
extends HFlowContainer
## The choices of the Landform, Water, Line and Station tools, and how the one in hand is used.

const LineChoices := preload("line_choices.gd")
const NodeValues := preload("../lines/node_values.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const Tools := preload("../tools.gd")
const CROSSING_HINT := """What the line does wherever it crosses another.
Automatic is on the level, but a road or a trail passes by a bridge or a tunnel that is there already."""

var _session: Session
var _choices: LineChoices
var _tools := HBoxContainer.new()
var _styles := OptionButton.new()
var _crossing := OptionButton.new()
var _spacing := EditorSpinSlider.new()
var _width := EditorSpinSlider.new()
var _files := EditorFileDialog.new()
var _hint: Label
var _group := ""
## In the order of the list, which has one more entry, for opening a file.
var _offered: Array[TerrainLineStyle] = []


func _init(session: Session, choices: LineChoices) -> void:
	_session = session
	_choices = choices
	name = "TerrainLaying"
	_tools.name = "Tools"
	_styles.name = "Style"
	_styles.tooltip_text = "The kind of line. Its radius, grade, track and bridges come from this TerrainLineStyle."
	_styles.item_selected.connect(_on_style_chosen)
	_styles.pressed.connect(_offer_styles)
	_crossing.name = "Crossing"
	_crossing.tooltip_text = CROSSING_HINT
	for title: String in LineChoices.CROSSINGS:
		_crossing.add_item(title)
	_crossing.item_selected.connect(func(index: int) -> void: _choices.crossing = index)
	_spacing.label = "Spacing"
	_spacing.suffix = "(to suit)"
	_spacing.step = 0.1
	_spacing.max_value = 30.0
	_spacing.tooltip_text = "The metres between the two middles. At 0 it suits their beds."
	_spacing.custom_minimum_size.x = Style.scaled(170)
	_spacing.value_changed.connect(_on_spacing_set)
	_width.name = "RiverWidth"
	_width.label = "Width"
	_width.suffix = "m"
	_width.step = 0.5
	_width.min_value = 1.0
	_width.max_value = 60.0
	_width.allow_greater = true
	_width.value = choices.river_width
	_width.tooltip_text = "The width of a new river. Lines cross one of 4 m or less on a culvert."
	_width.custom_minimum_size.x = Style.scaled(140)
	_width.value_changed.connect(func(metres: float) -> void: _choices.river_width = metres)
	_files.file_mode = EditorFileDialog.FILE_MODE_OPEN_FILE
	_files.add_filter("*.tres, *.res", "TerrainLineStyle")
	_files.file_selected.connect(_open_style)
	for child: Node in [_tools, _styles, _crossing, _spacing, _width, _files]:
		add_child(child)
	for list: OptionButton in [_styles, _crossing]:
		list.focus_mode = FOCUS_NONE
	_hint = Style.label(self, "", true)
	_hint.size_flags_horizontal = SIZE_EXPAND_FILL
	session.changed.connect(_refresh)
	_refresh()


func _refresh() -> void:
	var tool := _session.tool
	visible = tool != null and tool.lays and _session.is_painting()
	if not visible:
		return
	if _group != tool.group:
		_add_tools(_session.group_of(tool))
	for button: Button in _tools.get_children():
		button.set_pressed_no_signal(button.name == tool.lays)
	_styles.visible = tool.group == "line"
	_crossing.visible = tool.lays == "line"
	_spacing.visible = tool.lays == "parallel"
	_width.visible = tool.lays in ["river", "trace"]
	_hint.text = tool.hint
	if _choices.style not in _offered:
		_offer_styles()


func _add_tools(group: Tools.Group) -> void:
	_group = group.id
	for button: Node in _tools.get_children():
		_tools.remove_child(button)
		button.queue_free()
	for tool: Tools.Tool in group.tools:
		var button := Style.button(_tools, "", tool.hint, _session.use.bind(tool))
		button.name = tool.lays
		button.text = tool.title
		button.toggle_mode = true


## Lists the shipped styles, those that the terrain's lines have, and none.
func _offer_styles() -> void:
	var terrain := _session.terrain
	var styles: Array = LineChoices.SHIPPED.filter(ResourceLoader.exists).map(load) + [_choices.style]
	for index: int in terrain.rail_paths.size():
		var rail := NodeValues.rail_at(terrain, index)
		styles.append(NodeValues.style_of(terrain, rail) if rail else null)
	_offered = []
	for style: Variant in styles:
		if style is TerrainLineStyle and style not in _offered:
			_offered.append(style)
	_offered.append(null)
	_styles.clear()
	for style: TerrainLineStyle in _offered:
		_styles.add_item(TerrainAuthoring._get_style_title(style) if style else "As the Terrain")
	_styles.add_item("Open...")
	_styles.select(_offered.find(_choices.style))


func _on_spacing_set(metres: float) -> void:
	_choices.spacing = metres
	_spacing.suffix = "m" if metres else "(to suit)"


func _on_style_chosen(index: int) -> void:
	if index < _offered.size():
		_choices.style = _offered[index]
		return
	_styles.select(_offered.find(_choices.style))
	_files.popup_file_dialog()


func _open_style(path: String) -> void:
	var style := load(path) as TerrainLineStyle
	if style == null:
		Style.warn('"%s" is not a TerrainLineStyle. Duplicate one from addons/belvedere/styles to start one.' % path)
		return
	_choices.style = style
	_offer_styles()
