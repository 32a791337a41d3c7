@tool
extends VBoxContainer
## One rail's or station's own values for the terrain's `rail_*` or `station_*` properties, kept as its metadata.

const Edits := preload("../changes/edits.gd")
const LineChoices := preload("../laying/line_choices.gd")
const NodeValues := preload("node_values.gd")
const SettingRows := preload("setting_rows.gd")
const StopList := preload("stop_list.gd")
const Style := preload("../style.gd")
const HINT := "Ticked, this node has its own %s.\nOtherwise it follows its style's, or the terrain's."

var _edits: Edits
var _terrain: TerrainGenerator
var _node: Node
var _rows: SettingRows
var _stops: StopList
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
	var properties: Array[String] = []
	for info: Dictionary in terrain.get_property_list():
		if info.name.begins_with(kind + "_") and info.type != TYPE_ARRAY:
			properties.append(info.name)
	_rows = SettingRows.new(terrain, properties, HINT, node)
	_rows.ticked.connect(_on_ticked)
	_rows.edited.connect(_override.bind(true))
	add_child(_rows)
	edits.history.version_changed.connect(_refresh)
	edits.history.history_changed.connect(_refresh)
	_refresh()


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


func _on_ticked(is_ticked: bool, property: String) -> void:
	_override(_first_value(property) if is_ticked else null, property, false)


## What an override starts as: the value that it had, or where that is empty, one that changes little.
func _first_value(property: String) -> Variant:
	if property == "rail_width_curve":
		return _terrain.rail_width_curve.duplicate() if _terrain.rail_width_curve else SettingRows.even_width()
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
	_rows.show_values(_node.has_meta, _value)
	if _stops:
		_stops.refresh()
		_commit.set_pressed_no_signal(_edits.first_stub(_terrain, _node).has_meta("rail_committed"))
		_commit.text = "Committed: edits do not move it" if _commit.button_pressed else "Committed"
