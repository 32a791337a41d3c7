@tool
extends Button
## Bakes the impostor of the item in the inspector.

const PropEdits := preload("../changes/prop_edits.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")

var _session: Session
var _item: TerrainScatterItem


func _init(session: Session, item: TerrainScatterItem) -> void:
	_session = session
	_item = item
	name = "BakeImpostor"
	text = "Bake Impostor"
	icon = Style.icon("Bake")
	tooltip_text = "Draws the item from all round. Those pictures stand in for it from afar, at two triangles each."
	size_flags_horizontal = SIZE_SHRINK_CENTER
	pressed.connect(_bake)


func _bake() -> void:
	PropEdits.bake_impostor(_session.edits, _session.terrain if _session.has_terrain() else null, _item)
