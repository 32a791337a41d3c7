@tool
extends RefCounted
## Adds terrains, and gives them finished land, each as one step of the history.

const Daylight := preload("../starting/daylight.gd")
const Edits := preload("edits.gd")
const Preset := preload("../starting/preset.gd")
const RouteEdits := preload("../laying/route_edits.gd")
const Selection := preload("../selection.gd")
const Style := preload("../style.gd")
const TextureEdits := preload("texture_edits.gd")


static func add_terrain(edits: Edits) -> void:
	var root := EditorInterface.get_edited_scene_root()
	if root == null:
		Style.warn("There is no scene to add a terrain to. Press 3D Scene in the Scene dock first.")
		return
	var terrain := TerrainGenerator.new()
	terrain.name = "Terrain"
	edits.history.create_action("Add Terrain", UndoRedo.MERGE_DISABLE, root)
	edits.record_new_node(root, terrain)
	edits.history.commit_action()
	EditorInterface.set_main_screen_editor("3D")
	Selection.open(terrain)


## It replaces what an earlier preset made, and keeps all else. Returns false if the terrain may not be changed.
static func apply(edits: Edits, terrain: TerrainGenerator, title: String, preset: Preset, adds_daylight: bool) -> bool:
	var root := EditorInterface.get_edited_scene_root()
	var is_a_presets := func(child: Node) -> bool:
		return child.has_meta(Preset.MARK) and RouteEdits.is_of_this_scene(child)
	var add_the_rest := func() -> void:
		edits.record_replacement(terrain, terrain.get_children().filter(is_a_presets), preset.nodes)
		for property: String in preset.properties:
			edits.record(terrain, property, preset.properties[property])
		for node: Node in Daylight.missing_from(root) if adds_daylight else []:
			edits.record_new_node(root, node)
	var is_applied := TextureEdits.replace_preset_slots(
		edits, terrain, "Start from " + title, preset.textures, add_the_rest
	)
	if not is_applied:
		for node: Node in preset.nodes:
			node.free()
	return is_applied
