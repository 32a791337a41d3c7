@tool
extends EditorInspectorPlugin
## Adds a paintable map to control layers, and their overrides to rails, stations and styles.

const MapView := preload("map_view.gd")
const Overrides := preload("../lines/overrides.gd")
const Session := preload("../session.gd")
const StyleValues := preload("../lines/style_values.gd")

var _session: Session


func _init(session: Session) -> void:
	_session = session


func _can_handle(object: Object) -> bool:
	return object is TerrainControlLayers or object is TerrainLineStyle or object is Node3D


func _parse_begin(object: Object) -> void:
	if object is TerrainControlLayers:
		add_custom_control(MapView.new(_session, object))
		return
	var terrain := _session.terrain_listing(object) if object is Node else null
	for kind: String in ["station", "rail"] if terrain else []:
		if _session.index_in(kind + "_paths", object, terrain) >= 0:
			add_custom_control(Overrides.new(_session.edits, terrain, object, kind))


func _parse_end(object: Object) -> void:
	if object is TerrainLineStyle:
		add_custom_control(StyleValues.new(_session, object))


## The inspector's own tick would start each of a style's values at zero.
func _parse_property(
	object: Object, _type: Variant.Type, name: String, _hint: PropertyHint, _text: String, _usage: int, _wide: bool
) -> bool:
	return object is TerrainLineStyle and name.begins_with("rail_")
