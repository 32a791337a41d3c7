@tool
extends VBoxContainer
## The terrain's `rail_*` or `station_*` properties, each with a tick that gives one node or style its own value.

signal ticked(is_ticked: bool, property: String)
signal edited(value: Variant, property: String)

const CornerList := preload("corner_list.gd")
const Field := preload("../field.gd")
const Style := preload("../style.gd")
const Wording := preload("../wording.gd")
## The properties of each group that folds. Any other comes before the groups.
const GROUPS: Dictionary[String, Array] = {
	"Curves and Grades":
	[
		"rail_max_grade",
		"rail_min_radius",
		"rail_vertical_radius",
		"rail_height_mode",
		"rail_design_speed",
		"rail_max_bank_degrees",
		"rail_use_tilt",
	],
	"Earthworks":
	["rail_bed_width", "rail_width_curve", "rail_influence_radius", "rail_side_slope_degrees", "rail_flatten_strength"],
	"Bridges and Crossings": ["rail_bridge_height", "rail_crossing", "rail_clearance"],
	"Tunnels": ["rail_tunnel_depth", "rail_tunnel_profile", "rail_tunnel_width", "rail_tunnel_height"],
	"Stubs and Output": ["rail_line", "rail_fill_gaps", "rail_output_path"],
}
## A tick's name takes so many times the width of its value, and less where that value is a name too.
const NAME_SHARE := 1.7
const RESOURCE_NAME_SHARE := 0.5
const FAINT := 0.55

## Whether each group is open. It holds for every inspector, until the editor closes.
static var _is_open: Dictionary[String, bool] = {"Curves and Grades": true}

var _ticks: Dictionary[String, CheckBox] = {}
var _fields: Dictionary[String, Field] = {}
var _headers: Dictionary[String, Button] = {}
var _corners: CornerList


## `hint` is each tick's tooltip, with a place for the property's name. A path is chosen from `holder`.
func _init(terrain: TerrainGenerator, properties: Array, hint: String, holder: Node = null) -> void:
	add_theme_constant_override("separation", 0)
	var is_grouped := func(property: String) -> bool:
		return GROUPS.values().any(func(members: Array) -> bool: return property in members)
	for property: String in properties:
		if not is_grouped.call(property):
			_add_row(self, terrain, property, hint)
	for title: String in GROUPS:
		var members := GROUPS[title].filter(properties.has)
		var body := _add_group(title) if members else null
		for property: String in members:
			_add_row(body, terrain, property, hint)
	for field: Field in _fields.values():
		field.path_base = holder


static func even_width() -> Curve:
	var curve := Curve.new()
	curve.max_value = 3.0
	curve.add_point(Vector2(0, 1))
	curve.add_point(Vector2(1, 1))
	return curve


## Each callable takes a property's name.
func show_values(is_ticked: Callable, value_of: Callable) -> void:
	for property: String in _ticks:
		_ticks[property].set_pressed_no_signal(is_ticked.call(property))
	for property: String in _fields:
		_fields[property].modulate.a = 1.0 if is_ticked.call(property) else FAINT
		_fields[property].show_value(value_of.call(property))
	for title: String in _headers:
		var count := GROUPS[title].filter(is_ticked).size()
		_headers[title].text = "%s (%d)" % [title, count] if count else title
	if _corners:
		_corners.show_corners(type_convert(value_of.call("station_outline"), TYPE_PACKED_VECTOR2_ARRAY))


## Returns the control that holds its rows.
func _add_group(title: String) -> Control:
	var body := VBoxContainer.new()
	body.add_theme_constant_override("separation", 0)
	var header := Style.button(self, "", "", _toggle.bind(title, body))
	header.name = title
	header.alignment = HORIZONTAL_ALIGNMENT_LEFT
	header.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	header.add_theme_font_override("font", EditorInterface.get_editor_theme().get_font("bold", "EditorFonts"))
	_headers[title] = header
	add_child(body)
	_fold(title, body)
	return body


func _toggle(title: String, body: Control) -> void:
	_is_open[title] = not body.visible
	_fold(title, body)


func _fold(title: String, body: Control) -> void:
	body.visible = _is_open.get(title, false)
	_headers[title].icon = Style.icon("GuiTreeArrowDown" if body.visible else "GuiTreeArrowRight")


func _add_row(parent: Control, terrain: TerrainGenerator, property: String, hint: String) -> void:
	var row := HBoxContainer.new()
	row.name = property
	parent.add_child(row)
	var tick := CheckBox.new()
	tick.text = Wording.label_of(property)
	tick.tooltip_text = tick.text + "\n" + hint % property
	tick.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	tick.size_flags_horizontal = SIZE_EXPAND_FILL
	tick.size_flags_stretch_ratio = RESOURCE_NAME_SHARE if property == "rail_style" else NAME_SHARE
	tick.toggled.connect(func(is_ticked: bool) -> void: ticked.emit(is_ticked, property))
	_ticks[property] = tick
	row.add_child(tick)
	var pass_on := func(value: Variant) -> void: edited.emit(value, property)
	if property == "station_outline":
		_corners = CornerList.new()
		_corners.name = "Corners"
		_corners.edited.connect(pass_on)
		parent.add_child(_corners)
		return
	_fields[property] = Field.new(terrain, property)
	_fields[property].size_flags_horizontal = SIZE_EXPAND_FILL
	_fields[property].edited.connect(pass_on)
	row.add_child(_fields[property])
