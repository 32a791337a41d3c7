@tool
extends "gesture.gd"
## What the Landform and Water tools share: finding, adding and removing the nodes that are laid on a terrain.

const RouteEdits := preload("route_edits.gd")
## A look ahead at each move of the mouse is given up once one has taken this many milliseconds.
const QUICK := 80

var _is_quick := true


## Returns the nodes of a class that are laid on the terrain, and that this scene may change.
func _features(type: String) -> Array[Node3D]:
	var found: Array[Node3D] = []
	var root := EditorInterface.get_edited_scene_root()
	for feature: Node3D in terrain.get_tree().get_nodes_in_group("_terrain_features"):
		if feature.is_class(type) and feature.get_target() == terrain and feature.is_visible_in_tree():
			if feature.owner in [root, null] or root.is_editable_instance(feature.owner):
				found.append(feature)
	return found


## Adds some nodes as one entry in the history.
func _add_features(title: String, features: Array[Node3D], parent: Node) -> void:
	var history := session.edits.history
	history.create_action("Terrain: " + title, UndoRedo.MERGE_DISABLE, terrain)
	for feature: Node3D in features:
		session.edits.record_new_node(parent, feature)
		for child: Node in feature.find_children("*", "", true, false):
			if child.owner == null:
				history.add_do_property(child, "owner", EditorInterface.get_edited_scene_root())
	history.commit_action()


## Puts into the history a node that was added to the scene for a drag, as that has left it.
func _keep_dragged(title: String, feature: Node3D) -> void:
	var moved := feature.transform
	var parent := feature.get_parent()
	live.cancel()
	parent.remove_child(feature)
	feature.transform = moved
	_add_features(title, [feature], parent)


## One that comes from another scene cannot be deleted, so it is hidden.
func _remove(feature: Node3D) -> void:
	var history := session.edits.history
	if feature in EditorInterface.get_selection().get_selected_nodes():
		EditorInterface.edit_node(terrain)
	history.create_action("Terrain: Remove " + feature.name, UndoRedo.MERGE_DISABLE, terrain)
	if RouteEdits.is_of_this_scene(feature):
		session.edits.record_removal(feature)
	else:
		session.edits.record(feature, "visible", false)
	history.commit_action()


## Returns about the metres across the view at a place, or across two terrains if that is less.
func _seen_width(place: Vector3) -> float:
	var view_width: float = pointer.camera.get_viewport().get_parent().size.x
	return minf(pointer.metres_per_pixel(place) * view_width, terrain.get_extent().x * 2.0)


## Returns what a look ahead gives, or null if they have proved too slow on this terrain.
func _while_quick(look_ahead: Callable) -> Variant:
	if not _is_quick:
		return null
	var start := Time.get_ticks_msec()
	var result: Variant = look_ahead.call()
	_is_quick = Time.get_ticks_msec() - start < QUICK
	return result
