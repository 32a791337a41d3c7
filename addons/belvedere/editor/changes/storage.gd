@tool
extends Node
## The editor's part in storage: it asks about conflicts, and passes on what only a plugin is told.
##
## The rules for owning, copying and saving data are the extension's, and hold with the plugin turned off too.

const Style := preload("../style.gd")

var _question := ConfirmationDialog.new()
var _conflict: Resource


func _ready() -> void:
	_question.title = "Terrain Data Changed on Disk"
	_question.ok_button_text = "Reload and Lose My Edits"
	_question.cancel_button_text = "Keep My Edits"
	_question.confirmed.connect(_resolve.bind(true))
	_question.canceled.connect(_resolve.bind(false))
	add_child(_question)
	var file_system := EditorInterface.get_resource_filesystem()
	file_system.resources_reload.connect(ask_about_conflicts.unbind(1), CONNECT_DEFERRED)
	file_system.filesystem_changed.connect(_recover_lost_files, CONNECT_DEFERRED)


## Readies a terrain's `control_layers` or `edit_layers` for a change. If that could not be saved, it says why and
## returns false. Inherited resources are replaced by copies, so read them from the terrain afterwards.
func claim(terrain: TerrainGenerator, property: String) -> bool:
	var refusal := TerrainStorage._claim(terrain, property)
	if refusal:
		Style.warn(refusal)
	return refusal.is_empty()


## Saves a resource as a new binary file in the edited scene's folder, and returns its path or nothing.
func save_beside(root: Node, resource: Resource, stem: String) -> String:
	return TerrainStorage._save_beside(root.scene_file_path, resource, stem) if has_folder(root) else ""


## Whether files can be saved beside a scene. If not, it says why.
func has_folder(root: Node) -> bool:
	if root.scene_file_path.is_empty():
		Style.warn("Save the scene first, so that there is a place for the files.")
	return not root.scene_file_path.is_empty()


func close_scene(path: String) -> void:
	TerrainStorage._close_scene(path)


func ask_about_conflicts() -> void:
	if _conflict != null:
		return
	_conflict = TerrainStorage._find_conflict()
	if _conflict:
		_question.dialog_text = (
			"%s has changed on disk, and you have edits to it that are not saved." % _conflict.resource_path
		)
		_question.popup_centered.call_deferred()


func _resolve(use_file: bool) -> void:
	_conflict.resolve_conflict(use_file)
	_conflict = null
	ask_about_conflicts()


func _recover_lost_files() -> void:
	TerrainStorage._recover_lost_files()
