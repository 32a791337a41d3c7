@tool
extends Node
## What the tools are working on: the terrain, the painter and the brush in hand.

## Anything that the controls show has changed.
signal changed
## The terrain has been built again.
signal rebuilt
## The Line tool has laid or changed a rail.
signal rail_edited(rail: Path3D)
## The floating tools cover more or less of the view.
signal view_covered
## Asks for the erosion dialog, to make a layer again.
signal erosion_requested(layer: TerrainEditLayer)

const Edits := preload("changes/edits.gd")
const Errand := preload("changes/errand.gd")
const Palette := preload("palette.gd")
const Storage := preload("changes/storage.gd")
const Strokes := preload("brushes/strokes.gd")
const Tools := preload("tools.gd")
const ViewCamera := preload("view_camera.gd")
const SETTINGS := "belvedere"
const CAVE_BRUSH_SIZE := 4.0

## The terrain that the selection belongs to, or else the scene's first.
var terrain: TerrainGenerator
## A selected painter node, or else the editor's own.
var painter: TerrainControlPainter
var groups := Tools.groups()
## Null when the brush is put down.
var tool: Tools.Tool
var picking := false
## The edit layer that was last chosen. It may since have left the terrain.
var layer: TerrainEditLayer:
	set(chosen):
		layer = chosen
		_layer_place = -1
var masks_into_layer := false
## The overlay that was chosen in the top bar, or -1 for the terrain's own. It is no part of the scene.
var chosen_overlay := -1
## Whether the map is shown in place of the 3D view.
var shows_map := false
## The pixels that the floating tools take from the left and from the bottom of the view.
var covered := Vector2.ZERO
var edits: Edits
var strokes: Strokes
var errand := Errand.new()

var _own_painter := TerrainControlPainter.new()
## Where the chosen layer was last seen in the terrain's list.
var _layer_place := -1
var _selected := false
var _awaits_first_build := false
var _last_in_group: Dictionary[Tools.Group, Tools.Tool] = {}


func _init(history: EditorUndoRedoManager, storage: Storage) -> void:
	edits = Edits.new(history, storage)
	strokes = Strokes.new(edits)
	painter = _own_painter
	add_child(_own_painter)
	history.version_changed.connect(_refresh, CONNECT_DEFERRED)
	history.history_changed.connect(_refresh, CONNECT_DEFERRED)
	EditorInterface.get_selection().selection_changed.connect(follow_selection)
	var saved: Dictionary = EditorInterface.get_editor_settings().get_project_metadata(SETTINGS, "brush", {})
	for property: String in saved:
		_own_painter.set(property, saved[property])


func _process(delta: float) -> void:
	strokes.pass_time(delta)


func _exit_tree() -> void:
	strokes.end_stroke()
	_attach(null)


## Whether the terrain itself, or a painter or a scatter of it, is selected.
func is_painting() -> bool:
	return _selected and has_terrain() and is_instance_valid(painter)


## Whether the tool in hand has a brush, as all have but the Landform, Water, Line and Station tools.
func has_brush() -> bool:
	return tool != null and tool.lays.is_empty()


func has_terrain() -> bool:
	return is_instance_valid(terrain) and terrain.is_inside_tree()


func terrains() -> Array[Node]:
	var root := EditorInterface.get_edited_scene_root()
	if root == null:
		return []
	var found := root.find_children("*", "TerrainGenerator", true, false)
	if root is TerrainGenerator:
		found.push_front(root)
	return found


## The place of a node in one of the terrain's lists of paths, or -1.
func index_in(property: StringName, node: Node, of: TerrainGenerator = terrain) -> int:
	return of.get(property).map(of.get_node_or_null).find(node)


## The terrain that lists a node as a rail or a station.
func terrain_listing(node: Node) -> TerrainGenerator:
	for candidate: TerrainGenerator in terrains():
		if maxi(index_in("rail_paths", node, candidate), index_in("station_paths", node, candidate)) >= 0:
			return candidate
	return null


func follow_selection() -> void:
	strokes.end_stroke()
	var nodes := EditorInterface.get_selection().get_selected_nodes()
	var node: Node = nodes[0] if nodes.size() == 1 else null
	var found := node as TerrainGenerator
	painter = _own_painter
	if node is TerrainControlPainter:
		painter = node
		found = painter.get_target()
		_follow_mode()
	# The Landform and Water tools stay in hand while the inspector shows one of their nodes, and all do for a scatter.
	var group := (
		"landform" if node is TerrainLandform else "water" if node is TerrainRiver or node is TerrainLake else ""
	)
	if tool and tool.group == group or node is TerrainScatter:
		found = node.get_target() as TerrainGenerator
	_selected = found != null
	if found == null and not nodes.is_empty():
		found = terrain_listing(nodes[0])
	if found == null and not terrains().is_empty():
		found = terrain if has_terrain() else terrains()[0]
	_attach(found)
	_refresh()


## Takes up a brush, or puts it down when given null.
func use(chosen: Tools.Tool) -> void:
	tool = chosen
	picking = false
	if tool:
		# Lines, water and landforms are laid in the 3D view.
		shows_map = shows_map and has_brush()
		_last_in_group[group_of(tool)] = tool
		if tool.mode != Tools.NO_MODE:
			_swap_size()
			set_option("mode", tool.mode)
	_refresh()


func use_group(group: Tools.Group) -> void:
	use(_last_in_group.get(group, group.tools[0]))


func group_named(id: String) -> Tools.Group:
	return groups.filter(func(group: Tools.Group) -> bool: return group.id == id)[0]


func group_of(member: Tools.Tool) -> Tools.Group:
	return group_named(member.group)


## Null for a mode that is no brush's.
func tool_of_mode(mode: int) -> Tools.Tool:
	for group: Tools.Group in groups:
		for member: Tools.Tool in group.tools:
			if member.mode == mode:
				return member
	return null


## The chosen layer, or else the one that a stroke would go to.
func current_layer() -> TerrainEditLayer:
	var chosen := layer if painter == _own_painter else painter.edit_layer
	if chosen and chosen in terrain.edit_layers:
		_layer_place = terrain.edit_layers.find(chosen)
		return chosen
	# An inherited layer is replaced by a copy when it is first edited, and comes back when that is undone.
	if chosen and _layer_place in range(terrain.edit_layers.size()):
		var in_its_place: TerrainEditLayer = terrain.edit_layers[_layer_place]
		if in_its_place and in_its_place.resource_name == chosen.resource_name:
			return in_its_place
	var layers := terrain.edit_layers.filter(is_instance_valid)
	var open := layers.filter(func(listed: TerrainEditLayer) -> bool: return listed.get_refusal().is_empty())
	return open[-1] if open else null


func choose_layer(chosen: TerrainEditLayer) -> void:
	layer = chosen
	if painter != _own_painter:
		set_option("edit_layer", chosen)
	changed.emit()


## Points the editor's painter at the layer that the next stroke is for.
func aim_at_layer() -> void:
	_own_painter.edit_layer = current_layer() if tool.sculpts or tool.carves or masks_into_layer else null


## Whether new stations, rails and rail points are put on the ground.
func sets_down() -> bool:
	return EditorInterface.get_editor_settings().get_project_metadata(SETTINGS, "set_down", true)


func set_picking(on: bool) -> void:
	if not has_brush():
		use_group(groups[0])
	picking = on
	changed.emit()


func set_option(property: StringName, value: Variant) -> void:
	if painter.get(property) == value:
		return
	painter.set(property, value)
	if painter != _own_painter:
		EditorInterface.mark_scene_as_unsaved()
	elif not value is Object:
		var settings := EditorInterface.get_editor_settings()
		var saved: Dictionary = settings.get_project_metadata(SETTINGS, "brush", {})
		settings.set_project_metadata(SETTINGS, "brush", saved.merged({property: value}, true))
	_refresh()


func show_map(is_shown: bool) -> void:
	shows_map = is_shown and has_terrain()
	if shows_map and not is_painting():
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(terrain)
	use(tool if has_brush() or not is_shown else null)


func cover_view(pixels: Vector2) -> void:
	if pixels != covered:
		covered = pixels
		view_covered.emit()


func choose_overlay(mode: int) -> void:
	chosen_overlay = -1 if mode == terrain.biome_preview_mode else mode
	_refresh()


func plain_overlay() -> int:
	return chosen_overlay if chosen_overlay >= 0 else terrain.biome_preview_mode


## The overlay that the viewport shows and its mask: the chosen one, or one that the brush needs.
func overlay() -> Vector2i:
	var mode := plain_overlay()
	if not is_painting() or tool == null:
		return Vector2i(mode, terrain.preview_mask_index)
	if mode == TerrainGenerator.PREVIEW_NONE:
		# Textures, or a user's material, may not show biomes at all.
		var is_dressed: bool = terrain.material or terrain.control_layers and terrain.control_layers.textures
		var hidden := tool.mode == TerrainControlPainter.MODE_BIOME and is_dressed
		mode = TerrainGenerator.PREVIEW_BIOME if hidden else tool.overlay
	if mode == TerrainGenerator.PREVIEW_CHANNEL and tool.overlay == mode:
		return Vector2i(mode, painter.channel_index)
	var paints_mask := tool.overlay == TerrainGenerator.PREVIEW_MASK_INDEX
	return Vector2i(mode, painter.mask_index if paints_mask else terrain.preview_mask_index)


func palette() -> Palette:
	return Palette.new(terrain)


## The editor's painter keeps one size for the cave brushes, and one for the rest.
func _swap_size() -> void:
	var last := tool_of_mode(painter.mode)
	if painter == _own_painter and tool.carves != (last != null and last.carves):
		var settings := EditorInterface.get_editor_settings()
		var other: float = settings.get_project_metadata(SETTINGS, "other_brush_size", CAVE_BRUSH_SIZE)
		settings.set_project_metadata(SETTINGS, "other_brush_size", painter.brush_size)
		set_option("brush_size", other)


func _attach(found: TerrainGenerator) -> void:
	if is_instance_valid(terrain):
		terrain.override_preview(-1)
		terrain.generated.disconnect(_on_generated)
		terrain.diagnostics_changed.disconnect(rebuilt.emit)
	terrain = found
	_own_painter.terrain = found
	if found:
		_awaits_first_build = _selected and not found.is_built()
		found.generated.connect(_on_generated)
		found.diagnostics_changed.connect(rebuilt.emit)
	rebuilt.emit()


func _on_generated(_box: AABB) -> void:
	# A new scene's camera stands by the origin, which is inside a new terrain.
	if _awaits_first_build and ViewCamera.is_underground(terrain):
		ViewCamera.frame(terrain)
	_awaits_first_build = false
	rebuilt.emit()


func _refresh() -> void:
	if not is_instance_valid(painter):
		painter = _own_painter
	if painter != _own_painter and tool != null and tool.mode != Tools.NO_MODE:
		_follow_mode()
	if has_terrain():
		terrain.override_preview(overlay().x if is_painting() and tool else chosen_overlay, overlay().y)
	changed.emit()


func _follow_mode() -> void:
	if tool_of_mode(painter.mode):
		tool = tool_of_mode(painter.mode)
