@tool
extends VBoxContainer
## A style's own values for the terrain's `rail_*` properties.
## One that is not ticked shows the terrain's, and starts as that.

const Field := preload("../field.gd")
const Overrides := preload("overrides.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")

var _session: Session
var _style: TerrainLineStyle
var _inherited: Dictionary[String, Variant] = {}
var _fields: Dictionary[String, Field] = {}
var _ticks: Dictionary[String, CheckBox] = {}


func _init(session: Session, style: TerrainLineStyle) -> void:
	_session = session
	_style = style
	name = "StyleValues"
	add_theme_constant_override("separation", 0)
	Style.label(self, "Rail").theme_type_variation = "HeaderSmall"
	var described := TerrainGenerator.new()
	for info: Dictionary in style.get_property_list():
		if info.name.begins_with("rail_"):
			_add_row(session.terrain if session.has_terrain() else described, info.name)
	described.free()
	session.changed.connect(_refresh)
	_refresh()


func _add_row(terrain: TerrainGenerator, property: String) -> void:
	var inherited: Variant = terrain.get(property)
	_inherited[property] = inherited
	var row := HBoxContainer.new()
	row.name = property
	add_child(row)
	var tick := Overrides.make_tick(property)
	tick.tooltip_text = "Ticked, this style has its own %s.\nOtherwise its lines follow the terrain's." % property
	tick.toggled.connect(_on_ticked.bind(property))
	row.add_child(tick)
	_ticks[property] = tick
	_fields[property] = Field.new(terrain, property)
	_fields[property].size_flags_horizontal = SIZE_EXPAND_FILL
	_fields[property].edited.connect(_store.bind(property, true))
	row.add_child(_fields[property])


func _on_ticked(is_ticked: bool, property: String) -> void:
	var first: Variant = Overrides.even_width() if property == "rail_width_curve" else _inherited[property]
	_store(first if is_ticked else null, property, false)


func _store(value: Variant, property: String, merge: bool) -> void:
	var history := _session.edits.history
	history.create_action("Set " + property, UndoRedo.MERGE_ENDS if merge else UndoRedo.MERGE_DISABLE, _style)
	_session.edits.record(_style, property, value)
	history.commit_action()


func _refresh() -> void:
	for property: String in _fields:
		var own: Variant = _style.get(property)
		_ticks[property].set_pressed_no_signal(own != null)
		_fields[property].modulate.a = 1.0 if own != null else 0.55
		_fields[property].show_value(own if own != null else _inherited[property])
