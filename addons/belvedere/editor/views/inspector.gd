@tool
extends EditorInspectorPlugin
## Adds a paintable map to control layers, and their overrides to rails and stations.

const MapView := preload("map_view.gd")
const Overrides := preload("../lines/overrides.gd")
const Session := preload("../session.gd")

var _session: Session


func _init(session: Session) -> void:
	_session = session


func _can_handle(object: Object) -> bool:
	return object is TerrainControlLayers or object is Node3D


func _parse_begin(object: Object) -> void:
	if object is TerrainControlLayers:
		add_custom_control(MapView.new(_session, object))
		return
	var terrain := _session.terrain_listing(object)
	for kind: String in ["station", "rail"] if terrain else []:
		if _session.index_in(kind + "_paths", object, terrain) >= 0:
			add_custom_control(Overrides.new(_session.edits, terrain, object, kind))
