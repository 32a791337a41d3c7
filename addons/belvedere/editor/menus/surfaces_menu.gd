@tool
extends PopupMenu
## Gives a terrain the starter textures, with rules that suit one of the shipped landscapes.

const LandscapeMenu := preload("landscape_menu.gd")
const Session := preload("../session.gd")
const TextureEdits := preload("../changes/texture_edits.gd")
const FOLDER := "res://addons/belvedere/surfaces/presets"

var _session: Session


func _init(session: Session) -> void:
	_session = session
	name = "Surfaces"
	for preset: String in LandscapeMenu.HEIGHTS:
		add_item(preset.capitalize())
		set_item_tooltip(
			-1, "Replaces the slots of any set, with your edits to them. Your own slots, and painted ones, stay on top."
		)
	index_pressed.connect(_apply)


func _apply(index: int) -> void:
	var preset: TerrainControlLayers = load(FOLDER.path_join(LandscapeMenu.HEIGHTS.keys()[index] + ".tres"))
	TextureEdits.apply_preset(_session.edits, _session.terrain, preset)
