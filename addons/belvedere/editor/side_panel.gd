@tool
extends VBoxContainer
## Beside the 3D view: what the brush in hand paints with, and whatever is wrong with the terrain.

const BiomeList := preload("biome_list.gd")
const DiagnosticList := preload("diagnostic_list.gd")
const MaskList := preload("mask_list.gd")
const Session := preload("session.gd")
const Style := preload("style.gd")

var _session: Session
var _lists: Array[Control]
var _diagnostics: DiagnosticList
var _sharing: Button


func _init(session: Session) -> void:
	_session = session
	name = "TerrainPanel"
	custom_minimum_size.x = Style.scaled(190)
	_sharing = Style.button(self, "Unlinked", "Another terrain has the same control layers, so painting changes both.", _make_unique)
	_sharing.text = "Shared: Make Unique"
	_lists = [BiomeList.new(session), MaskList.new(session)]
	_diagnostics = DiagnosticList.new(session)
	for list: Control in _lists + [_diagnostics]:
		add_child(list)
	session.changed.connect(_refresh)
	session.rebuilt.connect(_refresh)


func _refresh() -> void:
	var painting := _session.is_painting()
	var selected := EditorInterface.get_selection().get_selected_nodes()
	# The panel stays as long as the selection does, so that the view never changes size during a drag.
	visible = painting or _session.has_terrain() and selected.any(_session.terrain_listing)
	if not visible:
		return
	var layers := _session.terrain.control_layers
	var sharers := _session.terrains().filter(func(own: Node) -> bool: return own.control_layers == layers)
	_sharing.visible = painting and layers != null and sharers.size() > 1
	for list: Control in _lists:
		list.visible = painting
		if painting:
			list.refresh()
	_diagnostics.refresh()


func _make_unique() -> void:
	var terrain := _session.terrain
	var copy: TerrainControlLayers = terrain.control_layers.duplicate()
	copy.biomes = copy.biomes.map(func(biome: TerrainBiome) -> Resource: return biome.duplicate(true) if biome else null)
	_session.edits.set_property(terrain, "Make Layers Unique", terrain, "control_layers", copy)
