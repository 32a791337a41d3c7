@tool
extends Node
## Keeps maps and edit layers out of the scene's text: each in a binary file, written only when it has changed.
##
## A map with no file yet is saved inside its owner first, so a folder that cannot be written loses nothing.

const Style := preload("style.gd")
const FOLDER_SUFFIX := "_terrain"

## Every terrain of an open scene, by instance id.
var _terrains: Dictionary[int, bool] = {}
var _question := ConfirmationDialog.new()
var _conflict: Resource


func _ready() -> void:
	get_tree().node_added.connect(_on_node_added)
	get_tree().root.find_children("*", "TerrainGenerator", true, false).map(watch)
	_question.title = "Terrain Data Changed on Disk"
	_question.ok_button_text = "Reload and Lose My Edits"
	_question.cancel_button_text = "Keep My Edits"
	_question.confirmed.connect(_resolve.bind(true))
	_question.canceled.connect(_resolve.bind(false))
	add_child(_question)
	EditorInterface.get_resource_filesystem().resources_reload.connect(_ask.unbind(1), CONNECT_DEFERRED)


func watch(terrain: TerrainGenerator) -> void:
	_terrains[terrain.get_instance_id()] = true


## Why strokes on a terrain could not be saved from here, or nothing.
func refusal(terrain: TerrainGenerator) -> String:
	var layers := terrain.control_layers
	var home := layers.resource_path.get_slice("::", 0) if layers and layers.is_built_in() else ""
	if home.is_empty() or home == _root_of(terrain).scene_file_path:
		return ""
	return "These control layers are saved inside %s. Open that scene to paint them, or make them unique." % home


## For the editor's question on closing. An empty path stands for every scene.
func describe_unsaved(scene: String) -> String:
	for terrain: TerrainGenerator in _open_terrains():
		for data: Resource in _data_of(terrain):
			var in_scene := scene.is_empty() or scene == _root_of(terrain).scene_file_path
			if in_scene and not data.is_built_in() and data.is_unsaved():
				return "%s has changes that are not saved." % data.resource_path
	return ""


## Call it once the scene itself is saved.
func save_scene(path: String) -> void:
	var edited := EditorInterface.get_edited_scene_root()
	var roots := _open_terrains().map(_root_of).filter(func(root: Node) -> bool: return root.scene_file_path == path)
	# The scene takes a new path only after this, so one that is open under no such path is the edited one.
	var root: Node = roots[0] if roots else null if path in EditorInterface.get_open_scenes() else edited
	var moved := false
	for terrain: TerrainGenerator in _open_terrains():
		if _root_of(terrain) == root:
			moved = _save_terrain(terrain, path) or moved
	if moved and root == edited:
		_save_again.call_deferred(root.get_instance_id(), path)


## Saves a resource as a new binary file in the edited scene's folder, and returns its path or nothing.
func save_beside(root: Node, resource: Resource, stem: String) -> String:
	if root.scene_file_path.is_empty():
		Style.warn("Save the scene first, so that there is a place for the files.")
		return ""
	var path := _free_path(root.scene_file_path, stem, "scn" if resource is PackedScene else "res")
	return path if _write(resource, path, ResourceSaver.FLAG_COMPRESS) else ""


## Returns whether the scene now names a file that it did not.
func _save_terrain(terrain: TerrainGenerator, scene: String) -> bool:
	var layers := terrain.control_layers
	var external := layers != null and not layers.is_built_in()
	var home := layers.resource_path if external else scene
	var maps: Dictionary = layers.get_control_maps() if layers else {}
	# What comes with an instanced scene stays in that scene's files.
	var instanced: bool = terrain.owner != null and (terrain.scene_file_path or terrain.owner.owner)
	var moved := false
	for name: String in maps:
		var stem := name if external else "%s_%s" % [terrain.name, name]
		moved = _save_data(maps[name], home, stem, instanced and not external) or moved
	for holder: Resource in ([layers] + layers.textures + layers.channels).filter(is_instance_valid) if layers else []:
		if not holder.is_built_in() and _differs_from_file(holder):
			_write(holder, holder.resource_path)
	moved = moved and not external
	for layer: TerrainEditLayer in terrain.edit_layers.filter(is_instance_valid):
		moved = _save_data(layer, scene, "%s_%s" % [terrain.name, layer.resource_name], instanced) or moved
	var base := terrain.base_heightmap
	if base and base.is_built_in() and not instanced:
		var path := _free_path(scene, "%s_heightmap" % terrain.name, "res")
		if _write(base, path, ResourceSaver.FLAG_COMPRESS):
			base.take_over_path(path)
			moved = true
	return moved


## Returns whether it was given a new file. It is if it has none, or one in another owner's folder, as after Save As.
func _save_data(data: Resource, home: String, name: String, stays_put: bool) -> bool:
	if data.get_error() or data.has_conflict():
		_ask()
		return false
	var folder := data.resource_path.get_base_dir()
	var anothers := folder.ends_with(FOLDER_SUFFIX) and folder != home.get_basename() + FOLDER_SUFFIX
	var stays := not data.is_built_in() and (stays_put or not anothers)
	if stays and not data.is_unsaved() and FileAccess.file_exists(data.resource_path):
		return false
	var path := data.resource_path if stays else _free_path(home, name, "res")
	if not _write(data, path):
		return false
	data.mark_saved()
	data.take_over_path(path)
	EditorInterface.set_object_edited(data, false)
	return not stays


## For control layers, a texture or a channel. Godot does not notice what a stroke or a new file changes in one, so it
## is compared with the last save.
func _differs_from_file(holder: Resource) -> bool:
	var state := _stored_values(holder)
	var is_layers := holder is TerrainControlLayers
	for map: Resource in holder.get_control_maps().values() if is_layers else [holder.paint].filter(is_instance_valid):
		state.append(map.resource_path)
	state.append_array(holder.textures.filter(is_instance_valid).map(_stored_values) if is_layers else [])
	var key := "saved_state_%d" % absi(holder.get_instance_id())
	var differs: bool = get_meta(key, 0) != state.hash()
	set_meta(key, state.hash())
	return differs


func _stored_values(resource: Resource) -> Array:
	var is_stored := func(own: Dictionary) -> bool: return own.usage & PROPERTY_USAGE_STORAGE
	return resource.get_property_list().filter(is_stored).map(
		func(own: Dictionary) -> Variant: return resource.get(own.name)
	)


func _free_path(home: String, name: String, extension: String) -> String:
	var stem := (home.get_basename() + FOLDER_SUFFIX).path_join(name.validate_filename())
	var path := "%s.%s" % [stem, extension]
	var number := 1
	while FileAccess.file_exists(path):
		number += 1
		path = "%s_%d.%s" % [stem, number, extension]
	return path


func _write(resource: Resource, path: String, flags: int = 0) -> bool:
	var folder := path.get_base_dir()
	var error := ERR_CANT_CREATE if FileAccess.file_exists(folder) else DirAccess.make_dir_recursive_absolute(folder)
	if error == OK:
		error = ResourceSaver.save(resource, path, flags)
	if error != OK:
		var message := "Could not write %s (%s). Your work is still here: make the folder writable, and save again."
		push_error(message % [path, error_string(error)])
		EditorInterface.get_editor_toaster().push_toast(
			message % [path, error_string(error)], EditorToaster.SEVERITY_ERROR
		)
	return error == OK


func _save_again(root_id: int, path: String) -> void:
	var root := EditorInterface.get_edited_scene_root()
	if root and root.get_instance_id() == root_id:
		EditorInterface.save_scene_as(path, false)
	EditorInterface.get_resource_filesystem().scan()


func _ask() -> void:
	for terrain: TerrainGenerator in _open_terrains():
		for data: Resource in _data_of(terrain):
			if data.has_conflict() and _conflict == null:
				_conflict = data
				_question.dialog_text = (
					"%s has changed on disk, and you have edits to it that are not saved." % data.resource_path
				)
				_question.popup_centered.call_deferred()


func _resolve(use_file: bool) -> void:
	_conflict.resolve_conflict(use_file)
	_conflict = null
	_ask()


## The resources of a terrain that are kept in files of their own.
func _data_of(terrain: TerrainGenerator) -> Array:
	var maps := terrain.control_layers.get_control_maps().values() if terrain.control_layers else []
	return maps + terrain.edit_layers.filter(is_instance_valid)


func _root_of(node: Node) -> Node:
	return _root_of(node.owner) if node.owner else node


func _open_terrains() -> Array:
	for id: int in _terrains.keys():
		if not is_instance_id_valid(id):
			_terrains.erase(id)
	return _terrains.keys().map(instance_from_id)


func _on_node_added(node: Node) -> void:
	if node is TerrainGenerator:
		watch(node)
