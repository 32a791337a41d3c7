@tool
extends EditorProperty
## Edits a list of biomes' ids by their names.

const IdChoices := preload("id_choices.gd")
const Session := preload("../session.gd")

var _session: Session
var _choices := IdChoices.new()
var _summary := Label.new()


func _init(session: Session) -> void:
	_session = session
	add_child(_summary)
	add_child(_choices)
	set_bottom_editor(_choices)
	_choices.chosen.connect(func(ids: PackedInt32Array) -> void: emit_changed(get_edited_property(), ids))


func _update_property() -> void:
	var ids: PackedInt32Array = get_edited_object().get(get_edited_property())
	var names := {}
	for id: int in TerrainAuthoring._get_biome_ids(_session.terrain.control_layers):
		names[id] = _session.palette().biome_name(id)
	_summary.text = "Only these" if ids else "Any"
	_choices.show_ids(names, ids, read_only)
