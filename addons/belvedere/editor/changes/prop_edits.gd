@tool
extends RefCounted
## Undoable changes to scatters.

const Edits := preload("edits.gd")
const Style := preload("../style.gd")
## A new scatter keeps clear of at most so many. Each of those may keep clear of all before it, which soon adds up.
const MOST_AVOIDED := 4


static func scatters_on(terrain: TerrainGenerator) -> Array:
	var all := terrain.get_tree().get_nodes_in_group("_belvedere_scatters") if terrain.is_inside_tree() else []
	return all.filter(func(scatter: TerrainScatter) -> bool: return scatter.get_target() == terrain)


static func add_scatter(edits: Edits, terrain: TerrainGenerator, scatter: TerrainScatter) -> void:
	edits.history.create_action("Terrain: Add Scatter", UndoRedo.MERGE_DISABLE, terrain)
	edits.record_new_node(terrain, scatter)
	edits.history.commit_action()


## Gives a scatter that is about to be a terrain's child a seed of its own, and keeps it out of the trunks and the rocks
## that are there already.
static func fit_among(scatter: TerrainScatter, terrain: TerrainGenerator, others: Array) -> void:
	scatter.avoid_distance = maxf(scatter.min_spacing * 0.7, 1.5)
	for other: TerrainScatter in others:
		scatter.seed = maxi(scatter.seed, other.seed + 1)
		var is_solid := other.collision_enabled and not other.near_viewer_only
		if is_solid and not scatter.near_viewer_only and scatter.avoid_paths.size() < MOST_AVOIDED:
			scatter.avoid_paths.append(NodePath("../" + str(terrain.get_path_to(other))))


## The scatters that keep clear of it go on doing so.
static func rename(edits: Edits, terrain: TerrainGenerator, scatter: TerrainScatter, text: String) -> void:
	var others := scatters_on(terrain)
	var avoided := others.map(
		func(other: TerrainScatter) -> Array: return other.avoid_paths.map(other.get_node_or_null)
	)
	var old_name := scatter.name
	# The engine may change the name, to make it valid and unique.
	scatter.name = text
	edits.history.create_action("Terrain: Rename Scatter", UndoRedo.MERGE_DISABLE, terrain)
	edits.history.add_do_property(scatter, "name", scatter.name)
	edits.history.add_undo_property(scatter, "name", old_name)
	for index: int in others.size():
		var place: int = avoided[index].find(scatter)
		if place >= 0:
			var paths: Array[NodePath] = others[index].avoid_paths.duplicate()
			paths[place] = others[index].get_path_to(scatter)
			edits.record(others[index], "avoid_paths", paths)
	edits.history.commit_action()


## An item for each mesh, scene or item among some files, with settings that suit its size.
static func items_from(edits: Edits, paths: PackedStringArray) -> Array[TerrainScatterItem]:
	var items: Array[TerrainScatterItem] = []
	for path: String in paths:
		var resource := load(path) if ResourceLoader.exists(path) else null
		if resource is TerrainScatterItem:
			items.append(resource)
		elif path == EditorInterface.get_edited_scene_root().scene_file_path:
			Style.warn("A scene cannot be scattered in itself. Drop the scene of one prop.")
		elif resource is Mesh or resource is PackedScene:
			var item := TerrainScatterItem.new()
			item.resource_name = path.get_file().get_basename().capitalize()
			item.set("mesh" if resource is Mesh else "scene", resource)
			var fault := TerrainAuthoring._suit_item(item)
			if fault:
				Style.warn("%s was added, but %s." % [path.get_file(), fault])
			_file_impostor(edits, item.impostor, item)
			items.append(item)
		else:
			Style.warn("%s is not a mesh or a scene, so it was left out." % path.get_file())
	return items


static func bake_impostor(edits: Edits, terrain: TerrainGenerator, item: TerrainScatterItem) -> void:
	var baked: Variant = TerrainAuthoring._make_impostor(item)
	if not baked is TerrainImpostor:
		Style.warn("No impostor was baked: %s." % baked)
		return
	_file_impostor(edits, baked, item)
	edits.set_property(terrain, "Bake Impostor", item, "impostor", baked)
	EditorInterface.get_editor_toaster().push_toast("The impostor is baked.")


## Its pictures would swell the scene's text, so they get a file as soon as the scene has one.
static func _file_impostor(edits: Edits, impostor: TerrainImpostor, item: TerrainScatterItem) -> void:
	var root := EditorInterface.get_edited_scene_root()
	if impostor and root and root.scene_file_path:
		var path := edits.storage.save_beside(
			root, impostor, (item.resource_name + " impostor").strip_edges().to_snake_case()
		)
		if path:
			impostor.take_over_path(path)


## The index of the first mask that a scatter's rules read. If there is none, it is given one.
static func mask_of(edits: Edits, scatter: TerrainScatter) -> int:
	var terrain := scatter.get_target()
	for rule: TerrainScatterRule in scatter.rules.filter(is_instance_valid) if terrain.control_layers else []:
		var known := terrain.control_layers.mask_names.find(rule.map.trim_prefix("mask:"))
		if known >= 0 and rule.map.begins_with("mask:"):
			return known
	var add := func(layers: TerrainControlLayers) -> int:
		var index := layers.add_mask(scatter.name.to_snake_case())
		if index >= 0:
			var rule := TerrainAuthoring._make_mask_rule(layers.mask_names[index])
			edits.record(scatter, "rules", scatter.rules + [rule])
			# Clumps would leave gaps in the strokes.
			edits.record(scatter, "clumping", 0.0)
			Style.warn(
				"%s now stands only where you paint. To clear patches, press Not on its new rule." % scatter.name
			)
		return index
	var added: Variant = edits.change_palette(terrain, "Add Mask for Props", add)
	return -1 if added == null else added


## Turns the prop nearest to a point on the ground into a node.
static func promote(edits: Edits, terrain: TerrainGenerator, point: Vector3, reach: float) -> void:
	var nearest: TerrainScatter
	var index := -1
	for scatter: TerrainScatter in scatters_on(terrain):
		var found := -1 if scatter.near_viewer_only else scatter.find_placement(point, reach)
		if found >= 0:
			nearest = scatter
			index = found
			reach = scatter.get_placement(scatter.get_placement_ids()[found]).transform.origin.distance_to(point)
	var before := nearest.hand_edits if nearest else {}
	var node := nearest.promote(index) if nearest else null
	if node == null:
		Style.warn("There is no prop under the brush. Click at the foot of one.")
		return
	node.transform = terrain.global_transform.affine_inverse() * node.transform
	edits.history.create_action("Terrain: Promote Prop", UndoRedo.MERGE_DISABLE, terrain)
	edits.history.add_do_property(nearest, "hand_edits", nearest.hand_edits)
	edits.history.add_undo_property(nearest, "hand_edits", before)
	edits.record_new_node(terrain, node)
	edits.history.commit_action()


static func can_adopt(node: Node) -> bool:
	return node is Node3D and node.owner != null and (node is MeshInstance3D or not node.scene_file_path.is_empty())


static func adopt(edits: Edits, scatter: TerrainScatter, nodes: Array) -> void:
	var before := {"hand_edits": scatter.hand_edits, "items": scatter.items}
	var adopted := nodes.filter(func(node: Node3D) -> bool: return scatter.adopt(node) == OK)
	if adopted.size() < nodes.size():
		Style.warn(
			"%d nodes stay as they are: they have no mesh, or are off the terrain." % (nodes.size() - adopted.size())
		)
	edits.history.create_action("Terrain: Adopt Props", UndoRedo.MERGE_DISABLE, scatter)
	for property: String in before:
		edits.history.add_do_property(scatter, property, scatter.get(property))
		edits.history.add_undo_property(scatter, property, before[property])
	for node: Node in adopted:
		edits.history.add_do_method(node.get_parent(), "remove_child", node)
		edits.history.add_undo_method(node.get_parent(), "add_child", node)
		edits.history.add_undo_method(node.get_parent(), "move_child", node, node.get_index())
		edits.history.add_undo_reference(node)
		for owned: Node in [node] + node.find_children("*", "", true, false):
			edits.history.add_undo_property(owned, "owner", owned.owner)
	edits.history.commit_action()
