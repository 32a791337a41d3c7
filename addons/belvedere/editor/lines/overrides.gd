@tool
extends VBoxContainer
## One rail's or station's own values for the terrain's `rail_*` or `station_*` properties, kept as its metadata.

const Edits := preload("../changes/edits.gd")
const Field := preload("../field.gd")
const Style := preload("../style.gd")

var _edits: Edits
var _terrain: TerrainGenerator
var _node: Node
var _fields: Dictionary[String, Field] = {}
var _ticks: Dictionary[String, CheckBox] = {}


func _init(edits: Edits, terrain: TerrainGenerator, node: Node, kind: String) -> void:
	_edits = edits
	_terrain = terrain
	_node = node
	name = "TerrainOverrides"
	add_theme_constant_override("separation", 0)
	Style.label(self, "%s of %s" % [kind.capitalize(), terrain.name]).theme_type_variation = "HeaderSmall"
	for info: Dictionary in terrain.get_property_list():
		if info.name.begins_with(kind + "_") and info.type != TYPE_ARRAY:
			_add_row(info.name, info.name.trim_prefix(kind + "_").trim_suffix("_degrees").capitalize())
	edits.history.version_changed.connect(_refresh)
	edits.history.history_changed.connect(_refresh)
	_refresh()


func _add_row(property: String, title: String) -> void:
	var row := HBoxContainer.new()
	var tick := CheckBox.new()
	tick.text = title
	tick.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	tick.size_flags_stretch_ratio = 1.5
	tick.tooltip_text = "Ticked, this node has its own %s.\nOtherwise it follows the terrain's." % property
	tick.toggled.connect(func(on: bool) -> void: _override(_terrain.get(property) if on else null, property, false))
	_ticks[property] = tick
	_fields[property] = Field.new(_terrain, property)
	_fields[property].edited.connect(_override.bind(property, true))
	for part: Control in [tick, _fields[property]]:
		part.size_flags_horizontal = SIZE_EXPAND_FILL
		row.add_child(part)
	row.name = property
	add_child(row)


func _override(value: Variant, property: String, is_edit: bool) -> void:
	var shown: Variant = _node.get_meta(property, _terrain.get(property))
	if not (is_edit and is_same(value, shown)):
		_edits.set_property(_node, "Override " + property, _node, "metadata/" + property, value, is_edit)


func _refresh() -> void:
	if not (is_instance_valid(_node) and is_instance_valid(_terrain)):
		return
	for property: String in _fields:
		_ticks[property].set_pressed_no_signal(_node.has_meta(property))
		_fields[property].modulate.a = 1.0 if _node.has_meta(property) else 0.55
		_fields[property].show_value(_node.get_meta(property, _terrain.get(property)))
