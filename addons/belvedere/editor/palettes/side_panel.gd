@tool
extends VBoxContainer
## At the side of the 3D view: what the brush in hand paints with, and the problems while their list is open.

const BiomeList := preload("biome_list.gd")
const ChannelList := preload("channel_list.gd")
const LayerList := preload("layer_list.gd")
const MaskList := preload("mask_list.gd")
const ProblemList := preload("../problems/problem_list.gd")
const Problems := preload("../problems/problems.gd")
const PropList := preload("prop_list.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const TextureList := preload("texture_list.gd")
const WIDTH := 236.0
## The lists that go with each group of tools, and with none. The rest are for sculpting.
const LISTS := {
	"": ["Props"],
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
var _problems: Problems
var _problem_list: ProblemList
var _sharing: Button
var _fold: Button


func _init(session: Session, problems: Problems) -> void:
	_session = session
	_problems = problems
	name = "TerrainPanel"
	_sharing = Style.button(
		self, "Unlinked", "Another terrain has the same layers, so painting or sculpting changes both.", _make_unique
	)
	_sharing.text = "Shared: Make Unique"
	_lists = [BiomeList.new(session), MaskList.new(session), TextureList.new(session)]
	_lists.append_array([LayerList.new(session), ChannelList.new(session), PropList.new(session)])
	_problem_list = ProblemList.new(session, problems)
	for list: Control in _lists + [_problem_list]:
		add_child(list)
	_fold = Style.button(self, "GuiTreeArrowRight", "Hide or show the lists", _refresh)
	_fold.name = "Fold"
	_fold.toggle_mode = true
	_fold.icon_alignment = HORIZONTAL_ALIGNMENT_CENTER
	for source: Signal in [session.changed, session.rebuilt, problems.changed]:
		source.connect(_refresh)
	_refresh()


## Returns the pixels that would show every row of every list.
func wanted_size() -> Vector2:
	if _fold.button_pressed and not (_problems.is_open or _sharing.visible):
		return Vector2.ZERO
	var height := get_combined_minimum_size().y
	for list: Control in _lists:
		height += list.hidden_height() if list.visible else 0.0
	return Vector2(Style.scaled(WIDTH), height)


func _refresh() -> void:
	var painting := _session.is_painting()
	var selected := EditorInterface.get_selection().get_selected_nodes()
	_sharing.visible = painting and _session.terrains().any(_shares_work)
	var shown: Array = LISTS.get(_session.tool.group if _session.tool else "", ["Layers"])
	if _session.tool and _session.tool.paints_caves:
		shown = ["Textures", "Layers"]
	if selected.any(func(node: Node) -> bool: return node is TerrainScatter):
		shown = shown + ["Props"]
	_fold.visible = painting and not shown.is_empty()
	_fold.icon = Style.icon("GuiTreeArrowLeft" if _fold.button_pressed else "GuiTreeArrowRight")
	for list: Control in _lists:
		list.visible = painting and str(list.name) in shown and not _fold.button_pressed
		if list.visible:
			list.refresh()
	visible = _sharing.visible or _fold.visible or _problems.is_open


func _shares_work(other: TerrainGenerator) -> bool:
	var terrain := _session.terrain
	var work := ([terrain.control_layers] + terrain.edit_layers).filter(is_instance_valid)
	return (
		other != terrain
		and work.any(func(part: Resource) -> bool: return part in [other.control_layers] + other.edit_layers)
	)


func _make_unique() -> void:
	_session.edits.make_unique(_session.terrain)
