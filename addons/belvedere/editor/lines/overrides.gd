@tool
extends VBoxContainer
## One rail's or station's own values for the terrain's `rail_*` or `station_*` properties, kept as its metadata.

const CornerList := preload("corner_list.gd")
const Edits := preload("../changes/edits.gd")
const Field := preload("../field.gd")
const LineChoices := preload("../laying/line_choices.gd")
const NodeValues := preload("node_values.gd")
const StopList := preload("stop_list.gd")
const Style := preload("../style.gd")

var _edits: Edits
var _terrain: TerrainGenerator
var _node: Node
var _fields: Dictionary[String, Field] = {}
var _ticks: Dictionary[String, CheckBox] = {}
var _stops: StopList
var _corners: CornerList
var _commit: CheckBox


func _init(edits: Edits, terrain: TerrainGenerator, node: Node, kind: String) -> void:
	_edits = edits
	_terrain = terrain
	_node = node
	name = "TerrainOverrides"
	add_theme_constant_override("separation", 0)
	Style.label(self, "%s of %s" % [kind.capitalize(), terrain.name]).theme_type_variation = "HeaderSmall"
	if kind == "rail":
		_add_rail_controls()
	for info: Dictionary in terrain.get_property_list():
		if info.name.begins_with(kind + "_") and info.type != TYPE_ARRAY:
			_add_row(info.name)
	edits.history.version_changed.connect(_refresh)
	edits.history.history_changed.connect(_refresh)
	_refresh()


static func make_tick(property: String) -> CheckBox:
	var tick := CheckBox.new()
	tick.text = property.substr(property.find("_") + 1).trim_suffix("_degrees").capitalize()
	tick.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	tick.size_flags_horizontal = SIZE_EXPAND_FILL
	tick.size_flags_stretch_ratio = 1.7
	return tick


static func even_width() -> Curve:
	var curve := Curve.new()
	curve.max_value = 3.0
	curve.add_point(Vector2(0, 1))
	curve.add_point(Vector2(1, 1))
	return curve


func _add_rail_controls() -> void:
	_stops = StopList.new(_edits, _terrain, _node)
	add_child(_stops)
	_commit = CheckBox.new()
	_commit.name = "Committed"
	_commit.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_commit.tooltip_text = "Ticked, the solved line is frozen, and no edit moves it."
	_commit.toggled.connect(func(on: bool) -> void: _edits.set_committed(_terrain, _node, on))
	_commit.toggled.connect(_refresh.unbind(1))
	add_child(_commit)


func _add_row(property: String) -> void:
	var row := HBoxContainer.new()
	row.name = property
	add_child(row)
	var tick := make_tick(property)
	tick.tooltip_text = (
		"%s\nTicked, this node has its own %s.\nOtherwise it follows its style's, or the terrain's."
		% [tick.text, property]
	)
	tick.toggled.connect(func(on: bool) -> void: _override(_first_value(property) if on else null, property, false))
	_ticks[property] = tick
	row.add_child(tick)
	if property == "station_outline":
		_corners = CornerList.new()
		_corners.name = "Corners"
		_corners.edited.connect(_override.bind(property, true))
		add_child(_corners)
		return
	_fields[property] = Field.new(_terrain, property)
	_fields[property].path_base = _node
	_fields[property].edited.connect(_override.bind(property, true))
	_fields[property].size_flags_horizontal = SIZE_EXPAND_FILL
	row.add_child(_fields[property])


## What an override starts as: the value that it had, or where that is empty, one that changes little.
func _first_value(property: String) -> Variant:
	if property == "rail_width_curve":
		return _terrain.rail_width_curve.duplicate() if _terrain.rail_width_curve else even_width()
	if property == "station_outline" and _terrain.station_outline.is_empty():
		var platform := _terrain.get_station_platform(_terrain.get_station_index(_node))
		var half: Vector2 = platform.size / 2 + Vector2.ONE * platform.radius if platform else Vector2(10, 10)
		return PackedVector2Array([-half, Vector2(half.x, -half.y), half, Vector2(-half.x, half.y)])
	if property == "rail_style" and _terrain.rail_style == null:
		return load(LineChoices.SHIPPED[0])
	return NodeValues.inherited(_terrain, _node, property)


func _value(property: String) -> Variant:
	return NodeValues.of(_terrain, _node, property)


func _override(value: Variant, property: String, is_edit: bool) -> void:
	if not (is_edit and is_same(value, _value(property))):
		_edits.set_property(_node, "Override " + property, _node, "metadata/" + property, value, is_edit)


func _refresh() -> void:
	if not (is_instance_valid(_node) and is_instance_valid(_terrain)):
		return
	for property: String in _ticks:
		_ticks[property].set_pressed_no_signal(_node.has_meta(property))
	for property: String in _fields:
		_fields[property].modulate.a = 1.0 if _node.has_meta(property) else 0.55
		_fields[property].show_value(_value(property))
	if _corners:
		_corners.show_corners(type_convert(_value("station_outline"), TYPE_PACKED_VECTOR2_ARRAY))
	if _stops:
		_stops.refresh()
		_commit.set_pressed_no_signal(_edits.first_stub(_terrain, _node).has_meta("rail_committed"))
		_commit.text = "Committed: edits do not move it" if _commit.button_pressed else "Committed"
