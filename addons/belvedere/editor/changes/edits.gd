@tool
extends RefCounted
## Every change but a stroke that the tools make to a scene, each as one named entry in the editor's history.

const NodeValues := preload("../lines/node_values.gd")
const Storage := preload("storage.gd")
const Style := preload("../style.gd")
## `maps` is set last, so that the masks settle with their names already in place.
const PALETTE: Array[String] = [
	"biomes", "mask_names", "mask_colors", "mask_height_offsets", "textures", "channels", "maps"
]
## The metadata that shapes a line beyond its curve.
const SHAPING: Array[String] = [
	"rail_stops", "rail_stop_gaps", "rail_committed", "rail_height_pins", "rail_anchors", "rail_beside"
]

var history: EditorUndoRedoManager
var storage: Storage


func _init(given_history: EditorUndoRedoManager, given_storage: Storage) -> void:
	history = given_history
	storage = given_storage


## Calls `change` with the terrain's control layers, made if they are missing, and records what it does to them.
## Returns what it does, or null if the terrain may not be changed from this scene. If the layers are missing,
## they can be given as `first`.
func change_palette(
	terrain: TerrainGenerator, title: String, change: Callable, first: TerrainControlLayers = null
) -> Variant:
	if not storage.claim(terrain, "control_layers"):
		return null
	var layers := terrain.control_layers if terrain.control_layers else first
	if layers == null:
		layers = TerrainControlLayers.new()
	history.create_action("Terrain: " + title, UndoRedo.MERGE_DISABLE, terrain)
	# Reading this settles the masks, in case they have just been reordered.
	layers.get_mask_indexes()
	for property: String in PALETTE:
		history.add_undo_property(layers, property, layers.get(property).duplicate())
	var result: Variant = change.call(layers)
	for property: String in PALETTE:
		history.add_do_property(layers, property, layers.get(property).duplicate())
	record(terrain, "control_layers", layers)
	history.commit_action()
	return result


## Replaces the stack of edit layers, and gives `layer`, if there is one, the contents of `edited`.
func change_layers(
	terrain: TerrainGenerator,
	title: String,
	layers: Array,
	layer: TerrainEditLayer = null,
	edited: TerrainEditLayer = null
) -> void:
	history.create_action("Terrain: " + title, UndoRedo.MERGE_DISABLE, terrain)
	record(terrain, "edit_layers", layers)
	if layer:
		_record_layer(layer, edited)
	history.commit_action()


## `merge` joins the steps of one drag into one entry.
func set_property(
	terrain: Node, title: String, object: Object, property: StringName, value: Variant, merge: bool = false
) -> void:
	history.create_action("Terrain: " + title, UndoRedo.MERGE_ENDS if merge else UndoRedo.MERGE_DISABLE, terrain)
	record(object, property, value)
	history.commit_action()


## Sets properties of a biome, a texture or a channel: the entry at `index` of the control layers' `list`.
func set_on_entry(
	terrain: TerrainGenerator, title: String, list: String, index: int, values: Dictionary, merge: bool = false
) -> void:
	if not storage.claim(terrain, "control_layers"):
		return
	var entry: Resource = terrain.control_layers.get(list)[index]
	history.create_action("Terrain: " + title, UndoRedo.MERGE_ENDS if merge else UndoRedo.MERGE_DISABLE, terrain)
	for property: String in values:
		record(entry, property, values[property])
	history.commit_action()


## Gives a terrain its own copies of its control layers and edit layers.
func make_unique(terrain: TerrainGenerator) -> void:
	history.create_action("Terrain: Make Layers Unique", UndoRedo.MERGE_DISABLE, terrain)
	if terrain.control_layers:
		record(terrain, "control_layers", TerrainStorage._copy_control_layers(terrain.control_layers))
	# A layer that did not load stays, so that its file is still named.
	var copy_of := func(layer: TerrainEditLayer) -> Resource:
		return layer.copy() if layer and not layer.get_error() else layer
	record(terrain, "edit_layers", terrain.edit_layers.map(copy_of))
	history.commit_action()


func stretch_paint(terrain: TerrainGenerator) -> void:
	if not storage.claim(terrain, "control_layers"):
		return
	var layers := terrain.control_layers
	history.create_action("Terrain: Stretch Paint", UndoRedo.MERGE_DISABLE, terrain)
	history.add_do_method(layers, "stretch_paint", terrain.get_extent())
	history.add_undo_method(layers, "stretch_paint", layers.get_paint_extent())
	history.commit_action()


## Lists nodes in `rail_paths` or `station_paths`, or takes them out.
func list_nodes(terrain: TerrainGenerator, property: String, nodes: Array, listed: bool, set_down: bool) -> void:
	var paths: Array[NodePath] = terrain.get(property).filter(
		func(path: NodePath) -> bool: return terrain.get_node_or_null(path) not in nodes
	)
	var title := "%s %ss" % ["Add" if listed else "Remove", property.get_slice("_", 0).capitalize()]
	history.create_action("Terrain: " + title, UndoRedo.MERGE_DISABLE, terrain)
	for node: Node3D in nodes if listed else []:
		paths.append(terrain.get_path_to(node))
		if set_down:
			_set_down(terrain, node, property == "rail_paths")
	record(terrain, property, paths)
	for node: Node in nodes:
		history.add_do_method(node, "notify_property_list_changed")
		history.add_undo_method(node, "notify_property_list_changed")
	history.commit_action()


## Replaces a rail's curve with its solved line. A line of stubs goes to the first, which has its settings, and the
## others stop being rails.
func write_back(terrain: TerrainGenerator, stub: int) -> void:
	var stubs: PackedInt32Array = terrain.get_rail_profile(stub).rails
	var index := stubs[0]
	var path: Path3D = terrain.get_node(terrain.rail_paths[index])
	var curve := TerrainAuthoring._get_written_back(terrain, index, path)
	var kept: Array[NodePath] = []
	for rail: int in terrain.rail_paths.size():
		if rail == index or rail not in stubs:
			kept.append(terrain.rail_paths[rail])
	history.create_action("Terrain: Write Solved Line Back", UndoRedo.MERGE_DISABLE, terrain)
	record(path, "curve", curve)
	record(path, "metadata/rail_height_mode", TerrainGenerator.RAIL_HEIGHT_CURVE)
	# These have done their work, and would otherwise shape the line a second time.
	for name: String in SHAPING:
		record(path, "metadata/" + name, null)
	var is_tilted: bool = NodeValues.of(terrain, path, "rail_use_tilt")
	for property: String in ["rail_min_radius", "rail_design_speed"] if is_tilted else ["rail_min_radius"]:
		if NodeValues.of(terrain, path, property):
			record(path, "metadata/" + property, 0.0)
	record(terrain, "rail_paths", kept)
	history.commit_action()


## Returns the first stub of the line that a rail is part of, which has the line's settings.
func first_stub(terrain: TerrainGenerator, rail: Path3D) -> Node:
	var profile := terrain.get_rail_profile(terrain.get_rail_index(rail))
	var is_listed: bool = profile and profile.rails[0] < terrain.rail_paths.size()
	var first := terrain.get_node_or_null(terrain.rail_paths[profile.rails[0]]) if is_listed else null
	return first if first else rail


func set_committed(terrain: TerrainGenerator, rail: Path3D, is_committed: bool) -> void:
	var first := first_stub(terrain, rail)
	var frozen: Variant = null
	if is_committed:
		if not terrain.get_rail_profile(terrain.get_rail_index(rail)) or terrain.commit_rail(rail) != OK:
			Style.warn("This rail has no solved line to commit. See Problems.")
			return
		# It is taken off again so that the history can put it on.
		frozen = first.get_meta("rail_committed")
		terrain.release_rail(rail)
	set_property(first, "Commit Line" if is_committed else "Release Line", first, "metadata/rail_committed", frozen)


func bake(terrain: TerrainGenerator, lod: int) -> void:
	var baked := terrain.bake(lod)
	if baked == null:
		return
	var root := EditorInterface.get_edited_scene_root()
	var packed := PackedScene.new()
	packed.pack(baked)
	var path := storage.save_beside(root, packed, baked.name)
	baked.free()
	if path.is_empty():
		return
	var instance: Node3D = load(path).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	if terrain == root:
		instance.transform = Transform3D.IDENTITY
	history.create_action("Terrain: Bake", UndoRedo.MERGE_DISABLE, terrain)
	record_new_node(terrain if terrain == root else terrain.get_parent(), instance)
	history.commit_action()


## Puts a texture, a channel or null at an index of the control layers' `list`, which is lengthened to reach it.
func put_entry(terrain: TerrainGenerator, title: String, list: String, index: int, entry: Resource) -> void:
	var put := func(layers: TerrainControlLayers) -> void:
		var entries: Array = layers.get(list).duplicate()
		entries.resize(maxi(entries.size(), index + 1))
		entries[index] = entry
		layers.set(list, entries)
	change_palette(terrain, title, put)


func remove_entry(terrain: TerrainGenerator, title: String, list: String, index: int) -> void:
	var remove := func(layers: TerrainControlLayers) -> void:
		var entries: Array = layers.get(list).duplicate()
		entries.remove_at(index)
		layers.set(list, entries)
	change_palette(terrain, title, remove)


## This and the other `record` functions add to the action that is open.
func record_new_node(parent: Node, node: Node) -> void:
	_record_arrival(parent, node)
	history.add_undo_method(parent, "remove_child", node)


## The new nodes may have the old ones' names, so each set leaves before the other comes.
func record_replacement(parent: Node, old: Array, added: Array) -> void:
	for node: Node in added:
		history.add_undo_method(parent, "remove_child", node)
	old.map(record_removal)
	for node: Node in added:
		_record_arrival(parent, node)


func _record_arrival(parent: Node, node: Node) -> void:
	history.add_do_method(parent, "add_child", node, true)
	history.add_do_property(node, "owner", EditorInterface.get_edited_scene_root())
	history.add_do_reference(node)


func record_removal(node: Node) -> void:
	history.add_do_method(node.get_parent(), "remove_child", node)
	history.add_undo_method(node.get_parent(), "add_child", node, true)
	history.add_undo_method(node.get_parent(), "move_child", node, node.get_index())
	for owned: Node in [node] + node.find_children("*", "", true, false):
		history.add_undo_property(owned, "owner", owned.owner)
	history.add_undo_reference(node)


func _set_down(terrain: TerrainGenerator, node: Node3D, is_rail: bool) -> void:
	var on_ground := func(point: Vector3) -> Vector3:
		var height := terrain.get_height(point)
		return point if is_nan(height) else Vector3(point.x, height, point.z)
	if not is_rail:
		history.add_do_property(node, "global_position", on_ground.call(node.global_position))
		history.add_undo_property(node, "transform", node.transform)
	elif node.curve:
		var curve: Curve3D = node.curve.duplicate()
		for point: int in curve.point_count:
			curve.set_point_position(
				point, node.to_local(on_ground.call(node.to_global(curve.get_point_position(point))))
			)
		record(node, "curve", curve)


## Metadata goes through `set_meta`, because only that removes an entry when given null.
func record(object: Object, property: String, value: Variant) -> void:
	if property.begins_with("metadata/"):
		history.add_do_method(object, "set_meta", property.get_file(), value)
		history.add_undo_method(object, "set_meta", property.get_file(), object.get(property))
	else:
		history.add_do_property(object, property, value)
		history.add_undo_property(object, property, object.get(property))


func _record_layer(layer: TerrainEditLayer, edited: TerrainEditLayer) -> void:
	history.add_do_method(layer, "restore", edited)
	history.add_undo_method(layer, "restore", layer.copy())
