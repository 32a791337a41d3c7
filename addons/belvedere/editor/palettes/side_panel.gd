@tool
extends VBoxContainer
## Beside the 3D view: what the brush in hand paints with, and whatever is wrong with the terrain.

const BiomeList := preload("biome_list.gd")
const ChannelList := preload("channel_list.gd")
const DiagnosticList := preload("diagnostic_list.gd")
const LayerList := preload("layer_list.gd")
const MaskList := preload("mask_list.gd")
const PropList := preload("prop_list.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const TextureList := preload("texture_list.gd")
## The lists that go with each group of tools, and with none. The rest are for sculpting.
const LISTS := {
	"": ["Biomes", "Masks", "Props"],
	"biome": ["Biomes"],
	"slope_limit": [],
	"mask": ["Masks", "Layers"],
	"texture": ["Textures"],
	"tint": [],
	"channel": ["Channels"],
	"props": ["Props"],
	"landform": [],
	"water": [],
	"line": [],
	"station": [],
}

var _session: Session
var _lists: Array[Control]
var _diagnostics: DiagnosticList
var _sharing: Button


func _init(session: Session) -> void:
	_session = session
	name = "TerrainPanel"
	custom_minimum_size.x = Style.scaled(210)
	_sharing = Style.button(
		self, "Unlinked", "Another terrain has the same layers, so painting or sculpting changes both.", _make_unique
	)
	_sharing.text = "Shared: Make Unique"
	_lists = [BiomeList.new(session), MaskList.new(session), TextureList.new(session)]
	var props := PropList.new(session)
	props.problems_changed.connect(_refresh)
	_lists.append_array([LayerList.new(session), ChannelList.new(session), props])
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
	_sharing.visible = painting and _session.terrains().any(_shares_work)
	var shown: Array = LISTS.get(_session.tool.group if _session.tool else "", ["Layers"])
	if _session.tool and _session.tool.paints_caves:
		shown = ["Textures", "Layers"]
	if selected.any(func(node: Node) -> bool: return node is TerrainScatter):
		shown = shown + ["Props"]
	for list: Control in _lists:
		list.visible = painting and str(list.name) in shown
		if list.visible:
			list.refresh()
	_diagnostics.refresh()


func _shares_work(other: TerrainGenerator) -> bool:
	var terrain := _session.terrain
	var work := ([terrain.control_layers] + terrain.edit_layers).filter(is_instance_valid)
	return (
		other != terrain
		and work.any(func(part: Resource) -> bool: return part in [other.control_layers] + other.edit_layers)
	)


func _make_unique() -> void:
	_session.edits.make_unique(_session.terrain)
