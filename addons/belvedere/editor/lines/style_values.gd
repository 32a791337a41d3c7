@tool
extends VBoxContainer
## A style's own values for the terrain's `rail_*` properties.
## One that is not ticked shows the terrain's, and starts as that.

const Session := preload("../session.gd")
const SettingRows := preload("setting_rows.gd")
const Style := preload("../style.gd")
const HINT := "Ticked, this style has its own %s.\nOtherwise its lines follow the terrain's."

var _session: Session
var _style: TerrainLineStyle
var _inherited: Dictionary[String, Variant] = {}
var _rows: SettingRows


func _init(session: Session, style: TerrainLineStyle) -> void:
	_session = session
	_style = style
	name = "StyleValues"
	add_theme_constant_override("separation", 0)
	Style.label(self, "Rail").theme_type_variation = "HeaderSmall"
	var described := TerrainGenerator.new()
	var terrain := session.terrain if session.has_terrain() else described
	for info: Dictionary in style.get_property_list():
		if info.name.begins_with("rail_"):
			_inherited[info.name] = terrain.get(info.name)
	_rows = SettingRows.new(terrain, _inherited.keys(), HINT)
	_rows.ticked.connect(_on_ticked)
	_rows.edited.connect(_store.bind(true))
	add_child(_rows)
	described.free()
	session.changed.connect(_refresh)
	_refresh()


func _on_ticked(is_ticked: bool, property: String) -> void:
	var first: Variant = SettingRows.even_width() if property == "rail_width_curve" else _inherited[property]
	_store(first if is_ticked else null, property, false)


func _store(value: Variant, property: String, merge: bool) -> void:
	var history := _session.edits.history
	history.create_action("Set " + property, UndoRedo.MERGE_ENDS if merge else UndoRedo.MERGE_DISABLE, _style)
	_session.edits.record(_style, property, value)
	history.commit_action()


func _is_set(property: String) -> bool:
	return _style.get(property) != null


func _value(property: String) -> Variant:
	return _style.get(property) if _is_set(property) else _inherited[property]


func _refresh() -> void:
	_rows.show_values(_is_set, _value)
