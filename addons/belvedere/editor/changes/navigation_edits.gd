@tool
extends RefCounted
## The two ways to give a terrain navigation: a node that follows it, or a mesh that is baked once and saved.

const Edits := preload("edits.gd")
const Errand := preload("errand.gd")
const Selection := preload("../selection.gd")
const Style := preload("../style.gd")
const SOURCE_GROUP := &"_belvedere_baked_with_terrain"


static func add_live(edits: Edits, terrain: TerrainGenerator) -> void:
	if _has_child(terrain, "NavigationRegion3D"):
		Style.warn(
			"This terrain has baked navigation, which would not join the live one. Delete its NavigationRegion3D first."
		)
		return
	var navigation := TerrainNavigation.new()
	navigation.name = "Navigation"
	navigation.settings = NavigationMesh.new()
	edits.history.create_action("Terrain: Add Navigation", UndoRedo.MERGE_DISABLE, terrain)
	edits.record_new_node(terrain, navigation)
	edits.history.commit_action()
	Selection.open(navigation)
	EditorInterface.get_editor_toaster().push_toast(
		"Navigation now follows the terrain, here and in the game. It is drawn while its node is selected."
	)


## Bakes in the background into the terrain's NavigationRegion3D child, made if it is missing.
static func bake(edits: Edits, errand: Errand, terrain: TerrainGenerator) -> void:
	if _has_child(terrain, "TerrainNavigation"):
		Style.warn(
			"This terrain has live navigation, which needs no bake. To bake a file instead, delete that node first."
		)
		return
	if not edits.storage.has_folder(EditorInterface.get_edited_scene_root()) or not errand.begin("Bake Navigation"):
		return
	var regions := terrain.find_children("*", "NavigationRegion3D", false)
	var known: NavigationRegion3D = regions[0] if regions else null
	var mesh := await _baked_mesh(errand, terrain, known)
	errand.end()
	var path := edits.storage.save_beside(EditorInterface.get_edited_scene_root(), mesh, "navigation") if mesh else ""
	if path.is_empty():
		return
	mesh.take_over_path(path)
	var region := known if is_instance_valid(known) else NavigationRegion3D.new()
	edits.history.create_action("Terrain: Bake Navigation", UndoRedo.MERGE_DISABLE, terrain)
	if region != known:
		edits.record_new_node(terrain, region)
	edits.record(region, "navigation_mesh", mesh)
	edits.history.commit_action()


static func _has_child(terrain: TerrainGenerator, type: String) -> bool:
	return not terrain.find_children("*", type, false).is_empty()


## Returns null if the bake was cancelled. The nodes under `region`, if there is one, are baked too.
static func _baked_mesh(errand: Errand, terrain: TerrainGenerator, region: NavigationRegion3D) -> NavigationMesh:
	if not terrain.is_built():
		Style.warn("The terrain is not built, so there is nothing to bake. Choose Regenerate, or see Problems.")
		return null
	var wanted := region.navigation_mesh if region and region.navigation_mesh else NavigationMesh.new()
	var settings: NavigationMesh = wanted.duplicate()
	if region and wanted.geometry_source_geometry_mode == NavigationMesh.SOURCE_GEOMETRY_ROOT_NODE_CHILDREN:
		settings.geometry_source_geometry_mode = NavigationMesh.SOURCE_GEOMETRY_GROUPS_WITH_CHILDREN
		settings.geometry_source_group_name = SOURCE_GROUP
		region.add_to_group(SOURCE_GROUP)
	var baker := TerrainNavigation.new()
	baker.settings = settings
	baker.auto_bake = false
	baker.enabled = false
	baker.hide()
	baker.progress.connect(func(fraction: float) -> void: errand.fraction = fraction)
	var parent: Node = terrain if region == null else region
	parent.add_child(baker, false, Node.INTERNAL_MODE_BACK)
	baker.bake_async()
	var alive: WeakRef = weakref(baker)
	var is_done := await errand.until(
		terrain, func() -> bool: return not (alive.get_ref() and alive.get_ref().is_baking())
	)
	if not is_instance_valid(baker):
		return null
	parent.remove_from_group(SOURCE_GROUP)
	var mesh: NavigationMesh = baker.build_mesh() if is_done else null
	baker.free()
	if mesh:
		mesh.geometry_source_geometry_mode = wanted.geometry_source_geometry_mode
		mesh.geometry_source_group_name = wanted.geometry_source_group_name
	return mesh
